"""The nodes that `lint.scm` captures, as a tree of their own that is cheap to walk."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Self

from tree_sitter import Node, QueryCursor, Tree

from assay_analyzers.captures import DEEPEST, Match, bounded_matches
from assay_languages.syntax import Grammar

_WHITE_SPACE = b" \t\r\n\f"
_KEPT_SPACE = bytes.maketrans(_WHITE_SPACE, b"\1\2\3\4\5")
_index = attrgetter("index")


class Part:
    """A captured node. `@call` gives it a role, and `@call.name` gives that call a field."""

    __slots__ = ("end", "fields", "index", "node", "owner", "parent", "roles", "start", "stop")

    def __init__(self, node: Node) -> None:
        self.node = node
        self.start, self.end = node.byte_range
        self.roles: set[str] = set()
        self.fields: dict[str, list[Part]] = {}
        self.parent: Part | None = None
        self.owner: Part | None = None
        """The outermost function, or the annotation or binding outside any, that holds it."""
        self.index = self.stop = 0
        """It and its descendants are `parts[index:stop]`."""

    @property
    def line(self) -> int:
        return self.node.start_point[0] + 1

    def field(self, name: str) -> "Part | None":
        found = self.fields.get(name)
        return found[0] if found else None

    def __getitem__(self, name: str) -> "Part":
        return self.fields[name][0]

    def holds(self, other: "Part") -> bool:
        return self.index <= other.index < self.stop

    def ancestors(self) -> Iterator["Part"]:
        part = self.parent
        while part:
            yield part
            part = part.parent

    def enclosing(self, *roles: str) -> "Part | None":
        return next((part for part in self.ancestors() if not part.roles.isdisjoint(roles)), None)


class Parts:
    def __init__(self, source: bytes, matches: Iterable[Match]) -> None:
        self._source = source
        self.all = _parts_of(matches)
        self._by_role: defaultdict[str, list[Part]] = defaultdict(list)
        self._code: dict[Part, str] = {}
        self._link()

    @classmethod
    def of_trusted(cls, grammar: Grammar, source: bytes, tree: Tree | None = None) -> Self:
        cursor = QueryCursor(grammar.query("lint"))
        # This bounds every walk towards the root.
        cursor.set_max_start_depth(DEEPEST)
        matches = cursor.matches((tree or grammar.parse(source)).root_node)
        return cls(source, (match for _, match in matches))

    @classmethod
    def of_untrusted(cls, grammar: Grammar, source: bytes, tree: Tree | None = None) -> Self | None:
        """None for text that is too costly to read."""
        tree = tree or grammar.parse_untrusted(source)
        matches = tree and bounded_matches(grammar.query("lint"), tree.root_node)
        return None if matches is None else cls(source, matches)

    def __getitem__(self, role: str) -> list[Part]:
        """In the order of the text."""
        return self._by_role[role]

    def inside(self, part: Part, role: str) -> list[Part]:
        """The part itself is included."""
        ordered = self[role]
        first = bisect_left(ordered, part.index, key=_index)
        return ordered[first : bisect_left(ordered, part.stop, first, key=_index)]

    def has(self, part: Part, *roles: str) -> bool:
        return any(any_between(self[role], part.index, part.stop) for role in roles)

    def children(self, part: Part) -> Iterator[Part]:
        index = part.index + 1
        while index < part.stop:
            yield self.all[index]
            index = self.all[index].stop

    def text(self, part: Part) -> str:
        return self._source[part.start : part.end].decode(errors="replace")

    def column(self, part: Part) -> int:
        """In characters, counting from 1."""
        before = self._source[part.start - part.node.start_point[1] : part.start]
        return len(before.decode(errors="replace")) + 1

    def code(self, part: Part) -> str:
        """Its text without layout and comments."""
        if part not in self._code:
            self._code[part] = self.code_between(part.start, part.end)
        return self._code[part]

    def code_between(self, start: int, end: int) -> str:
        return self._masked[start:end].translate(None, _WHITE_SPACE).decode(errors="replace")

    @cached_property
    def _masked(self) -> bytearray:
        masked = bytearray(self._source)
        for part in self["string"]:
            masked[part.start : part.end] = masked[part.start : part.end].translate(_KEPT_SPACE)
        for part in self["comment"]:
            masked[part.start : part.end] = b" " * (part.end - part.start)
        return masked

    def _link(self) -> None:
        parent: Part | None = None
        for index, part in enumerate(self.all):
            while parent and parent.end < max(part.end, part.start + 1):
                parent.stop = index
                parent = parent.parent
            part.index, part.stop, part.parent = index, len(self.all), parent
            part.owner = parent.owner if parent else None
            if not part.owner and not part.roles.isdisjoint(("function", "binding", "annotation")):
                part.owner = part
            for role in part.roles:
                self._by_role[role].append(part)
            parent = part


def count_between(ordered: Sequence[Part], index: int, stop: int) -> int:
    return bisect_left(ordered, stop, key=_index) - bisect_left(ordered, index, key=_index)


def any_between(ordered: Sequence[Part], index: int, stop: int) -> bool:
    first = bisect_left(ordered, index, key=_index)
    return first < len(ordered) and ordered[first].index < stop


def _parts_of(matches: Iterable[Match]) -> list[Part]:
    parts: dict[int, Part] = {}
    for captures in matches:
        matched = {}
        for capture, (node, *_) in captures.items():
            if capture[0] != "_":
                matched[capture] = parts.get(node.id) or parts.setdefault(node.id, Part(node))
        for capture, part in matched.items():
            role, _, field = capture.partition(".")
            if field:
                matched[role].fields.setdefault(field, []).append(part)
            else:
                part.roles.add(role)
    return sorted(parts.values(), key=lambda p: (p.start, -p.end, -p.node.descendant_count))
