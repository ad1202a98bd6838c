"""The lines that close a check."""

from collections.abc import Iterator

from assay.checking.output.floors import percent
from assay.checking.output.outcome import Outcome
from assay.checking.output.remarks import status_name
from assay_proto.enums import name_of
from assay_proto.v1.assay_pb2 import FileReport
from assay_proto.v1.result_pb2 import Count, Result
from assay_proto.v1.task_pb2 import BOUND_UNKNOWN, ENGINE_STOCK, Bound

Row = tuple[str, str]


def summary_of(outcome: Outcome) -> list[Row]:
    subject = outcome.subject
    no_tests = "none found; --partner names a test file"
    rows = [
        ("Source", outcome.source_path),
        ("Tests", no_tests if subject.tests is None else outcome.test_path),
    ]
    if subject.left_out:
        rows.append(("Left out", f"files past the limits or unreadable: {subject.left_out:,}"))
    if outcome.files:
        rows.append(("Findings", f"{sum(len(f.findings) for f in outcome.files.values()):,}"))
    if source := outcome.files.get(outcome.source_path):
        rows += _quality(source)
    if result := outcome.result:
        rows += _run(result, outcome)
    return rows


def _quality(source: FileReport) -> Iterator[Row]:
    if source.HasField("maintainability"):
        metrics = source.maintainability
        said = f"maintainability {metrics.index:.0f} of 100"
        if worst := max(metrics.functions, key=lambda each: each.cyclomatic, default=None):
            said += f"; highest cyclomatic complexity {worst.cyclomatic}, in {worst.name}"
        yield "Quality", said
    known = [each for each in source.complexity.functions if each.time != BOUND_UNKNOWN]
    if slowest := max(known, key=lambda each: each.time, default=None):
        yield "Big-O", f"highest known time is {name_of(Bound, slowest.time)}, in {slowest.name}"


def _run(result: Result, outcome: Outcome) -> Iterator[Row]:
    is_stock = result.engine == ENGINE_STOCK
    if result.HasField("engine"):
        usual = (
            "that was asked for" if outcome.subject.task.engine else "nothing needs the stock one"
        )
        yield "Engine", f"{'stock' if is_stock else 'warm'}, since {result.engine_reason or usual}"
    counts = outcome.counts()
    mutation = counts.pop("mutation", None)
    if counts:
        tool = f" ({result.coverage.native.tool})" if is_stock else ""
        shares = (f"{name} {_share(count)}" for name, count in counts.items() if count.total)
        yield "Coverage", (", ".join(shares) or "nothing to cover") + tool
    if mutation is not None:
        unreached = sum(not survivor.covered for survivor in result.mutation.survivors)
        said = f"killed {_share(mutation)}" if mutation.total else "none could be made"
        yield (
            "Mutants",
            said + (f"; {unreached:,} in code that no passing test runs" * bool(unreached)),
        )
    elif is_stock and outcome.sought_mutants:
        yield "Mutants", "only the warm engine tries them"
    tally = [
        f"{number:,} {name.replace('_', ' ')}"
        for name in ("passed", "failed", "errored", "skipped", "not_run")
        if (number := getattr(result.tests, name))
    ]
    status = status_name(result).replace("_", " ")
    yield "Result", f"{status} (tests: {', '.join(tally)})" if tally else status


def _share(count: Count) -> str:
    return f"{count.covered:,}/{count.total:,} {percent(count)}"
