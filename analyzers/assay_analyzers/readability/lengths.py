"""Limits that the checklist and the requirements share."""

from collections.abc import Iterator

from assay_analyzers.readability.comments import comments_of
from assay_analyzers.readability.outline import Breach, Outline

_TAB_WIDTH = 4


def long_lines(outline: Outline, limit: int) -> Iterator[Breach]:
    lines = outline.parsed.code.removeprefix("\ufeff").split("\n")
    for place, line in zip(outline.line_starts, lines, strict=True):
        if (width := len(line.removesuffix("\r").expandtabs(_TAB_WIDTH))) > limit:
            yield place, f"this line is {width} characters wide; the limit is {limit}"


def long_functions(outline: Outline, limit: int, *, with_comments: bool) -> Iterator[Breach]:
    comments = comments_of(outline)
    for function in outline.routines:
        if function.kind == "lambda" and function.functions:
            continue
        if (length := comments.length(function, with_comments=with_comments)) > limit:
            yield function.place, f"{function.title} has {length} lines; the limit is {limit}"
