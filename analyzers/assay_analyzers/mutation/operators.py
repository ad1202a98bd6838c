"""The faults that are put into a source. docs/mutation.md lists them, with examples."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from assay_analyzers.mutation import literals, names
from assay_analyzers.mutation.survey import Spot, Survey, children, text_of
from assay_languages.mutation_syntax import MutationSyntax

_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_BOUNDARIES = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_CONNECTIVES = {"&&": "||", "||": "&&"}
# Nothing becomes a division, which differs among languages in its type and at zero.
_SWAPS = {"+": "-", "-": "+", "*": "+", "/": "*", "%": "*"}
_SWAPS |= {"&": "|", "|": "&", "^": "&", "<<": ">>", ">>": "<<", ">>>": "<<"}
_ARITHMETIC = _SWAPS | {f"{old}=": f"{new}=" for old, new in _SWAPS.items()}
_ARITHMETIC |= {"++": "--", "--": "++"}
# With these on its right, an operator and its swap do the same.
_NEUTRAL = {"+": "0", "-": "0", "/": "1", "<<": "0", ">>": "0"}
_LITERALS = ("number", "boolean", "string", "literal", "empty")


@dataclass(frozen=True)
class Change:
    operator: str
    span: range
    """In the original source."""
    template: str
    shown: str | None = None
    """What a reader sees instead of the template, where that is only machinery."""


class Operators:
    """Takes spots in the order of the survey, since an operation decides about its operands."""

    def __init__(self, survey: Survey, syntax: MutationSyntax) -> None:
        self._survey = survey
        self._syntax = syntax
        self._opposites = _OPPOSITES | dict(syntax.opposites)
        self._spellings = {common: own for own, common in syntax.synonyms.items()}
        self._sequences = names.sequences(survey)
        self._declarations = names.declarations(survey)
        self._conditions = {survey.core(node) for node in survey.all("condition")}
        self._shifts: dict[Node, int] = {}

    def changes_at(self, spot: Spot) -> Iterator[Change]:
        node, has = spot.node, self._survey.has
        if has(node, "removable") and self._is_worth_removing(node):
            yield Change("statement", _span(node), self._syntax.removed, "(removed)")
        if has(node, "return"):
            yield from self._returns(node, spot.function)
        if has(node, "not"):
            yield from self._negation(node)
        elif node in self._conditions and not self._has_own_mutants(node):
            yield Change("condition", _span(node), self._syntax.negated)
        if has(node, "number", "boolean", "string"):
            yield from self._constant(node)
        elif has(node, "operation"):
            yield from self._operation(node)
        for capture, template in self._syntax.idioms.items():
            if has(node, capture):
                yield Change(capture.partition(".")[0], _span(node), template)

    def _is_worth_removing(self, node: Node) -> bool:
        has = self._survey.has
        # Without its last exit, a function either does the same or does not compile.
        is_last_exit = has(node, "exit") and has(node, "last")
        return not (is_last_exit or has(node, "kept") or node in self._declarations)

    def _has_own_mutants(self, node: Node) -> bool:
        """Whether negating or zeroing all of it would only repeat a mutant of its parts."""
        if self._survey.has(node, "not", *_LITERALS):
            return True
        return self._survey.has(node, "operation") and any(
            symbol in self._opposites or symbol in _CONNECTIVES
            for symbol in map(self._symbol, children(node))
        )

    def _symbol(self, token: Node) -> str:
        return self._syntax.synonyms.get(token.type, token.type)

    def _returns(self, node: Node, function: Node | None) -> Iterator[Change]:
        values = self._survey.parts(node, "return.value")
        types = [text_of(each) for each in self._survey.parts(function, "function.result")]
        needs_type = "<type>" in self._syntax.zeroed or "<zero>" in self._syntax.zeroed
        if needs_type and len(types) != len(values):
            return
        for position, value in enumerate(values):
            if not self._has_own_mutants(self._survey.core(value)):
                template = self._zeroed(types[position] if needs_type else "")
                yield Change("return", _span(value), template, "(zero value)")

    def _zeroed(self, declared: str) -> str:
        zeros = self._syntax.zeros
        zero = next((zeros[kind] for kind in zeros if re.fullmatch(kind, declared, re.DOTALL)), "")
        return self._syntax.zeroed.replace("<zero>", zero).replace("<type>", declared)

    def _negation(self, node: Node) -> Iterator[Change]:
        operand = children(node)[-1]
        self._conditions.discard(core := self._survey.core(operand))
        if not self._has_own_mutants(core):
            yield Change("condition", range(node.start_byte, operand.start_byte), "<newlines>")

    def _constant(self, node: Node) -> Iterator[Change]:
        # One character a byte, so that positions in it are offsets.
        literal = (node.text or b"").decode("latin-1")
        if self._survey.has(node, "boolean"):
            true, false = self._syntax.booleans
            yield Change("constant", _span(node), false if literal == true else true)
        elif self._survey.has(node, "number"):
            shift = self._shifts.get(node, 1)
            if shift and (number := literals.shifted(literal, shift)):
                # `a<-1` would hold another operator.
                template = f"({number})" if number.startswith("-") else number
                yield Change("constant", _span(node), template, number)
        elif alteration := literals.altered(literal):
            part, text = alteration
            start = node.start_byte
            yield Change("constant", range(start + part.start, start + part.stop), text)

    def _operation(self, node: Node) -> Iterator[Change]:
        parts = children(node)
        for position, token in enumerate(parts):
            if token.is_named or self._survey.has(token, "ignored"):
                continue
            symbol = self._symbol(token)
            left = self._survey.core(parts[position - 1]) if position else None
            right = self._survey.core(parts[position + 1]) if token != parts[-1] else None
            if symbol in _CONNECTIVES and left and right:
                self._conditions |= {left, right}
                yield self._swap("condition", token, _CONNECTIVES[symbol])
            elif symbol in self._opposites and left and right:
                yield from self._comparison(node, left, token, right)
            elif symbol in _ARITHMETIC and node not in self._sequences:
                yield from self._arithmetic(left, token, right)
        if len(parts) == 5 and self._symbol(parts[1]) in self._opposites:
            # `a < b < c` holds an unwritten `&&`.
            either = self._spellings.get("||", "||")
            yield Change("condition", _span(parts[2]), f"<code> {either} <code>")

    def _comparison(self, node: Node, left: Node, token: Node, right: Node) -> Iterator[Change]:
        symbol = self._symbol(token)
        if not self._survey.has(node, "counted"):
            yield self._swap("condition", token, self._opposites[symbol])
        if symbol in _BOUNDARIES:
            yield self._swap("boundary", token, _BOUNDARIES[symbol])
            # `n < 6` would be `n <= 5` again, so this constant moves the other way.
            self._shifts[right if symbol in ("<", ">=") else left] = -1

    def _arithmetic(self, left: Node | None, token: Node, right: Node | None) -> Iterator[Change]:
        symbol = self._symbol(token)
        if not left and symbol not in ("-", "++", "--"):
            return
        operand = text_of(right) if right and len(_span(right)) == 1 else ""
        if left and operand == _NEUTRAL.get(symbol.removesuffix("=")):
            return
        if right and symbol in ("+=", "-=") and operand == "1":
            # It is `++`, which has no constant.
            self._shifts.update(dict.fromkeys([right, *right.named_children], 0))
        yield self._swap("arithmetic", token, _ARITHMETIC[symbol])

    def _swap(self, operator: str, token: Node, symbol: str) -> Change:
        own = self._spellings.get(symbol, symbol)
        return Change(operator, _span(token), f" {own} <newlines>", own)


def _span(node: Node) -> range:
    return range(*node.byte_range)
