"""All that the stages of one check have found so far."""

import os
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from assay.checking.static import SYNTAX_ERROR
from assay.projects.subject import Subject
from assay_analyzers.coverage.instrument import instrument
from assay_languages.registry import LANGUAGES
from assay_languages.workspace import text_of
from assay_proto.v1.assay_pb2 import STAGE_MUTATION, CheckResponse, FileReport
from assay_proto.v1.result_pb2 import (
    STATUS_NO_TESTS,
    STATUS_PASSED,
    Count,
    Result,
)


@dataclass
class Outcome:
    """Its paths are as the person would type them."""

    root: Path
    subject: Subject
    files: dict[str, FileReport] = field(default_factory=dict)
    result: Result | None = None
    sought_mutants: bool = False

    @cached_property
    def source_path(self) -> str:
        return self.shown(self.subject.task.source_path)

    @cached_property
    def test_path(self) -> str:
        return self.shown(self.subject.task.test_path)

    def add(self, stage: CheckResponse) -> None:
        self.sought_mutants = stage.stage == STAGE_MUTATION
        for report in stage.files:
            merged = self.files.setdefault(self.shown(report.path), FileReport())
            merged.MergeFrom(report)
            merged.path = self.shown(report.path)
            # A linter and one of Assay's own rules may say the same.
            distinct = {(each.line, each.column, each.message): each for each in merged.findings}
            merged.ClearField("findings")
            merged.findings.extend(distinct[key] for key in sorted(distinct))
        if stage.HasField("result"):
            self.result = Result()
            self.result.CopyFrom(stage.result)
            for diagnostic in self.result.diagnostics:
                diagnostic.path = diagnostic.path and self.shown(diagnostic.path)

    def lines_of(self, path: str) -> list[str]:
        """A compiler can be made to name any path, so only the task's files are quoted."""
        inside = os.path.relpath(path or ".", self.root).replace(os.sep, "/")
        if inside == self.subject.task.test_path:
            text = self.subject.tests or ""
        else:
            text = text_of(self.subject.task.files.get(inside, b""))
        return [line.removesuffix("\r") for line in text.split("\n")]

    @property
    def is_broken(self) -> bool:
        """A file does not parse or compile, or the tests ran and did not pass."""
        if self.result:
            return self.result.status not in (STATUS_PASSED, STATUS_NO_TESTS)
        findings = (finding for report in self.files.values() for finding in report.findings)
        return any(finding.rule == SYNTAX_ERROR for finding in findings)

    def counts(self) -> dict[str, Count]:
        """What was measured, by the names that --fail-under takes."""
        if not self.result:
            return {}
        coverage, mutation = self.result.coverage, self.result.mutation
        counted = coverage.native if coverage.HasField("native") else coverage
        counts = {
            entry.name: value for entry, value in counted.ListFields() if isinstance(value, Count)
        }
        if self.result.HasField("mutation"):
            counts["mutation"] = Count(covered=mutation.killed, total=mutation.total)
        return counts

    def line_hits(self) -> dict[int, bool]:
        """For each line of the source that could be covered, in order, whether it was."""
        if not self.result:
            return {}
        coverage = self.result.coverage
        missed = set(coverage.uncovered_lines)
        if coverage.HasField("native"):
            lines = missed.union(coverage.native.covered_lines)
        elif coverage.HasField("statements"):
            lines = self._statement_lines
        else:
            return {}
        return {line: line not in missed for line in sorted(lines)}

    @cached_property
    def _statement_lines(self) -> set[int]:
        task = self.subject.task
        units = instrument(LANGUAGES[task.language], task.files[task.source_path]).statements
        return {unit.line for unit in units}

    def shown(self, path: str) -> str:
        place, here = self.root / path, Path.cwd()
        is_near = place.is_relative_to(here) or here.is_relative_to(self.root)
        return os.path.relpath(place) if is_near else str(place)
