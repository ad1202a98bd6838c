"""The profile `assay` for a solution. Under any weights, no wrong one beats a right one."""

from collections.abc import Iterator, Mapping
from statistics import fmean

from assay.profiles.profile import Share, scaled
from assay.profiles.race import efficiency_index, obedience, resources_asked, stated
from assay_proto.v1.result_pb2 import LEVEL_CORRECT, Points, Result

WEIGHTS = {
    "correct": 45,
    "cases": 20,
    "requirements": 15,
    "efficiency": 10,
    "readability": 5,
    "solution-lint": 3,
    "solution-diff": 2,
}

# As in RACE, solutions that are within 50% of each other count as alike.
_ALIKE = 1.5


def points(weights: Mapping[str, float], result: Result) -> Iterator[Points]:
    tests = result.tests
    cases = tests.passed + tests.failed + tests.errored + tests.not_run
    tally = f"{tests.passed} of {cases} cases pass" if cases else "no case ran"
    if result.level != LEVEL_CORRECT:
        # Its style earns nothing, and leaving a measure out must not raise the worth of its cases.
        possible = 100 * weights["cases"] / sum(weights[name] for name in WEIGHTS)
        earned = possible * tests.passed / max(cases, 1)
        yield Points(name="correct", possible=100 - possible, reason="it is not correct")
        yield Points(name="cases", earned=earned, possible=possible, reason=tally)
        return
    shares = {"correct": (1.0, "it is correct"), "cases": (1.0, tally)}
    yield from scaled(shares | dict(_merits(result)), weights)


def _merits(result: Result) -> Iterator[tuple[str, Share]]:
    if keys := stated(result):
        met = fmean(getattr(result.requirements, key) for key in keys)
        yield "requirements", (met, obedience(result, keys)[1])
    if uses := [use for name in resources_asked(keys) if (use := _thrift(result, name))]:
        reasons = dict.fromkeys(reason for _, reason in uses)
        yield "efficiency", (fmean(share for share, _ in uses), "; ".join(reasons))
    if result.HasField("readability"):
        grade = result.readability.grade
        yield "readability", (grade / 100, f"its checklist grade is {grade}")
    if result.HasField("lint"):
        rules = sorted({finding.rule for finding in result.findings})
        found = f"triggered: {', '.join(rules)}" if rules else "the linters find nothing"
        yield "solution-lint", (1 / (1 + len(rules)), found)
    if result.HasField("diff"):
        similarity = result.diff.similarity
        yield "solution-diff", (similarity, f"{similarity:.0%} like the nearest reference")


def _thrift(result: Result, resource: str) -> Share | None:
    if not (consumption := getattr(result.efficiency, resource)).HasField("ratio"):
        return efficiency_index(result, resource)
    reason = f"{consumption.ratio:.3g} x the best reference's {resource}"
    # On NI's linear scale, a very slow second reference would excuse almost anything.
    if consumption.HasField("log_index"):
        return consumption.log_index / 100, reason
    return _ALIKE / max(consumption.ratio, _ALIKE), reason
