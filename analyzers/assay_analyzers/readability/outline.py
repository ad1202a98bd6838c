"""An answer's functions, names, statements and loops. Places are offsets into its bytes."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice

from tree_sitter import Node

from assay_analyzers.captures import MOST_NODES, Match, bounded_matches
from assay_analyzers.parsed import Parsed
from assay_analyzers.readability.conventions import Conventions
from assay_languages.tasks import asks_for_tests
from assay_proto.v1.result_pb2 import Finding
from assay_proto.v1.task_pb2 import Task

Breach = tuple[int, str]
"""A place and a reason."""

_DEEPEST = 400
_MOST_FINDINGS = 20
_MOST_STEPS_BESIDE_A_STUB = 3
_LONGEST_NAME_SHOWN = 60


@dataclass(eq=False)
class Scope:
    kind: str
    """`function`, `lambda`, `type` or `file`."""
    start: int
    end: int
    name: str = ""
    place: int = 0
    """Where its name is, which is past any annotations."""
    is_method: bool = False
    parent: "Scope | None" = None
    functions: list["Scope"] = field(default_factory=list)
    """The named functions around it, outermost first, with itself if it is one."""

    @property
    def title(self) -> str:
        return quoted(self.name) if self.name else "this function"


class Outline:
    def __init__(self, parsed: Parsed, matches: list[Match]) -> None:
        self.parsed = parsed
        self.source = parsed.source
        self.conventions = Conventions.beside(parsed.language.GRAMMAR.queries)
        self.line_starts = [0, *(end.end() for end in re.finditer(rb"\n", self.source))]
        self._captured: defaultdict[str, dict[int, Node]] = defaultdict(dict)
        self.scopes: list[Scope] = []
        self.loop_bodies: dict[int, Node] = {}
        """By the place of the loop."""
        for match in matches:
            self._take(match)
        self.scopes.sort(key=lambda scope: (scope.start, -scope.end))
        self.functions = [scope for scope in self.scopes if scope.kind == "function"]
        self.routines = [scope for scope in self.scopes if scope.kind != "type"]
        """Functions, named or not."""
        self._borders, self._owners = self._nest()
        self._pass_marks_on()
        self._mark_overrides()

    def captured(self, capture: str) -> dict[int, Node]:
        """By place."""
        return self._captured[capture]

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def line_of(self, place: int) -> int:
        return bisect_right(self.line_starts, place)

    def scope_at(self, place: int) -> Scope:
        return self._owners[bisect_right(self._borders, place) - 1]

    @cached_property
    def statements(self) -> list[int]:
        others = self.captured("comment").keys() | self.captured("ignored").keys()
        return sorted(self.captured("statement").keys() - others)

    @cached_property
    def steps(self) -> list[int]:
        """The statements that do something, unlike an import or a definition."""
        inert = self.captured("inert")
        return [place for place in self.statements if place not in inert]

    @property
    def is_empty(self) -> bool:
        """It has no code, or only functions with no body. A script may have such a function."""
        if any(scope.kind == "lambda" or self._has_steps(scope) for scope in self.routines):
            return False
        return len(self.steps) <= (_MOST_STEPS_BESIDE_A_STUB if self.functions else 0)

    def is_stub(self, task: Task) -> bool:
        """It is empty, or the function that was asked for has no body."""
        if task.HasField("streams"):
            return not self.steps
        name = "" if asks_for_tests(task) else task.entry_point.rpartition(".")[2]
        forced = self.captured("forced")
        asked = [f for f in self.functions if f.name == name and f.place not in forced]
        return not any(map(self._has_steps, asked)) if asked else self.is_empty

    def _has_steps(self, scope: Scope) -> bool:
        return bisect_left(self.steps, scope.start) < bisect_left(self.steps, scope.end)

    def findings(self, rule: str, breaches: Iterable[Breach]) -> list[Finding]:
        findings = []
        for place, reason in islice(breaches, _MOST_FINDINGS):
            line = self.line_of(place)
            before = self.source[self.line_starts[line - 1] : place].decode(errors="replace")
            findings.append(Finding(rule=rule, line=line, column=len(before) + 1, message=reason))
        return findings

    def _take(self, match: Match) -> None:
        for capture, nodes in match.items():
            node = nodes[0]
            place = node.start_byte
            self._captured[capture][place] = node
            if capture in ("function", "type") and "name" in match:
                name = match["name"][0]
                text, is_method = self.text(name), "method" in match
                self.scopes.append(
                    Scope(capture, place, node.end_byte, text, name.start_byte, is_method)
                )
            elif capture in ("lambda", "type"):
                self.scopes.append(Scope(capture, place, node.end_byte, place=place))
            elif capture in ("loop.for", "loop.while") and "loop.body" in match:
                self.loop_bodies[place] = match["loop.body"][0]

    def _pass_marks_on(self) -> None:
        """Gives an annotation's capture to the next name. A query would be quadratic in them."""
        names = self.captured("name") | self.captured("signature")
        places = sorted(names)
        for capture in ("forced", "entry"):
            for mark in self.captured(f"mark.{capture}"):
                if (index := bisect_right(places, mark)) < len(places):
                    self._captured[capture][places[index]] = names[places[index]]

    def _mark_overrides(self) -> None:
        """Those with no annotation: they call what they replace, or have a library's name."""
        calls = {(self.scope_at(at), self.text(n)) for at, n in self.captured("super").items()}
        for function in self.functions:
            if function.parent and function.parent.place in self.captured("subtype"):
                is_known = re.fullmatch(self.conventions.inherited, function.name)
                if is_known or (function, function.name) in calls:
                    self._captured["forced"][function.place] = self.captured("name")[function.place]

    def _nest(self) -> tuple[list[int], list[Scope]]:
        """Links each scope to its parent. Gives where the innermost one changes, and to which."""
        around = [Scope("file", 0, len(self.source) + 1)]
        borders, owners = [0], [around[0]]

        def close_before(place: int) -> None:
            while around[-1].end <= place:
                borders.append(around.pop().end)
                owners.append(around[-1])

        for scope in self.scopes:
            close_before(scope.start)
            parent = scope.parent = around[-1]
            scope.is_method |= parent.kind == "type"
            scope.functions = parent.functions + ([scope] if scope.kind == "function" else [])
            around.append(scope)
            borders.append(scope.start)
            owners.append(scope)
        close_before(len(self.source))
        return borders, owners


@lru_cache(maxsize=1)  # The checklist and the requirements read the same answer in turn.
def outline_of(parsed: Parsed) -> Outline | None:
    """None for code that is too large or too deep to read."""
    if not parsed.fits(MOST_NODES, _DEEPEST):
        return None
    matches = bounded_matches(parsed.language.GRAMMAR.query("readability"), parsed.root, _DEEPEST)
    return None if matches is None else Outline(parsed, matches)


def refusal(rule: str, outline: Outline | None) -> Finding:
    """Why code that is empty, or could not be read, does not meet a rule."""
    reason = "is too large or too deeply nested to examine"
    if outline:
        reason = "leaves a function with no body" if outline.functions else "has no code"
    return Finding(rule=rule, line=1, column=1, message=f"the answer {reason}")


def quoted(name: str) -> str:
    return f"`{name[:_LONGEST_NAME_SHOWN]}`"
