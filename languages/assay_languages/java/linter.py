"""Warm, confined PMDs."""

import json
import math
import os
import re
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from assay_languages.cache import digest
from assay_languages.columns import recount_columns
from assay_languages.errors import WorkerError
from assay_languages.java.indentation import misindented
from assay_languages.java.jdk import WORKER_SOURCES, Jdk, request
from assay_languages.java.jvm import Jvm, ran_out_of_memory
from assay_languages.java.libraries import Maven
from assay_languages.java.pom import Dependency
from assay_languages.limits import COMPILER_LIMITS, LINTER_LIMITS
from assay_languages.pool import Pool
from assay_languages.review import Review, SpareFindings
from assay_languages.sandbox.site import Site
from assay_proto.v1.result_pb2 import Finding

PMD = Dependency("net.sourceforge.pmd", "pmd-java", "7.29.0")

_RULES = Path(__file__).with_name("pmd.xml")
_REVIEW_RULES = [
    (_RULES.parent / "review" / f"{part}.xml").read_bytes()
    for part in ("style", "smells", "security")
]
# The optimising JIT costs more CPU than it saves in any run of ordinary length.
_FLAGS = ("-XX:TieredStopAtLevel=1", "-Xms48m", "-Xmn24m", "-Xmx512m", "-Xss4m")
_TOKEN = "pmd"  # It runs no code that could forge a report.
_SYNTAX_ERROR = re.compile(r".*? at line (\d+), column (\d+): (.*)")
# Linting is a small part of an answer's time, and a JVM is dear to start and to keep.
_JOBS_PER_JVM = 4


class Linters:
    def __init__(self, site: Site, jdk: Jdk, maven: Maven) -> None:
        self._site = site
        self._jdk = jdk
        self._maven = maven
        self._pool = Pool(math.ceil(site.jobs / _JOBS_PER_JVM), self._start)
        self._spares = SpareFindings()

    async def lint(
        self, path: str, code: str, class_path: Sequence[Path], level: int
    ) -> list[Finding]:
        job = _job(path, code, class_path, level)
        if (findings := self._spares.take(digest(job))) is not None:
            return findings
        found = await self._ask(job, code, set_count=1)
        return [found] if isinstance(found, Finding) else found[0]

    async def review(self, path: str, code: str, class_path: Sequence[Path], level: int) -> Review:
        job = _job(path, code, class_path, level, *_REVIEW_RULES)
        found = await self._ask(job, code, set_count=1 + len(_REVIEW_RULES))
        if isinstance(found, Finding):
            return Review.given_up(found)
        lint, style, smells, security = found
        self._spares.keep(digest(_job(path, code, class_path, level)), lint)
        return Review(misindented(code), style, smells, security)

    async def close(self) -> None:
        await self._pool.close()

    async def _ask(self, job: bytes, code: str, set_count: int) -> list[list[Finding]] | Finding:
        """The findings of each rule set, or why PMD gave up."""
        async with self._pool.take() as jvm:
            jvm.process.allow(LINTER_LIMITS)
            jvm.process.send(job)
            found = await _read(jvm, set_count)
        recount_columns([found] if isinstance(found, Finding) else chain(*found), code, "utf-16-le")
        return found

    async def _start(self) -> Jvm:
        rules = request(_TOKEN, _RULES.read_bytes())
        samples = (WORKER_SOURCES / "Channel.java", WORKER_SOURCES / "runner" / "Rehearsal.java")
        training = [request(_TOKEN, "", "17", each.name, each.read_bytes()) for each in samples]
        program = await self._jdk.linter(await self._maven.jars(PMD), [rules, *training])
        jvm = await Jvm.start(self._site, self._jdk, program, _FLAGS, COMPILER_LIMITS)
        try:
            jvm.process.send(rules)
            if await jvm.process.next_report() is None:
                raise WorkerError(f"PMD {await jvm.last_words()}")
        except BaseException:
            await jvm.close()
            raise
        return jvm


def _job(path: str, code: str, class_path: Sequence[Path], level: int, *rules: bytes) -> bytes:
    return request(_TOKEN, os.pathsep.join(map(str, class_path)), str(level), path, code, *rules)


async def _read(jvm: Jvm, set_count: int) -> list[list[Finding]] | Finding:
    sets: list[list[Finding]] = [[] for _ in range(set_count)]
    fault = None
    while (line := await jvm.process.next_report()) is not None:
        report = json.loads(line.removeprefix(_TOKEN.encode()))
        match report.pop("event"):
            case "finding":
                sets[report.pop("set")].append(Finding(**{**report, "rule": _id(report)}))
            case "fault":
                fault = _unreadable(report["message"].partition("\n")[0])
            case "crash":
                await jvm.process.kill()
                return _gave_up("ran out of stack")
            case "done":
                await jvm.process.rest()
                jvm.process.take_output()
                return fault or [sorted(findings, key=_place) for findings in sets]
    ending = await jvm.process.wait()
    if ending.limit:
        return _gave_up(ending.limit.reason)
    if ran_out_of_memory(ending):
        return _gave_up("ran out of memory")
    raise WorkerError(f"PMD {await jvm.last_words()}")


def _place(finding: Finding) -> tuple[int, int, str]:
    return finding.line, finding.column, finding.rule


def _id(report: dict[str, str]) -> str:
    if report["rule"] == "OnDemandImport":
        return "wildcard-import"
    # The same rule reports imports that are repeated, or of names already in scope.
    if report["rule"] == "UnnecessaryImport" and report["message"].startswith("Unused"):
        return "unused-import"
    return f"pmd/{report['rule']}"


def _unreadable(message: str) -> Finding:
    # PMD's exceptions give their position only in their message.
    if found := _SYNTAX_ERROR.match(message):
        return _gave_up(f"cannot read this file: {found[3]}", int(found[1]), int(found[2]))
    return _gave_up(f"cannot read this file: {message}")


def _gave_up(reason: str, line: int = 1, column: int = 1) -> Finding:
    return Finding(rule="pmd/gave-up", line=line, column=column, message=f"PMD {reason}")
