"""Builds an answer against each version of the source that its trials need."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence, Set
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from assay_languages.errors import WorkerError
from assay_languages.go.compiler import Setting
from assay_languages.go.runner import Suite
from assay_languages.go.sources import BuildError
from assay_languages.go.trials import TrialRunner
from assay_languages.go.variants import Variants
from assay_languages.go.workers import CompilerLimitError, Worker
from assay_languages.mutants import Fate, Trial, TrialResult
from assay_languages.pool import Pool
from assay_proto.v1.task_pb2 import Limits

# Enough to share a link, and few enough that their binaries take little room.
_BUILDS_AT_ONCE = 16


@dataclass(frozen=True)
class GoMutants:
    variants: Variants
    pool: Pool[Worker]
    built: Callable[[str, Setting], AbstractAsyncContextManager[Suite]]

    @property
    def compiled(self) -> Set[int]:
        return self.variants.by_mutant.keys()

    @asynccontextmanager
    async def trials_of(self, code: str, limits: Limits) -> AsyncIterator["_Trials"]:
        try:
            async with self.built(code, self.variants.control) as control:
                yield _Trials(self, partial(self.built, code), control, limits)
        except (BuildError, CompilerLimitError) as error:
            raise WorkerError(
                f"the answer does not build with the mutants: {_why(error)}"
            ) from error


def _why(error: BuildError | CompilerLimitError) -> str:
    return error.diagnostics[0].message if isinstance(error, BuildError) else error.stop.reason


class _Trials:
    def __init__(
        self,
        mutants: GoMutants,
        built: Callable[[Setting], AbstractAsyncContextManager[Suite]],
        control: Suite,
        limits: Limits,
    ) -> None:
        self._variants = mutants.variants
        self._pool = mutants.pool
        self._built = built
        self._control = control
        self._runner = TrialRunner(control, limits)
        self._places = asyncio.Semaphore(_BUILDS_AT_ONCE)

    async def run(self, trials: Sequence[Trial]) -> list[TrialResult]:
        variants = self._variants
        settings = [
            variants.control if each.mutant is None else variants.by_mutant[each.mutant]
            for each in trials
        ]
        groups = defaultdict[Path, list[int]](list)
        for position, setting in enumerate(settings):
            groups[setting.folder].append(position)
        # An answer that does not build against a mutant fails, as it would under `go test`.
        results = [TrialResult(Fate.FAILED)] * len(trials)

        async def try_on(suite: Suite, positions: Sequence[int]) -> None:
            if positions:
                async with self._pool.take() as worker:
                    for position in positions:
                        trial = trials[position]
                        run = partial(self._runner.run, worker, suite, trial)
                        results[position] = await trial.budget.spend(trial, run)

        async def build_and_try(positions: Sequence[int]) -> None:
            with suppress(BuildError, CompilerLimitError):
                async with self._places, self._built(settings[positions[0]]) as suite:
                    await try_on(suite, positions)

        await try_on(self._control, groups.pop(variants.control.folder, []))
        try:
            async with asyncio.TaskGroup() as builds:
                for positions in groups.values():
                    builds.create_task(build_and_try(positions))
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        return results
