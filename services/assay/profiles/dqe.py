"""The profile `dqe-0.4`: the points of DevQualityEval v0.4.0's blog post, quirks included."""

from collections.abc import Iterator

from assay.profiles.native import countable
from assay.profiles.profile import Profile
from assay_proto.v1.result_pb2 import STATUS_NO_TESTS, STATUS_PASSED, Points, Result


def _points(result: Result) -> Iterator[Points]:
    if not result.HasField("status"):
        return
    form = result.response
    executed = _test_command_succeeds(result)
    covered = executed and _fully_covered(result)
    for name, weight, earned, condition in (
        ("response-no-error", 1, form.no_error, "the provider answers"),
        ("response-not-empty", 1, form.not_empty, "the answer is more than white space"),
        ("response-with-code", 1, form.with_code, "the answer has a fenced block"),
        ("response-no-excess", 1, form.no_excess, "the answer is that block alone"),
        ("files-executed", 1, executed, "the test command succeeds"),
        ("coverage-statement", 10, covered, "it succeeds with 100% coverage"),
    ):
        reason = f"{'met' if earned else 'not met'}: {condition}"
        yield Points(name=name, earned=weight * earned, possible=weight, reason=reason)


def _test_command_succeeds(result: Result) -> bool:
    if result.status == STATUS_NO_TESTS:
        # Maven is content with no tests at all. Elsewhere a skipped test counts as a test.
        return result.language == "java" or result.tests.skipped > 0
    return result.status == STATUS_PASSED


def _fully_covered(result: Result) -> bool:
    coverage = countable(result.coverage)
    counts = [coverage.statements]
    if result.language == "java":
        # Clover's total takes in methods and branches, so an empty method has to be entered.
        counts += [coverage.functions, coverage.branches]
    return any(count.total for count in counts) and all(c.covered == c.total for c in counts)


PROFILE = Profile("dqe-0.4", _points, aggregate="sum")
