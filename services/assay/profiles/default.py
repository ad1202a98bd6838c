"""The profile `assay`: 0 to 100 for each response."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from assay.profiles import solutions
from assay.profiles.native import countable
from assay.profiles.profile import Profile, Share, scaled
from assay_proto.v1.result_pb2 import STATUS_PASSED, Coverage, Points, Result
from assay_proto.v1.task_pb2 import ENGINE_STOCK

TEST_WEIGHTS = {
    "tests-pass": 15,
    "statements": 10,
    "branches": 10,
    "mutation": 45,
    "lint": 15,
    "diff": 5,
}
WEIGHTS = {**TEST_WEIGHTS, **solutions.WEIGHTS}

_PADDING = ("duplicate-test", "skipped-test")

_Share = Share | None
"""None if the line was not measured, or does not apply."""


def with_weights(name: str, weights: Mapping[str, float]) -> Profile:
    return Profile(name, partial(_points, weights), aggregate="mean", weights=weights)


def _points(weights: Mapping[str, float], result: Result) -> Iterator[Points]:
    if result.HasField("level"):
        return solutions.points(weights, result)
    return _test_points({name: weights[name] for name in TEST_WEIGHTS}, result)


def _test_points(weights: Mapping[str, float], result: Result) -> Iterator[Points]:
    if fault := _tests_nothing(result):
        # Resembling a reference must not be worth more here than in a file that does its job.
        diff = _diff(result)
        possible = 100 * weights["diff"] / sum(weights.values()) if diff else 0
        yield _line("tests-the-subject", (0, fault), 100 - possible)
        if diff:
            yield _line("diff", diff, possible)
        return
    shares = {name: share for name in weights if weights[name] and (share := _LINES[name](result))}
    yield from scaled(shares, weights)


def _line(name: str, share: Share, possible: float) -> Points:
    return Points(name=name, earned=share[0] * possible, possible=possible, reason=share[1])


def _tests_nothing(result: Result) -> str | None:
    """Why a response that was run, or held nothing to run, is no test of its subject."""
    if not result.HasField("status"):
        return None
    if not result.tests.passed:
        return "no test passed" if result.compiled else "there is no code that compiles"
    if result.engine == ENGINE_STOCK:
        return _stock_tests_nothing(result)
    if not result.passing_coverage.functions.total:
        return None
    if not result.passing_coverage.functions.covered:
        return "no passing test enters a function of the source"
    if not _credited(result)[0].functions.covered:
        return "the passing tests that enter the source check nothing"
    return None


def _stock_tests_nothing(result: Result) -> str | None:
    statements = countable(result.coverage).statements
    return "no test reaches the source" if statements.total and not statements.covered else None


def _credited(result: Result) -> tuple[Coverage, str]:
    if result.engine == ENGINE_STOCK:
        return countable(result.coverage), "the tests"
    if result.HasField("checked_coverage"):
        return result.checked_coverage, "the passing tests that check something"
    return result.passing_coverage, "the passing tests"


def _passing(result: Result) -> _Share:
    if not result.HasField("status"):
        return None
    # All or nothing, since a share could be raised by adding trivial tests.
    return (1, "the tests pass") if result.status == STATUS_PASSED else (0, "not all tests pass")


def _reached(unit: str, fallback: str, result: Result) -> _Share:
    coverage, tests = _credited(result)
    if result.engine == ENGINE_STOCK and (
        result.status != STATUS_PASSED or result.lint.hollow_tests
    ):
        return 0, "the stock engine cannot leave out the tests that fail or check nothing"
    for name in (unit, fallback):
        if (count := getattr(coverage, name)).total:
            return (
                count.covered / count.total,
                f"{tests} reach {count.covered} of {count.total} {name}",
            )
    return None


def _mutation(result: Result) -> _Share:
    mutation = result.mutation
    if not mutation.total:
        return None
    kills, (_, tests) = mutation.killed_by_checks, _credited(result)
    return kills / mutation.total, f"{tests} kill {kills} of {mutation.total} mutants"


def _lint(result: Result) -> _Share:
    # Unless it was run, an empty file would be the cleanest of all.
    if not result.HasField("lint") or not result.HasField("status"):
        return None
    rules = {*result.lint.rules, "linters"}
    triggered = {found.rule if found.rule in rules else "linters" for found in result.findings}
    clean = len(rules) - len(triggered)
    which = f"; triggered: {', '.join(sorted(triggered))}" if triggered else ""
    return clean / len(rules), f"{clean} of {len(rules)} rules are not triggered{which}"


def _diff(result: Result) -> _Share:
    if not result.HasField("diff"):
        return None
    # More tests of any kind would make a short file look more like a long reference.
    if result.lint.hollow_tests or any(found.rule in _PADDING for found in result.findings):
        return 0, "it is padded with tests that check nothing, repeat others or are skipped"
    return result.diff.similarity, f"{result.diff.similarity:.0%} like the nearest reference"


_LINES: dict[str, Callable[[Result], _Share]] = {
    "tests-pass": _passing,
    "statements": partial(_reached, "statements", "functions"),
    "branches": partial(_reached, "branches", "statements"),
    "mutation": _mutation,
    "lint": _lint,
    "diff": _diff,
}

PROFILE = with_weights("assay", WEIGHTS)
