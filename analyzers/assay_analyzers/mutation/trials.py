"""Decides which trials an answer gets, and which of their failures are kills."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace

from assay_analyzers.mutation.generate import spread
from assay_languages.mutants import Fate, Trial, TrialResult, Trials, WallBudget
from assay_proto.v1.task_pb2 import Limits

Selection = tuple[str, ...]

# A mutant has run away when it takes this much more than the unchanged source did.
_STEP_FACTOR, _SPARE_STEPS = 10, 10_000
_CPU_FACTOR, _SPARE_CPU_SECONDS = 30, 2
_CPU_LIMIT_FACTOR = 4
_UNLIMITED_STEPS = 1 << 50

# What bounds one answer's work. Load cannot change a count.
_MAX_DROPPED_TESTS = 8
_MAX_TEST_RUNS = 25_000
_MAX_STEPS = 2_000_000_000
# Tests can also be slow by themselves. This binds only from 3 s of CPU a run.
_MAX_CPU_SECONDS = 600
# The backstop for tests that sleep or block. It leaves the bound above to bind first.
_MAX_WALL_SECONDS = 900


async def find_fates(
    trials: Trials, passing: Selection, covering: Mapping[int, Set[str]], limits: Limits
) -> dict[int, Fate]:
    """Each mutant that is not known to survive. `covering` has the tests that reach each."""
    if not any(not tests.isdisjoint(passing) for tests in covering.values()):
        return {}
    steady, control = await _steady_tests(trials, passing, limits)
    if control.fate is Fate.UNDECIDED:
        return dict.fromkeys(_selections(passing, covering), Fate.UNDECIDED)
    if not steady:
        return {}
    whole = Trial(
        mutant=None,
        tests=steady,
        max_steps=control.steps * _STEP_FACTOR + _SPARE_STEPS,
        cpu_seconds=_SPARE_CPU_SECONDS
        + min(control.cpu_seconds * _CPU_FACTOR, limits.cpu_seconds * _CPU_LIMIT_FACTOR),
        budget=WallBudget(_MAX_WALL_SECONDS),
    )
    selections = _within_bounds(_selections(steady, covering), control)
    fates, unproven = await _try_mutants(trials, whole, selections)
    # Their tests may need others to run before them.
    retried = [mutant for mutant in unproven if selections[mutant] != steady]
    retried = spread(retried, _MAX_TEST_RUNS // len(steady))
    more_fates, _ = await _try_mutants(trials, whole, dict.fromkeys(retried, steady))
    return fates | more_fates


async def _steady_tests(
    trials: Trials, tests: Selection, limits: Limits
) -> tuple[Selection, TrialResult]:
    """The passing tests that pass again without the others, and the control that shows it."""
    for dropped in range(_MAX_DROPPED_TESTS + 2):
        (control,) = await trials.run([Trial(None, tests, _UNLIMITED_STEPS, limits.cpu_seconds)])
        if control.fate is Fate.PASSED:
            return tests, control
        blamed = _blamed(tests, control.test)
        if not blamed:
            break
        if dropped < _MAX_DROPPED_TESTS:
            tests = tuple(test for test in tests if test not in blamed)
        else:
            tests = tests[: min(map(tests.index, blamed))]
        if not tests:
            break
    return (), control


def _blamed(tests: Selection, name: str) -> set[str]:
    """A trial may stop at a group, whose name begins the names of its members."""
    return {name} if name in tests else {test for test in tests if name and test.startswith(name)}


def _selections(steady: Selection, covering: Mapping[int, Set[str]]) -> dict[int, Selection]:
    return {
        mutant: selection
        for mutant, tests in covering.items()
        if (selection := tuple(filter(tests.__contains__, steady)))
    }


def _within_bounds(
    selections: Mapping[int, Selection], control: TrialResult
) -> dict[int, Selection]:
    """What is cut can only lower a score, so padding a file or slowing it down earns nothing."""
    by_steps = _MAX_STEPS // max(control.steps, 1)
    by_time = _MAX_CPU_SECONDS // max(int(control.cpu_seconds), 1)
    tried = spread(list(selections), max(min(by_steps, by_time), 1))
    runs = sum(len(selections[mutant]) for mutant in tried)
    each = runs if runs <= _MAX_TEST_RUNS else _MAX_TEST_RUNS // len(tried)
    return {mutant: tuple(spread(selections[mutant], each)) for mutant in tried}


async def _try_mutants(
    trials: Trials, whole: Trial, selections: Mapping[int, Selection]
) -> tuple[dict[int, Fate], list[int]]:
    """The mutants that are killed or undecided, and those whose failure proves nothing.

    A failure is a kill only if the very same tests pass afterwards without the mutant.
    """
    planned = [replace(whole, mutant=mutant, tests=tests) for mutant, tests in selections.items()]
    results = zip(selections, await _run(trials, planned), strict=True)
    failures = {mutant: ran.fate for mutant, ran in results if ran.fate is not Fate.PASSED}
    doubted = sorted({selections[n] for n, fate in failures.items() if fate is not Fate.UNDECIDED})
    controls = await _run(trials, [replace(whole, tests=tests) for tests in doubted])
    unmutated = {tests: ran.fate for tests, ran in zip(doubted, controls, strict=True)}
    fates: dict[int, Fate] = {}
    for mutant, fate in failures.items():
        if fate is Fate.UNDECIDED or unmutated[selections[mutant]] is Fate.UNDECIDED:
            fates[mutant] = Fate.UNDECIDED
        elif unmutated[selections[mutant]] is Fate.PASSED:
            fates[mutant] = fate
    return fates, [mutant for mutant in failures if mutant not in fates]


async def _run(trials: Trials, planned: Sequence[Trial]) -> list[TrialResult]:
    return await trials.run(planned) if planned else []
