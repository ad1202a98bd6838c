"""Asks a language's grammar about pieces of one response, within a budget."""

import re
from dataclasses import dataclass
from functools import cache

from tree_sitter import Node

from assay_languages.language import Language

# Recovering from errors is slow, and on some text quadratic, so the work is bounded.
WINDOW = 32_000
"""How many characters of one piece are parsed."""
_BUDGET = 256_000
_LEAST_COST = 250
_DEEPEST = 1000
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_BRACKET = re.compile(r"[][(){}<>]")


@dataclass(frozen=True)
class Reading:
    parses: bool = False
    """It has no syntax error, and no line that is only a word."""
    has_header: bool = False
    """It begins as a whole file does, with a package or imports."""
    starts: bool = False
    """It does something when it is run as a program."""
    reads_input: bool = False
    empty_bodies: int = 0
    tests: frozenset[str] = frozenset()
    definitions: frozenset[str] = frozenset()


class Reader:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.tags = (language.NAME, *language.ALIASES)
        self.opening_line = _opening_line(language.OPENING_LINE)
        self._budget = _BUDGET
        self._readings: dict[str, Reading] = {}
        self._last: tuple[str, dict[str, list[Node]]] = "", {}

    def read(self, code: str) -> Reading:
        """Once the budget is spent, nothing is found in a new piece."""
        if code not in self._readings:
            self._readings[code] = self._reading(code)
        return self._readings[code]

    def literals(self, code: str) -> list[range]:
        """The characters of each string and comment, in order."""
        nodes = self._located("literal", code) if self._budget > 0 else []
        return sorted((range(*node.byte_range) for node in nodes), key=lambda span: span.start)

    def definition_lines(self, code: str) -> dict[str, int]:
        """Where the line begins that last defines each name."""
        spans = sorted(node.byte_range for node in self._located("definition", code))
        return {code[start:end]: code.rfind("\n", 0, start) + 1 for start, end in spans}

    def _located(self, capture: str, code: str) -> list[Node]:
        # One byte for each character, so that the parser's offsets are those of the text.
        code = _NOT_ASCII.sub("x", code)
        last_read, captures = self._last
        if code != last_read:
            captures = self._captures(root) if (root := self._parse(code)) else {}
        return captures.get(capture, [])

    def _reading(self, code: str) -> Reading:
        if not (root := self._parse(code)):
            return Reading()
        captures = self._captures(root)
        self._last = code, captures

        def names(capture: str) -> frozenset[str]:
            return frozenset((node.text or b"").decode() for node in captures.get(capture, []))

        return Reading(
            parses=len(code) > WINDOW or not (root.has_error or "word" in captures),
            has_header="header" in captures,
            starts="start" in captures,
            reads_input="input" in captures,
            empty_bodies=len(captures.get("empty", [])),
            tests=names("test"),
            definitions=names("definition"),
        )

    def _parse(self, code: str) -> Node | None:
        if self._budget <= 0:
            return None
        code = code[:WINDOW]
        self._budget -= max(len(code), _LEAST_COST)
        if _nests_too_deeply(code):
            return None
        return self.language.GRAMMAR.parse(f"{code}\n".encode()).root_node

    def _captures(self, root: Node) -> dict[str, list[Node]]:
        return self.language.GRAMMAR.captures("extraction", root)


def _nests_too_deeply(code: str) -> bool:
    depth = 0
    for bracket in _BRACKET.findall(code):
        depth = depth + 1 if bracket in "([{<" else max(depth - 1, 0)
        if depth > _DEEPEST:
            return True
    return False


@cache
def _opening_line(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"^[ \t]*+(?:{pattern})", re.MULTILINE)
