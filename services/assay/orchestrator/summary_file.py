"""Writes summary.json."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from assay.orchestrator.figures import Quality, Rates
from assay.orchestrator.pass_at_k import Attempts
from assay.orchestrator.summary import Line, Summary, Tally
from assay.store.export import replace_file
from assay_proto.enums import values_by_name
from assay_proto.v1.result_pb2 import Level

SUMMARY_NAME = "summary.json"


def export_summary(summary: Summary, folder: Path) -> None:
    ks = summary.ks()
    totals = []
    for line in (line for lines in summary.models() for line in lines):
        total = {"model": line.model, "language": line.language}
        total_without = {"without_suspect_tasks": _tally(line.without_suspects, summary, ks)}
        given = summary.tasks_given(line.language)
        totals.append(
            total
            | ({"solution_tasks_given": given} if given else {})
            | _tally(line.every_task, summary, ks)
            | _qualities(line, summary)
            | (total_without if summary.suspect_tasks else {})
        )
    document = {
        "profile": summary.profile.name,
        "totals": totals,
        "suspect_tasks": summary.suspect_tasks,
        "tasks_with_harness_errors": summary.unjudged_tasks,
    }
    replace_file(folder / SUMMARY_NAME, [json.dumps(document, indent=2)])


def _tally(tally: Tally, summary: Summary, ks: Sequence[int]) -> dict[str, object]:
    row: dict[str, object] = {"responses": tally.responses}
    if summary.runs_answers:
        row |= {"compiled": tally.compiled, "passed": tally.passed}
    row["harness_errors"] = tally.harness_errors
    if summary.repair:
        row["passed_with_repair"] = tally.passed_with_repair
    if (score := summary.score(tally)) is not None:
        row["score"] = round(score, 2)
    if tally.levels:
        row["levels"] = {name: tally.levels[level] for name, level in values_by_name(Level).items()}
        row |= _rates(tally.strict, ks)
        row["groups"] = {name: _rates(group, ks) for name, group in tally.groups.items()}
        if summary.repair:
            row["with_repair"] = _rates(tally.with_repair, ks)
    if rates := summary.figures.requirements(tally.model, tally.task_ids):
        row["requirements"] = [*map(_requirement, rates)]
    if race := summary.race(tally):
        row["race"] = _rounded(race, 2)
    return row


def _requirement(rates: Rates) -> dict[str, object]:
    percents = {"acc": rates.passing, "if": rates.obeying, "acc_if": rates.both}
    return {"requirement": rates.requirement, "tasks": rates.tasks, **_rounded(percents, 2)}


def _qualities(line: Line, summary: Summary) -> dict[str, object]:
    overall, shared = summary.quality(line)
    if not overall.tasks:
        return {}
    return {"quality": _quality(overall)} | ({"shared_quality": _quality(shared)} if shared else {})


def _quality(quality: Quality) -> dict[str, object]:
    shares = {kind: _rounded(shares, 4) for kind, shares in quality.shares.items()}
    return {"tasks": quality.tasks, **_rounded(quality.means, 2), **shares}


def _rounded(figures: Mapping[str, float | None], digits: int) -> dict[str, float]:
    return {name: round(value, digits) for name, value in figures.items() if value is not None}


def _rates(attempts: Attempts, ks: Sequence[int]) -> dict[str, object]:
    return {
        "solution_tasks": len(attempts.judged),
        "pass_at_k": {str(k): attempts.pass_at(k) for k in ks},
    }
