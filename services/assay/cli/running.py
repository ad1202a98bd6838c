"""Takes `assay run` through its stages, and tells the person how it goes."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rich.console import Console

from assay.campaign.campaign import ASKING, Campaign, Outcome, Stage
from assay.campaign.sampling import draw
from assay.campaign.screening import Screening
from assay.cli.lead import lead_sentence
from assay.cli.reporting import show_standings, tell_paths
from assay.cli.scoring import progress_bars, tell_caveats
from assay.cli.terminal import tell
from assay.escaping import printable
from assay.generation import Settings
from assay.model_table import find_model_table, read_model_table
from assay.names import some_of
from assay.orchestrator.options import Options
from assay.orchestrator.run import Measurer
from assay.orchestrator.stream import open_analyzers
from assay.report.files import PAGE_NAME, write_report
from assay.report.notes import SCREENING_FOLDER
from assay.report.page.headline import headline
from assay.store import Store, open_store, read_run

_SHOWN = 5


class Plan(NamedTuple):
    source: Path
    sample: int | None
    screening: Screening | None
    seed: int
    check: bool


def run_and_show(plan: Plan, settings: Settings, options: Options, folder: Path) -> bool:
    """Whether every response has an answer and a verdict."""
    try:
        return _Run(plan, settings, options, folder).carry_out()
    except KeyboardInterrupt:
        tell("Interrupted. What arrived is kept, and the same command resumes.")
        raise


class _Run:
    def __init__(self, plan: Plan, settings: Settings, options: Options, folder: Path) -> None:
        self._plan = plan
        self._options = options
        self._console = Console(stderr=True)
        self._is_whole = True
        given = settings.model_table
        self._table = read_model_table(given) if given else find_model_table(folder)
        settings = replace(settings, model_table=self._table.path if self._table else None)
        self._campaign = Campaign(plan.source, folder, options, tell)
        tasks = self._campaign.tasks
        if plan.sample:
            tasks, description = draw(tasks, plan.sample, plan.seed)
            tell(f"The sample is {description}")
        if plan.screening:
            plan.screening.check(len(tasks), len(settings.names))
        self._whole = Stage(folder, tasks, settings)

    def carry_out(self) -> bool:
        folder = self._whole.folder
        with open_store(folder) as store:
            self._campaign.check_that_nothing_is_lost(store)
            outcome = asyncio.run(self._stages(store))
            standings = write_report(folder, folder, table=self._table)
            with read_run(folder) as run:
                lead = lead_sentence(headline(standings, run))
        tell_caveats(outcome.summary, folder)
        show_standings(standings)
        print(printable(lead), flush=True)
        tell_paths(folder)
        if outcome.cap:
            raise outcome.cap
        return self._is_whole

    async def _stages(self, store: Store) -> Outcome:
        stage = self._whole
        unfinished = self._campaign.unfinished_tasks(stage)
        languages = sorted({task.language for task in stage.tasks})
        async with open_analyzers(languages, self._options, stage.folder) as analyzers:
            if self._plan.check:
                with self._console.status("Trying the tasks"):
                    suspects = await self._campaign.try_tasks(unfinished, analyzers)
                if suspects:
                    tell(f"Asking even for tasks whose own reference fails: {some_of(suspects)}")
            if screening := self._plan.screening:
                finalists = tuple(await self._screen(screening, analyzers))
                settings = replace(stage.settings, models=finalists, also_t0=False)
                stage = stage._replace(settings=settings)
            return await self._ask_and_score(stage, store, analyzers)

    async def _screen(self, screening: Screening, analyzers: Mapping[str, Measurer]) -> list[str]:
        """It is a run of its own, so that each report ranks models on the same tasks."""
        whole, names = self._whole, self._whole.settings.names
        tasks, description = draw(whole.tasks, screening.tasks, self._plan.seed)
        tell(f"First stage, for {len(names):,} models: {description}")
        stage = Stage(whole.folder / SCREENING_FOLDER, tasks, whole.settings)
        with open_store(stage.folder) as store:
            self._campaign.check_that_nothing_is_lost(store)
            outcome = await self._ask_and_score(stage, store, analyzers)
            standings = write_report(stage.folder, stage.folder, table=self._table)
        show_standings(standings)
        tell(f"The first stage's report is {stage.folder / PAGE_NAME}")
        if outcome.cap:
            raise outcome.cap
        finalists, tied = screening.cut(standings.models, names)
        if tied:
            tell(f"Level with the last finalist, but named later and left out: {some_of(tied)}")
        tell(f"Second stage, on all {len(whole.tasks):,} tasks: {some_of(finalists)}")
        return finalists

    async def _ask_and_score(
        self, stage: Stage, store: Store, analyzers: Mapping[str, Measurer]
    ) -> Outcome:
        with progress_bars(self._console, [ASKING, *analyzers]) as progress:
            outcome = await self._campaign.run_stage(stage, store, analyzers, progress)
        for (model, error), count in outcome.provider_errors.most_common(_SHOWN):
            tell(f"{model}, {count:,} x {error}")
        if errors := outcome.provider_errors.total():
            tell(f"Provider errors, which the same command tries again: {errors:,}")
        self._is_whole &= not errors and not outcome.summary.harness_errors
        return outcome
