"""Which of an answer's tests earn credit for what they reach."""

import re
from collections.abc import Mapping, Set

from assay_languages.execution import Execution
from assay_proto.v1.result_pb2 import OUTCOME_PASSED

Tests = Mapping[str, frozenset[int]]
"""Each test's probes, by its name, in the order in which they ran."""

# Runners put the class before a function's name, and the parameters or the subtest after it.
_SUFFIX = re.compile(r"[\[(/ ].*", re.DOTALL)
_PREFIX = re.compile(r".*[.:]")


def passing_tests(execution: Execution) -> Tests:
    return {t.result.name: t.probes for t in execution.tests if t.result.outcome == OUTCOME_PASSED}


def checking_tests(execution: Execution, hollow_functions: Set[str]) -> Tests:
    return {
        name: probes
        for name, probes in passing_tests(execution).items()
        if _PREFIX.sub("", _SUFFIX.sub("", name), count=1) not in hollow_functions
    }
