"""The profile `assay` for a solution. Under any weights, no wrong one beats a right one."""

from collections.abc import Iterator, Mapping

from assay_proto.v1.result_pb2 import LEVEL_CORRECT, Points, Result

WEIGHTS = {"correct": 70, "cases": 20, "solution-lint": 7, "solution-diff": 3}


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
    if result.HasField("lint"):
        rules = sorted({finding.rule for finding in result.findings})
        found = f"triggered: {', '.join(rules)}" if rules else "the linters find nothing"
        shares["solution-lint"] = 1 / (1 + len(rules)), found
    if result.HasField("diff"):
        similarity = result.diff.similarity
        shares["solution-diff"] = similarity, f"{similarity:.0%} like the nearest reference"
    total = sum(weights[name] for name in shares)
    for name, (share, reason) in shares.items():
        if weights[name]:
            possible = 100 * weights[name] / total
            yield Points(name=name, earned=share * possible, possible=possible, reason=reason)
