"""The warden for calls and streams. Without pytest it is small, and so quicker to fork.

Its argument is as the zygote's. It too reads no task and no answer.
"""

import gc
import importlib
import os
import sys
import traceback

from assay_languages.python.worker import cases, channel, stopwatch
from assay_languages.python.worker.zygote import enter
from assay_languages.sandbox.warden.serve import serve

_OFTEN_IMPORTED = ("bisect", "collections", "copy", "heapq", "math", "re", "string")


def main() -> None:
    enter(sys.argv[1])
    for name in _OFTEN_IMPORTED:
        importlib.import_module(name)
    # A collection in a child would otherwise copy every page that holds an object.
    gc.freeze()
    (kind,) = serve()
    try:
        if kind == "stopwatch":
            stopwatch.run()
        else:
            cases.run(*channel.receive_job(more_to_come=False))
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


if __name__ == "__main__":
    main()
