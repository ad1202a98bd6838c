"""Turns the probes that were hit into coverage."""

from collections.abc import Sequence, Set

from assay_analyzers.coverage.instrument import Instrumented, Unit
from assay_proto.v1.result_pb2 import Count, Coverage, CoveredUnits, TestCoverage


def coverage_of(instrumented: Instrumented, probes: Set[int]) -> Coverage:
    def count(units: Sequence[Unit]) -> Count:
        return Count(covered=sum(unit.probe in probes for unit in units), total=len(units))

    def missed_lines(units: Sequence[Unit]) -> list[int]:
        return sorted({unit.line for unit in units if unit.probe not in probes})

    return Coverage(
        functions=count(instrumented.functions),
        statements=count(instrumented.statements),
        branches=count(instrumented.branches),
        uncovered_lines=missed_lines(instrumented.statements),
        uncovered_branch_lines=missed_lines(instrumented.branches),
    )


def units_of(instrumented: Instrumented, probes: Set[int]) -> CoveredUnits:
    def numbers(units: Sequence[Unit]) -> list[int]:
        return [number for number, unit in enumerate(units) if unit.probe in probes]

    return CoveredUnits(
        statements=numbers(instrumented.statements), branches=numbers(instrumented.branches)
    )


def reach_of(instrumented: Instrumented, probes: Set[int]) -> TestCoverage:
    """What one test reached. Its cost depends on the probes hit, not on the source's size."""
    line_of = instrumented.statement_lines
    lines = [line_of[probe] for probe in probes if probe in line_of]
    return TestCoverage(
        functions=len(instrumented.function_probes.intersection(probes)),
        statements=len(lines),
        branches=len(instrumented.branch_probes.intersection(probes)),
        lines=sorted(set(lines)),
    )
