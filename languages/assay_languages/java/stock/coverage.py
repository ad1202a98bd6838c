"""Turns what JaCoCo's agent recorded into the figures of its report."""

import json
from collections.abc import Iterable

from assay_languages.java.jdk import Jdk, Program, request
from assay_languages.java.jvm import Jvm
from assay_languages.java.pom import Dependency
from assay_languages.limits import LINTER_LIMITS
from assay_languages.pool import Pool
from assay_languages.sandbox.site import Site
from assay_proto.v1.result_pb2 import Count, Coverage, NativeCoverage

JACOCO = Dependency("org.jacoco", "org.jacoco.core", "0.8.14")
JACOCO_AGENT = Dependency(JACOCO.group, "org.jacoco.agent", JACOCO.version, classifier="runtime")

_FLAGS = ("-XX:TieredStopAtLevel=1", "-Xms16m", "-Xmx256m")
_TOKEN = "jacoco"  # It runs no code that could forge a report.
_COUNTS = ("functions", "lines", "branches")


class Jacoco:
    def __init__(self, site: Site, jdk: Jdk, program: Program) -> None:
        self._pool = Pool(1, lambda: Jvm.start(site, jdk, program, _FLAGS, LINTER_LIMITS))

    async def measure(self, name: str, data: bytes, classes: Iterable[bytes]) -> Coverage | None:
        """Of the source file called `name`. None if JaCoCo cannot read the data or the classes."""
        coverage = Coverage(
            native=NativeCoverage(tool="jacoco", functions=Count(), lines=Count(), branches=Count())
        )
        async with self._pool.take() as jvm:
            jvm.process.allow(LINTER_LIMITS)
            jvm.process.send(request(_TOKEN, name, data, *classes))
            while (line := await jvm.process.next_report()) is not None:
                report = json.loads(line.removeprefix(_TOKEN.encode()))
                if report["event"] == "done":
                    await jvm.process.rest()
                    return coverage
                for kind in _COUNTS:
                    count = getattr(coverage.native, kind)
                    count.covered, count.total = report[kind]
                coverage.native.covered_lines.extend(report["covered"])
                coverage.uncovered_lines.extend(report["missed"])
                coverage.uncovered_branch_lines.extend(report["with_missed_branch"])
        return None

    async def close(self) -> None:
        await self._pool.close()
