"""The stock engine's program, which is given the task's folder.

It runs on the project's interpreter, so it and what it imports must work from Python 3.10 on.
"""

import os
import re
import sys

import coverage

from assay_languages.python.worker import channel, imports


def main() -> None:
    os.chdir(sys.argv[1])
    job, send = channel.receive_job(more_to_come=False)
    # Assay's own pytest is the last entry, and the project's may have to come before it.
    own = [sys.path.pop()] if job["has_own_pytest"] else []
    imports.add_libraries(job)
    sys.path += own
    from assay_languages.python.worker.stock_session import StockSession

    del sys.path[0]
    imports.forget_assay()
    # A path may hold characters that mean something in a pattern.
    pattern = re.sub(r"[^\w/.-]", "?", os.path.abspath(job["source_path"]))
    tracer = coverage.Coverage(data_file=None, branch=True, config_file=False, include=[pattern])
    tracer.set_option("run:disable_warnings", ["no-data-collected", "no-ctracer"])
    StockSession(job, send, tracer).run()


if __name__ == "__main__":
    main()
