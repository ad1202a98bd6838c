"""Which of an answer's tests earn credit for what they reach."""

from collections.abc import Mapping

from assay_languages.execution import Execution
from assay_proto.v1.result_pb2 import OUTCOME_PASSED

Tests = Mapping[str, frozenset[int]]
"""Each test's probes, by its name, in the order in which they ran."""


def passing_tests(execution: Execution) -> Tests:
    return {t.result.name: t.probes for t in execution.tests if t.result.outcome == OUTCOME_PASSED}


def probes_earned(execution: Execution, tests: Tests) -> set[int]:
    """What ran outside any test counts only if some test does."""
    return execution.shared_probes.union(*tests.values()) if tests else set()
