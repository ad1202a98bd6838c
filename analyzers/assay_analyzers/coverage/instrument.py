"""Inserts a probe for each function, statement and branch of a source."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from assay_analyzers.coverage.outline import Outline
from assay_analyzers.coverage.rewrite import Rewriter
from assay_languages.errors import InputError
from assay_languages.execution import InstrumentedSource
from assay_languages.language import Language
from assay_languages.probes import Place

# When a query gives a node several of these, the first is taken.
_PLACES = (Place.LINE, Place.BLOCK, Place.AFTER, Place.BEFORE)
_SHOWN = 60


@dataclass(frozen=True)
class Unit:
    """A function, statement or branch. Units that are always reached together may share a probe."""

    probe: int
    line: int
    span: range
    """Its bytes in the original. A branch has the line and bytes of its whole if or switch."""


@dataclass(frozen=True)
class Instrumented:
    source: InstrumentedSource
    functions: tuple[Unit, ...]
    statements: tuple[Unit, ...]
    branches: tuple[Unit, ...]

    def probe_at(self, offset: int) -> int | None:
        """The probe of the innermost statement or function body at a byte of the original."""
        around = [unit for unit in (*self.statements, *self.functions) if offset in unit.span]
        return min(around, key=lambda unit: len(unit.span)).probe if around else None

    @cached_property
    def statement_lines(self) -> dict[int, int]:
        """The line of each probe that stands for a statement."""
        return {unit.probe: unit.line for unit in self.statements}

    @cached_property
    def function_probes(self) -> frozenset[int]:
        return frozenset(unit.probe for unit in self.functions)

    @cached_property
    def branch_probes(self) -> frozenset[int]:
        return frozenset(unit.probe for unit in self.branches)


def instrument(language: Language, source: bytes) -> Instrumented:
    """Raises InputError, naming the line, if the grammar cannot read the source."""
    rewriter = Rewriter(source, language.PROBES)
    root = language.GRAMMAR.parse(rewriter.parsed).root_node
    if root.has_error:
        line = rewriter.line_of(_first_error(root).start_byte)
        shown = b"".join(source.splitlines()[line - 1 : line]).strip()[:_SHOWN]
        raise InputError(
            f"line {line} cannot be parsed as {language.NAME}: "
            f"{shown.decode(errors='replace')!r}; mend it, or save the file as UTF-8"
        )
    return _Instrumenter(Outline(language.GRAMMAR, root), rewriter).run()


def _first_error(node: Node) -> Node:
    while faulty := next((child for child in node.children if child.has_error), None):
        node = faulty
    return node


class _Instrumenter:
    def __init__(self, outline: Outline, rewriter: Rewriter) -> None:
        self._outline = outline
        self._rewriter = rewriter
        self._probes: dict[tuple[Node, Place], int] = {}
        self._statements = outline.in_functions("statement")
        self._in_statement_position = {outline.core(node) for node in self._statements}
        self._results: set[Node] = set()

    def run(self) -> Instrumented:
        # Switches go first, since they decide which statements are the value of a case.
        branches = [
            self._unit(switch, probe)
            for switch in self._outline.in_functions("switch")
            for probe in self._switch_arms(switch)
        ]
        branches += [
            self._unit(node, probe)
            for node in self._outline.in_functions("if")
            for probe in self._if_arms(node)
        ]
        functions = [self._unit(body, self._entry(body)) for body in self._outline.all("function")]
        statements = {
            node: self._unit(node, self._probe_of(node))
            for node in self._statements
            if not self._outline.is_ignored(node)
        }
        self._follow_gotos(statements)
        source = InstrumentedSource(
            self._rewriter.text(), len(self._probes), self._rewriter.line_origins()
        )
        return Instrumented(source, tuple(functions), tuple(statements.values()), tuple(branches))

    def _unit(self, node: Node, probe: int) -> Unit:
        line = self._rewriter.line_of(self._unlabelled(node).start_byte)
        return Unit(probe, line, range(*node.byte_range))

    def _unlabelled(self, node: Node) -> Node:
        layers = self._outline.layers(node)
        return next(layer for layer in layers if not self._outline.has(layer, "labelled"))

    def _probe(self, node: Node, place: Place, switch: int = 0) -> int:
        if (node, place) not in self._probes:
            self._probes[node, place] = len(self._probes)
            self._rewriter.wrap(node, place, self._probes[node, place], switch)
        return self._probes[node, place]

    def _probe_of(self, node: Node) -> int:
        """The probe that is hit when control reaches a node."""
        outline = self._outline
        if heads := outline.parts(node, "place.head"):
            return self._probe(heads[0], Place.HEAD)
        if node in self._results:
            return self._probe(node, Place.RESULT)
        place = next(p for p in _PLACES if outline.has(node, f"place.{p.name.lower()}"))
        if place is Place.BEFORE and outline.is_ignored(node):
            # It does nothing, but it may be a docstring, which has to stay first.
            place = Place.AFTER
        return self._probe(node, place)

    def _entry(self, body: Node) -> int:
        parts = self._outline.parts
        return self._probe_of(
            (parts(body, "function.prologue") or parts(body, "function.entry"))[0]
        )

    def _if_arms(self, node: Node) -> Iterator[int]:
        parts = self._outline.parts
        then = parts(node, "if.then")[0]
        yield self._probe_of(then)
        if condition := parts(node, "if.false"):
            yield self._probe(condition[0], Place.FALSE)
        elif otherwise := parts(node, "if.else"):
            yield self._probe_of(otherwise[0])
        else:
            yield self._probe(then, Place.ELSE)

    def _switch_arms(self, switch: Node) -> Iterator[int]:
        outline = self._outline
        flag = switch.start_byte
        cases = outline.parts(switch, "case")
        has_value = switch not in self._in_statement_position
        is_total = has_value or any(outline.has(outline.core(case), "default") for case in cases)
        may_be_total = not is_total and any(outline.has(case, "case.unsure") for case in cases)
        if may_be_total or any(outline.parts(case, "case.label") for case in cases):
            place = Place.FLAG_IN_EXPRESSION if has_value else Place.FLAG
            self._rewriter.wrap(switch, place, switch=flag)
        for case in cases:
            if labels := outline.parts(case, "case.label"):
                if case == cases[-1] or not outline.has(case, "case.stacked"):
                    yield self._probe(labels[-1], Place.FIRST_CASE, flag)
                continue
            entry = outline.parts(case, "case.entry")[0]
            if has_value and outline.has(entry, "case.value"):
                self._results.add(entry)
            yield (
                self._probe(entry, Place.FIRST_RULE, flag)
                if may_be_total
                else self._probe_of(entry)
            )
        if may_be_total:
            yield self._probe(switch, Place.NO_CASE, flag)
        elif not is_total:
            site = outline.parts(switch, "switch.default")[-1]
            is_rule = outline.has(site, "place.default_rule")
            yield self._probe(site, Place.DEFAULT_RULE if is_rule else Place.DEFAULT)

    def _follow_gotos(self, statements: dict[Node, Unit]) -> None:
        """A probe stands before its statement's labels, so a jump has to hit it on the way."""
        outline = self._outline
        targets = {
            (self._statements[node], label.text): unit.probe
            for node, unit in statements.items()
            for layer in outline.layers(node)
            if outline.has(layer, "labelled")
            for label in outline.parts(layer, "label")
        }
        for goto, function in outline.in_functions("goto").items():
            probe = targets.get((function, outline.parts(goto, "label")[0].text))
            if probe is not None:
                self._rewriter.wrap(goto, Place.BLOCK, probe)
