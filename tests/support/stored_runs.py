"""Stores a finished run from verdicts that a test gives, so that no toolchain is needed."""

from assay.orchestrator import run
from assay.profiles import profile_named
from assay.store import open_store
from assay_proto.v1 import result_pb2 as pb
from assay_proto.v1.analyzer_pb2 import DescribeResponse
from assay_proto.v1.task_pb2 import Response, Task

_ALL = {"functions": {"covered": 1, "total": 1}, "statements": {"covered": 2, "total": 2}}
_HALF = _ALL | {"statements": {"covered": 1, "total": 2}}


def _passed(coverage):
    return pb.Result(
        status=pb.STATUS_PASSED,
        compiled=True,
        tests={"passed": 1},
        coverage=coverage,
        passing_coverage=coverage,
    )


def rejected(message):
    return pb.Result(
        status=pb.STATUS_COMPILE_ERROR,
        compiled=False,
        reason=message,
        diagnostics=[{"message": message}],
    )


# Under dqe-0.4 these earn 15, 5, 4 and 4 points, and under assay 100, 71.43, 0 and 0.
PERFECT = _passed(_ALL)
HALF_COVERED = _passed(_HALF)
FAILED = pb.Result(status=pb.STATUS_FAILED, compiled=True, tests={"failed": 1})
BROKEN = rejected("undefined: x")
UNJUDGED = pb.Result(status=pb.STATUS_HARNESS_ERROR, reason="a worker died")
NO_ANSWER = None


def said(model, task_id, verdict, *, prose="", **fields):
    """A task's id begins with its language, as in "go/1". Its code has 9 characters."""
    return Response(task_id=task_id, model=model, **fields), verdict, prose


def store_run(folder, rows, profile="assay", *, solutions=False, finish=True, ks=()):
    chosen = profile_named(profile)
    settings = {"measures": ["MEASURE_RUN"], "profile": chosen.name, "weights": {**chosen.weights}}
    settings["ks"], verdicts = ks, {}
    with open_store(folder) as store:
        with store.new_inputs(settings):
            for task_id in dict.fromkeys(response.task_id for response, *_ in rows):
                store.add_task(_task(task_id, solutions), "the test")
            for number, (response, verdict, prose) in enumerate(rows):
                form, code = pb.ResponseForm(), None
                if verdict is not None:
                    verdicts[code := f"code {number:04}"] = verdict
                    response.response = f"{prose}```\n{code}\n```"
                    form = pb.ResponseForm(
                        no_error=True, not_empty=True, with_code=True, no_excess=not prose
                    )
                store.add_response(response, form, code)
        if finish:
            for language in store.languages():
                ledger = store.ledger(DescribeResponse(language=language), "setup", reuse=True)
                for answer in (a for task in ledger.next_wave() for a in ledger.pending(task)):
                    ledger.record_result(answer.digest, verdicts[answer.code])
            run.export(store, folder, chosen)
    return folder


def _task(task_id, solutions):
    return Task(
        task_id=task_id,
        kind="TASK_KIND_WRITE_CODE" if solutions else "TASK_KIND_WRITE_TESTS",
        language=task_id.partition("/")[0],
        source_path="a.py",
        test_path="" if solutions else "test_a.py",
        files={"a.py": task_id.encode(), "test_a.py": b"def test(): pass"},
    )
