"""ruff, confined. Answers that arrive while it is busy share its next run."""

import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from assay_languages.cache import digest
from assay_languages.errors import WorkerError
from assay_languages.limits import LINTER_LIMITS
from assay_languages.pool import Pool
from assay_languages.python import libraries, review
from assay_languages.python.language import GRAMMAR
from assay_languages.review import Review, SpareFindings
from assay_languages.sandbox.sandbox import Command, Completed, Sandbox
from assay_languages.sandbox.site import Site
from assay_proto.v1.result_pb2 import Finding

# docs/linters.md gives the reasons for these, and against others.
_AS_OURS = {
    "F401": "unused-import",
    "F403": "wildcard-import",
    "F631": "constant-assertion",
    "PLW0129": "constant-assertion",
    "PT014": "duplicate-test",
}
_RUFFS_OWN = (
    *("B015", "B017", "B018", "F632", "F634", "F811", "F821", "F841", "PGH005"),
    *("PLW0133", "PLW0177", "PT010", "PT012", "PT017", "PT026", "RUF040"),
)
_OPTIONS = (
    *("check", "--no-cache", "--ignore-noqa", "--exit-zero", "--output-format=json"),
    f"--target-version=py{sys.version_info.major}{sys.version_info.minor}",
)
# A review needs preview mode, which changes what the rules of lint find. So each has a folder
# with its own settings and its own copy of the answer, and one run of ruff serves both.
_LINT, _TEST_REVIEW, _SOLUTION_REVIEW = "lint", "tests", "solutions"
_SETTINGS = {
    _LINT: f"lint.select = {[*_AS_OURS, *_RUFFS_OWN]}",
    _TEST_REVIEW: review.settings(of_tests=True),
    _SOLUTION_REVIEW: review.settings(of_tests=False),
}
_RULE_CODE = re.compile(r"(?!E9)[A-Z]+\d+")
_ABOUT_TESTS = ("constant-assertion", "duplicate-test", "ruff/B017", "ruff/PGH005", "ruff/PT")
_DISCARDED_VALUE = ("B015", "B018")
_NOT_OF_PARAMETERS = ("F401", "F811", "N806")
_GAVE_UP = "ruff/gave-up"
_MAX_BATCH = 16
_MAX_PER_RULE = 100
_MAX_MESSAGE = 2000

_Report = dict[str, Any]


@dataclass(eq=False)
class _Job:
    name: str
    text: bytes
    folders: Sequence[str]
    findings: dict[str, list[Finding]] = field(default_factory=dict)
    """By folder, once it is settled."""


class Linter:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._sandboxes = Pool(1, self._open_sandbox)
        self._waiting: list[_Job] = []
        self._spares = SpareFindings()

    async def lint(self, path: str, code: str) -> list[Finding]:
        job = _job(path, code, _LINT)
        if (findings := self._spares.take(digest(job.name, job.text))) is not None:
            return findings
        await self._settle(job)
        return job.findings[_LINT]

    async def lint_solution(self, path: str, code: str, prelude: str) -> list[Finding]:
        given = set(re.findall(r"\w+|(?<=import )\*", prelude))

        def applies(finding: Finding) -> bool:
            if finding.rule == "ruff/F821":
                return given.isdisjoint({"*", finding.message.split("`")[1]})
            return not finding.rule.startswith(_ABOUT_TESTS)

        return [*filter(applies, await self.lint(path, code))]

    async def review(self, path: str, code: str, *, of_tests: bool) -> Review:
        folder = _TEST_REVIEW if of_tests else _SOLUTION_REVIEW
        job = _job(path, code, folder, _LINT)
        await self._settle(job)
        if _LINT in job.findings:
            self._spares.keep(digest(job.name, job.text), job.findings[_LINT])
        findings = job.findings[folder]
        if findings and findings[0].rule == _GAVE_UP:
            return Review.given_up(findings[0])
        return review.sort_out(findings, job.text)

    async def close(self) -> None:
        await self._sandboxes.close()

    async def _open_sandbox(self) -> Sandbox:
        return await Sandbox(self._site, read=[await libraries.ruff()]).open()

    async def _settle(self, job: _Job) -> None:
        self._waiting.append(job)
        try:
            async with self._sandboxes.take() as sandbox:
                if not job.findings:
                    others = [each for each in self._waiting if each is not job]
                    await self._check(sandbox, [job, *others[: _MAX_BATCH - 1]])
        finally:
            self._stop_waiting([job])

    def _stop_waiting(self, jobs: Sequence[_Job]) -> None:
        self._waiting = [each for each in self._waiting if each not in jobs]

    async def _check(self, sandbox: Sandbox, jobs: Sequence[_Job]) -> None:
        """Settles the first job, and the others too unless one of them is too much for ruff."""
        self._stop_waiting(jobs)
        copies = [(job, folder) for job in jobs for folder in job.folders]
        files = {f"{folder}/{n}/{job.name}": job.text for n, (job, folder) in enumerate(copies)}
        # The file at the top keeps ruff from looking for settings any higher.
        settings = {f"{folder}/ruff.toml": _SETTINGS[folder].encode() for _, folder in copies}
        sandbox.reset({**files, **settings, "ruff.toml": b""})
        ruff = await libraries.ruff()
        command = Command([ruff, *_OPTIONS, *files], read=[ruff], env={"RAYON_NUM_THREADS": "1"})
        done = await sandbox.run(command, LINTER_LIMITS)
        if not done.ending.limit and not done.ending.returncode:
            reports: list[list[_Report]] = [[] for _ in copies]
            for report in json.loads(done.stdout):
                reports[int(Path(report["filename"]).parent.name)].append(report)
            for (job, folder), own in zip(copies, reports, strict=True):
                job.findings[folder] = _findings(own, job.text, _id if folder == _LINT else _own_id)
        elif len(jobs) > 1:
            await self._check(sandbox, jobs[:1])
        else:
            jobs[0].findings[jobs[0].folders[0]] = [_gave_up(f"ruff {_downfall(done)}")]


def _job(path: str, code: str, *folders: str) -> _Job:
    return _Job(PurePosixPath(path).name, code.encode(errors="replace"), folders)


def _downfall(done: Completed) -> str:
    if done.ending.limit:
        return done.ending.limit.reason
    if done.ending.returncode < 0 or b"panic" in done.stdout + done.stderr:
        return "crashed"
    said = done.stderr[-1000:].decode(errors="replace")
    raise WorkerError(f"ruff ended with code {done.ending.returncode}. {said}")


def _findings(
    reports: Sequence[_Report], text: bytes, id_of: Callable[[_Report], str]
) -> list[Finding]:
    for report in reports:
        if not _RULE_CODE.fullmatch(report["code"] or ""):
            place = report["location"]
            reason = f"ruff cannot read this file: {report['message']}"
            return [_gave_up(reason, place["row"], place["column"])]
    findings = []
    counts: Counter[str] = Counter()
    for report in _without_false_alarms(reports, text):
        code, place = report["code"], report["location"]
        counts[code] += 1
        if counts[code] <= _MAX_PER_RULE:
            rule, message = id_of(report), report["message"][:_MAX_MESSAGE]
            findings.append(
                Finding(rule=rule, line=place["row"], column=place["column"], message=message)
            )
    return findings


def _id(report: _Report) -> str:
    if report["code"] == "F811" and "`test" in report["message"]:
        return "duplicate-test"
    return _AS_OURS.get(report["code"], _own_id(report))


def _own_id(report: _Report) -> str:
    return f"ruff/{report['code']}"


def _without_false_alarms(reports: Sequence[_Report], text: bytes) -> Sequence[_Report]:
    if not any(report["code"] in (*_DISCARDED_VALUE, *_NOT_OF_PARAMETERS) for report in reports):
        return reports
    found = GRAMMAR.captures("linter", GRAMMAR.parse(text).root_node)
    parameters = {text[node.start_byte : node.end_byte] for node in found.get("parameter", ())}
    raising_lines = {
        statement.start_point.row + 1
        for block in found.get("expected_to_raise", ())
        for statement in block.named_children
    }

    def is_false(report: _Report) -> bool:
        if report["code"] in _NOT_OF_PARAMETERS:
            name = report["message"].split("`")[1].rpartition(".")[2]
            return name.encode() in parameters
        return report["code"] in _DISCARDED_VALUE and report["location"]["row"] in raising_lines

    return [report for report in reports if not is_false(report)]


def _gave_up(reason: str, line: int = 1, column: int = 1) -> Finding:
    return Finding(rule=_GAVE_UP, line=line, column=column, message=reason[:_MAX_MESSAGE])
