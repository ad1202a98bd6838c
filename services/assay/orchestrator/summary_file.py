"""Writes summary.json."""

import json
from collections.abc import Sequence
from pathlib import Path

from assay.orchestrator.pass_at_k import Attempts
from assay.orchestrator.summary import Summary, Tally
from assay.store.export import replace_file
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
    row: dict[str, object] = {
        "responses": tally.responses,
        "compiled": tally.compiled,
        "passed": tally.passed,
        "harness_errors": tally.harness_errors,
    }
    if summary.repair:
        row["passed_with_repair"] = tally.passed_with_repair
    if (score := tally.score(summary.profile)) is not None:
        row["score"] = round(score, 2)
    if tally.levels:
        row["levels"] = {
            name.removeprefix("LEVEL_").lower(): tally.levels[level]
            for name, level in Level.items()
            if level
        }
        row |= _rates(tally.strict, ks)
        row["groups"] = {name: _rates(group, ks) for name, group in tally.groups.items()}
        if summary.repair:
            row["with_repair"] = _rates(tally.with_repair, ks)
    return row


def _rates(attempts: Attempts, ks: Sequence[int]) -> dict[str, object]:
    return {
        "solution_tasks": len(attempts.judged),
        "pass_at_k": {str(k): attempts.pass_at(k) for k in ks},
    }
