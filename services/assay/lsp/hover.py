"""A function's complexity, for a hover."""

from lsprotocol.types import MarkupContent, MarkupKind

from assay.bounds import big_o
from assay.escaping import code_span, printable
from assay.lsp.marks import bare_name
from assay_proto.v1.assay_pb2 import FileReport


def hover_of(report: FileReport, line: int, word: str, kind: MarkupKind) -> MarkupContent | None:
    """For the function that begins on this line, or whose name within it is `word`."""
    around = [
        each
        for each in report.maintainability.functions
        if each.line == line or (each.line < line <= each.end_line and bare_name(each.name) == word)
    ]
    if not around:
        return None
    function = max(around, key=lambda each: (bare_name(each.name) == word, each.line))
    quote = code_span if kind == MarkupKind.Markdown else printable
    facts = [
        f"Cyclomatic complexity: {function.cyclomatic}",
        f"Cognitive complexity: {function.cognitive}",
    ]
    for growth in report.complexity.functions:
        same = bare_name(growth.name) == bare_name(function.name)
        if same and growth.end_line == function.end_line:
            for resource, bound, reason in (
                ("Time", growth.time, growth.time_reason),
                ("Space", growth.space, growth.space_reason),
            ):
                why = f": {quote(reason)}" if reason else ""
                facts.append(f"{resource} {big_o(bound)}{why}")
    lines = [quote(function.name), "", *(f"- {fact}" for fact in facts)]
    return MarkupContent(kind, "\n".join(lines))
