"""The warden for calls and streams. Without pytest it is small, and so quicker to fork.

Its argument is as the zygote's. It too reads no task and no answer.
"""

import importlib
import sys

from assay_languages.python.worker import cases, channel, stopwatch
from assay_languages.python.worker.zygote import enter, serve_jobs

_OFTEN_IMPORTED = ("bisect", "collections", "copy", "heapq", "math", "re", "string")


def main() -> None:
    enter(sys.argv[1])
    for name in _OFTEN_IMPORTED:
        importlib.import_module(name)
    serve_jobs(_work)


def _work(kind: str) -> None:
    if kind == "stopwatch":
        stopwatch.run()
    else:
        cases.run(*channel.receive_job(more_to_come=False))


if __name__ == "__main__":
    main()
