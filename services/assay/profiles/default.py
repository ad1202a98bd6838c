"""The profile `assay`: 0 to 100 for each response."""

from collections.abc import Iterator

from assay.profiles.profile import Profile
from assay_proto.v1.result_pb2 import STATUS_PASSED, Points, Result

_WEIGHTS = {"tests-pass": 20, "statements": 40, "branches": 40}


def _points(result: Result) -> Iterator[Points]:
    shares = {
        "tests-pass": _passing(result),
        "statements": _reached(result, "statements", "functions"),
        "branches": _reached(result, "branches", "statements", "functions"),
    }
    for name, (share, reason) in shares.items():
        weight = _WEIGHTS[name]
        yield Points(name=name, earned=round(share * weight, 2), possible=weight, reason=reason)


def _passing(result: Result) -> tuple[float, str]:
    # All or nothing, since a share could be raised by adding trivial tests.
    if result.status != STATUS_PASSED:
        return 0, "the tests do not pass"
    functions = result.passing_coverage.functions
    if functions.total and not functions.covered:
        return 0, "the tests pass, but enter no function of the source"
    return 1, "the tests pass"


def _reached(result: Result, *units: str) -> tuple[float, str]:
    """The share of the first of `units` that the source has, so that any task can earn 100."""
    if not result.tests.passed:
        return 0, "no test passed"
    if not result.HasField("passing_coverage"):
        return 0, "the run ended before coverage was known"
    for unit in units:
        count = getattr(result.passing_coverage, unit)
        if count.total:
            reason = f"the passing tests reach {count.covered} of {count.total} {unit}"
            return count.covered / count.total, reason
    return result.status == STATUS_PASSED, "the source has no functions, so passing is enough"


PROFILE = Profile("assay", _points, aggregate="mean")
