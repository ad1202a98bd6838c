"""Measures how many of a task's mutants an answer's passing tests kill."""

import asyncio
from collections.abc import Mapping, Set

from assay_analyzers.coverage.instrument import Instrumented
from assay_analyzers.credit import Tests, passing_tests
from assay_analyzers.mutation.generate import Description, generate
from assay_analyzers.mutation.trials import find_fates
from assay_languages.execution import Execution
from assay_languages.language import Language, Project
from assay_languages.mutants import Fate, MutantBuild
from assay_proto.v1.result_pb2 import Mutation, Survivor
from assay_proto.v1.task_pb2 import Limits


class Mutator:
    """One task's mutants, which are made and built when an answer first needs them."""

    def __init__(
        self, language: Language, source: bytes, instrumented: Instrumented, project: Project
    ) -> None:
        self._language = language
        self._source = source
        self._instrumented = instrumented
        self._project = project
        self._building = asyncio.Lock()
        self._build: MutantBuild | None = None
        self._mutants: dict[int, Description] | None = None

    async def measure(
        self, code: str, execution: Execution, checking: Tests, limits: Limits
    ) -> Mutation:
        mutants = await self._compiled_mutants()
        passing = passing_tests(execution)
        reached = execution.probes_reached()

        def tests_of(mutant: Description) -> Set[str]:
            probe = mutant.probe
            shared = reached if mutant.is_lasting else execution.shared_probes
            if probe is None or probe in shared:
                return passing.keys()
            return {name for name, probes in passing.items() if probe in probes}

        covering = {number: tests_of(mutant) for number, mutant in mutants.items()}
        fates = checked_fates = {}
        if self._build and any(covering.values()):
            async with self._build.trials_of(code, limits) as trials:
                fates = checked_fates = await find_fates(trials, tuple(passing), covering, limits)
                if len(checking) < len(passing):
                    again = {number: covering[number] for number in _kills(fates)}
                    checked_fates = await find_fates(trials, tuple(checking), again, limits)
        kills = _kills(fates)
        return Mutation(
            killed=len(kills),
            killed_by_checks=len(_kills(checked_fates)),
            total=len(mutants),
            score=len(kills) / len(mutants) if mutants else None,
            timed_out=sum(fate is Fate.RAN_AWAY for fate in fates.values()),
            undecided=sum(fate is Fate.UNDECIDED for fate in (fates | checked_fates).values()),
            survivors=[
                Survivor(line=m.line, operator=m.operator, diff=m.diff, covered=bool(covering[n]))
                for n, m in mutants.items()
                if n not in kills
            ],
        )

    async def _compiled_mutants(self) -> dict[int, Description]:
        async with self._building:
            if self._mutants is None:
                made = generate(self._language, self._source, self._instrumented)
                if made.descriptions:
                    self._build = await self._project.build_mutants(made.mutant_set)
                compiled = sorted(self._build.compiled) if self._build else ()
                self._mutants = {number: made.descriptions[number] for number in compiled}
            return self._mutants


def _kills(fates: Mapping[int, Fate]) -> set[int]:
    return {mutant for mutant, fate in fates.items() if fate is not Fate.UNDECIDED}
