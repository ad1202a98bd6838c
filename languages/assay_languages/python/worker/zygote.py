"""The warden of a Python sandbox. It gets pytest ready, and then forks for each job.

Its argument is the virtual environment that holds pytest. It reads no task and no answer.
"""

import gc
import os
import site
import sys
import traceback


def enter(environment: str) -> None:
    """Becomes that environment's interpreter, as if it had been started from there."""
    sys.executable = os.path.join(environment, "bin", "python")
    sys.prefix = sys.exec_prefix = environment
    sys.path += site.getsitepackages([environment])
    site.setquit()
    site.setcopyright()
    site.sethelper()
    sys.argv = ["pytest"]


def main() -> None:
    gc.disable()
    enter(sys.argv[1])
    from assay_languages.python.worker import channel, source, variants
    from assay_languages.python.worker.answer import Runner
    from assay_languages.python.worker.program import Program
    from assay_languages.python.worker.suite import run_suite
    from assay_languages.python.worker.trial_server import TrialServer
    from assay_languages.sandbox.warden.serve import serve

    runner = Runner(os.getcwd())
    hidden = [name for name in sys.modules if name.partition(".")[0] == "assay_languages"]
    for name in hidden:
        del sys.modules[name]
    # A collection in a child would otherwise copy every page that holds an object.
    gc.freeze()
    gc.enable()
    (job_kind,) = serve()
    try:
        job, send = channel.receive_job(more_to_come=job_kind == "try")
        if job_kind == "compile":
            source.compile_job(job, send)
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
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


if __name__ == "__main__":
    main()
