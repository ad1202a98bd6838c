"""Makes a source's mutants, once for all the answers to its task."""

import re
import string
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from tree_sitter import Node

from assay_analyzers.coverage.instrument import Instrumented
from assay_analyzers.coverage.outline import Outline
from assay_analyzers.coverage.rewrite import Rewriter
from assay_analyzers.mutation.names import lasting_functions
from assay_analyzers.mutation.operators import Change, Operators
from assay_analyzers.mutation.survey import Survey
from assay_languages.language import Language
from assay_languages.mutants import Mutant, MutantSet
from assay_languages.probes import Place

MAX_MUTANTS = 250
_CONTEXT_BYTES = 40
_SHOWN_CHARACTERS = 120
_ELLIPSIS = "…".encode()
_WORD_BYTES = f"{string.ascii_letters}{string.digits}_".encode() + bytes(range(128, 256))
_LINE_BREAK = re.compile(rb"\r\n?|\n")
_PLACEHOLDER = re.compile(rb"<code>|<newlines>")

T = TypeVar("T")


@dataclass(frozen=True)
class Description:
    operator: str
    line: int
    diff: str
    probe: int | None
    """What a test hits on its way here. None in static set-up."""
    is_lasting: bool
    """What it does in one test may be seen by a later test that does not come here."""


@dataclass(frozen=True)
class Generated:
    mutant_set: MutantSet
    descriptions: Sequence[Description]
    """One for each mutant."""


def generate(language: Language, source: bytes, instrumented: Instrumented) -> Generated:
    rewriter = Rewriter(source, replace(language.PROBES, templates=language.MUTATION.steps))
    root = language.GRAMMAR.parse(rewriter.parsed).root_node
    survey = Survey(language.GRAMMAR, root)
    if language.MUTATION.steps:
        _add_steps(rewriter, Outline(language.GRAMMAR, root), survey)
    stepped = rewriter.text()
    operators, lasting = Operators(survey, language.MUTATION), lasting_functions(survey)
    found = [(change, spot) for spot in survey.spots for change in operators.changes_at(spot)]
    found.sort(key=lambda each: each[0].span.start)
    mutants, descriptions = [], []
    for change, spot in spread(found, MAX_MUTANTS):
        span = rewriter.moved(change.span)
        code = stepped[span.start : span.stop]
        replacement = _fill(change.template, code)
        if len(_LINE_BREAK.findall(replacement)) == len(_LINE_BREAK.findall(code)):
            start = change.span.start
            mutants.append(Mutant(span, replacement))
            descriptions.append(
                Description(
                    operator=change.operator,
                    line=rewriter.line_of(start),
                    diff=_diff(source, change),
                    probe=instrumented.probe_at(start),
                    is_lasting=spot.owner in lasting,
                )
            )
    return Generated(MutantSet(stepped, mutants), descriptions)


def spread(items: Sequence[T], size: int) -> list[T]:
    """At most `size` of them, each from the middle of an equal stretch."""
    size = min(size, len(items))
    return [items[(2 * part + 1) * len(items) // (2 * size)] for part in range(size)]


def _add_steps(rewriter: Rewriter, outline: Outline, survey: Survey) -> None:
    openings: list[Node] = [
        (outline.parts(body, "function.prologue") or outline.parts(body, "function.entry"))[0]
        for body in outline.all("function")
    ]
    for node in (*openings, *survey.all("step.after")):
        rewriter.wrap(node, Place.AFTER)
    for node in survey.all("step.block"):
        rewriter.wrap(node, Place.BLOCK)


def _fill(template: str, code: bytes) -> bytes:
    values = {b"<code>": code, b"<newlines>": b"".join(_LINE_BREAK.findall(code))}
    return _PLACEHOLDER.sub(lambda placeholder: values[placeholder[0]], template.encode())


def _diff(source: bytes, change: Change) -> str:
    start, stop = change.span.start, change.span.stop
    before, after = _before(source, start), _after(source, stop)
    old = source[start:stop]
    new = _fill(change.shown or change.template, old)
    return f"{_one_line(before + old + after)} → {_one_line(before + new + after)}"


def _before(source: bytes, start: int) -> bytes:
    line = source[max(source.rfind(end, 0, start) for end in b"\r\n") + 1 : start].lstrip()
    if len(line) <= _CONTEXT_BYTES:
        return line
    return _ELLIPSIS + line[-_CONTEXT_BYTES:].lstrip(_WORD_BYTES)


def _after(source: bytes, stop: int) -> bytes:
    end = _LINE_BREAK.search(source, stop)
    line = source[stop : end.start() if end else None].rstrip()
    if len(line) <= _CONTEXT_BYTES:
        return line
    return line[:_CONTEXT_BYTES].rstrip(_WORD_BYTES) + _ELLIPSIS


def _one_line(code: bytes) -> str:
    line = " ".join(code.decode(errors="replace").split())
    half = _SHOWN_CHARACTERS // 2
    return line if len(line) <= _SHOWN_CHARACTERS else f"{line[:half]}…{line[-half:]}"
