"""What a language's `mutation.scm` finds in one source, indexed for the operators."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from assay_languages.syntax import Grammar

# Captures that describe the node of another capture in the same pattern.
_PARTS = ("function.name", "function.result", "return.value", "removable.target", "variable.source")


@dataclass(frozen=True, slots=True)
class Spot:
    """A node, and what surrounds it."""

    node: Node
    function: Node | None
    """The innermost one."""
    owner: bytes | None
    """The name of the innermost function that has one."""
    scope_end: int


class Survey:
    def __init__(self, grammar: Grammar, root: Node) -> None:
        self._captured: defaultdict[str, set[Node]] = defaultdict(set)
        self._parts: defaultdict[tuple[Node, str], list[Node]] = defaultdict(list)
        for match in grammar.matches("mutation", root):
            for name, nodes in match.items():
                self._captured[name].update(nodes)
                if name in _PARTS:
                    self._parts[match[name.partition(".")[0]][0], name] += nodes
        self.spots = list(self._walk(root))
        """All that may be mutated, each node before those inside it."""

    def has(self, node: Node, *captures: str) -> bool:
        return any(node in self._captured[capture] for capture in captures)

    def all(self, capture: str) -> set[Node]:
        return self._captured[capture]

    def parts(self, owner: Node | None, capture: str) -> list[Node]:
        found = self._parts.get((owner, capture), ()) if owner else ()
        return sorted(found, key=lambda node: node.start_byte)

    def core(self, node: Node) -> Node:
        """The node without its parentheses."""
        while self.has(node, "parentheses"):
            node = children(node)[1]
        return node

    def _walk(self, root: Node) -> Iterator[Spot]:
        waiting = [Spot(root, None, None, root.end_byte)]
        while waiting:
            yield (spot := waiting.pop())
            node, function, owner = spot.node, spot.function, spot.owner
            if self.has(node, "number"):
                continue
            if self.has(node, "function"):
                function = node
                owner = next((name.text for name in self.parts(node, "function.name")), owner)
            scope_end = node.end_byte if self.has(node, "scope") else spot.scope_end
            waiting += [
                Spot(child, function, owner, scope_end)
                for child in reversed(node.named_children)
                if not self.has(child, "ignored")
            ]


def children(node: Node) -> list[Node]:
    """All but the comments."""
    return [child for child in node.children if not child.is_extra]


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")
