"""The five levels of correctness."""

from assay_proto.v1 import result_pb2 as pb


def level_of(result: pb.Result) -> pb.Level.ValueType:
    if result.status == pb.STATUS_PASSED:
        return pb.LEVEL_CORRECT
    if not result.compiled:
        return pb.LEVEL_COMPILATION_ERROR
    if result.status not in (pb.STATUS_FAILED, pb.STATUS_NO_TESTS):
        return pb.LEVEL_RUNTIME_ERROR
    tests = result.tests
    mostly_right = result.cases_told_apart and 0 < tests.failed <= tests.passed
    return pb.LEVEL_PARTIALLY_CORRECT if mostly_right else pb.LEVEL_INCORRECT
