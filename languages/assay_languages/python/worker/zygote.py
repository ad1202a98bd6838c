"""The warden of a Python sandbox. It gets pytest ready, and then forks for each job.

Its argument is the virtual environment that holds pytest. It reads no task and no answer.
"""

import gc
import os
import site
import sys
import traceback
from collections.abc import Callable
from typing import NoReturn

from assay_languages.python.worker.imports import forget_assay
from assay_languages.sandbox.warden.serve import serve


def enter(environment: str) -> None:
    """Becomes that environment's interpreter, as if it had been started from there."""
    sys.executable = os.path.join(environment, "bin", "python")
    sys.prefix = sys.exec_prefix = environment
    sys.path += site.getsitepackages([environment])
    site.setquit()
    site.setcopyright()
    site.sethelper()
    sys.argv = ["pytest"]


def serve_jobs(work: Callable[[str], None]) -> NoReturn:
    """Calls `work` with each job's kind, in a confined child."""
    forget_assay()
    # A collection in a child would otherwise copy every page that holds an object.
    gc.freeze()
    gc.enable()
    (kind,) = serve()
    try:
        work(kind)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def main() -> None:
    gc.disable()
    enter(sys.argv[1])
    from assay_languages.python.worker import channel, source, variants
    from assay_languages.python.worker.answer import Runner
    from assay_languages.python.worker.program import Program
    from assay_languages.python.worker.suite import run_suite
    from assay_languages.python.worker.trial_server import TrialServer

    runner = Runner(os.getcwd())

    def work(job_kind: str) -> None:
        job, send = channel.receive_job(more_to_come=job_kind == "try")
        if job_kind == "compile":
            source.compile_job(job, send)
        elif job_kind == "cache":
            source.cache_job(job, send)
        elif job_kind == "mutate":
            variants.compile_job(job, send)
        elif job_kind == "program":
            Program(os.getcwd(), job, send).run()
        elif job_kind == "suite":
            run_suite(runner, os.getcwd(), job, send)
        elif job_kind == "try":
            TrialServer(runner, job, send).serve()
        else:
            runner.run(job, send)

    serve_jobs(work)


if __name__ == "__main__":
    main()
