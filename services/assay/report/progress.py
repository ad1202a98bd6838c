"""How far a response got."""

from collections.abc import Callable, Collection
from itertools import takewhile

from assay.profiles.native import countable
from assay.store import Scored
from assay_proto.v1.result_pb2 import STATUS_PASSED, Result

_ROUNDING = 0.005


def _is_covered(result: Result) -> bool:
    coverage = countable(result.coverage)
    counts = coverage.functions, coverage.statements
    return all(count.covered == count.total for count in counts)


def _is_perfect(result: Result) -> bool:
    lines = result.points
    return bool(lines) and all(line.possible - line.earned < _ROUNDING for line in lines)


_TESTS: dict[str, Callable[[Scored], bool]] = {
    "answered": lambda scored: scored.result.response.not_empty,
    "code": lambda scored: bool(scored.code and not scored.code.isspace()),
    "compiled": lambda scored: scored.result.compiled,
    "passed": lambda scored: scored.result.status == STATUS_PASSED,
    "covered": lambda scored: _is_covered(scored.result),
    "perfect": lambda scored: _is_perfect(scored.result),
}


def stages_told(*, runs_answers: bool, asks_for_tests: bool) -> list[str]:
    untold = set() if asks_for_tests else {"covered"}
    if not runs_answers:
        untold = {"compiled", "passed", "covered"}
    return [stage for stage in _TESTS if stage not in untold]


def stages_reached(scored: Scored, stages: Collection[str]) -> list[str]:
    return [*takewhile(lambda stage: _TESTS[stage](scored), stages)]
