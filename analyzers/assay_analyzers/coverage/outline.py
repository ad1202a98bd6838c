"""What a language's `coverage.scm` finds in one source, indexed for the instrumenter."""

from collections import defaultdict
from collections.abc import Iterable

from tree_sitter import Node

from assay_languages.syntax import Grammar

# Captures that describe the node of another capture in the same pattern.
_OWNERS = {
    "function.entry": ("function",),
    "function.prologue": ("function",),
    "place.head": ("headed",),
    "wrapped": ("wrapper",),
    "label": ("labelled", "goto"),
    "if.then": ("if",),
    "if.else": ("if",),
    "if.false": ("if",),
    "switch.default": ("switch",),
    "case": ("switch",),
    "case.entry": ("case",),
    "case.label": ("case",),
}


class Outline:
    def __init__(self, grammar: Grammar, root: Node) -> None:
        self._captured: defaultdict[str, set[Node]] = defaultdict(set)
        self._parts: defaultdict[tuple[Node, str], set[Node]] = defaultdict(set)
        for match in grammar.matches("coverage", root):
            for name, (node, *_) in match.items():
                if node.is_extra:
                    continue
                self._captured[name].add(node)
                for owner in _OWNERS.get(name, ()):
                    if owner in match:
                        self._parts[match[owner][0], name].add(node)

    def has(self, node: Node, capture: str) -> bool:
        return node in self._captured[capture]

    def all(self, capture: str) -> list[Node]:
        return _in_order(self._captured[capture])

    def parts(self, owner: Node, capture: str) -> list[Node]:
        return _in_order(self._parts.get((owner, capture), ()))

    def layers(self, node: Node) -> list[Node]:
        """A node, then each that it merely wraps, as a label or parentheses do."""
        layers = [node]
        while not self.has(node, "opaque") and (wrapped := self.parts(node, "wrapped")):
            node = wrapped[-1]
            layers.append(node)
        return layers

    def core(self, node: Node) -> Node:
        return self.layers(node)[-1]

    def is_ignored(self, node: Node) -> bool:
        return any(self.has(layer, "ignored") for layer in self.layers(node))

    def in_functions(self, capture: str) -> dict[Node, Node]:
        """The captured nodes that belong to a function's body, each with that body."""
        scopes = self._captured["function"] | self._captured["outside"]
        # A body may be just as long as its only statement, so ties open the scope first.
        events = [(node, True) for node in scopes]
        events += [(node, False) for node in self._captured[capture]]
        events.sort(key=lambda event: (*_position(event[0]), not event[1]))
        found: dict[Node, Node] = {}
        open_scopes: list[Node] = []
        for node, is_scope in events:
            while open_scopes and open_scopes[-1].end_byte <= node.start_byte:
                open_scopes.pop()
            if is_scope:
                open_scopes.append(node)
            elif open_scopes and self.has(open_scopes[-1], "function"):
                found[node] = open_scopes[-1]
        return found


def _position(node: Node) -> tuple[int, int]:
    return node.start_byte, -node.end_byte


def _in_order(nodes: Iterable[Node]) -> list[Node]:
    return sorted(nodes, key=_position)
