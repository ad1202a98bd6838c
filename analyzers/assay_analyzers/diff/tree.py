"""A syntax tree from which all layout has gone."""

from dataclasses import dataclass, field

Variable = tuple[int, str]
"""A local variable: where its function starts, and its name."""


@dataclass(slots=True, eq=False)
class Node:
    kind: str
    label: str
    """A leaf's text, or another node's keywords and operators."""
    form: str
    """All of its own tokens, and where its children stand among them."""
    start: int
    end: int
    children: list["Node"] = field(default_factory=list)
    role: str = ""
    """What a reviewer would call it."""
    is_unit: bool = False
    """A statement or a declaration: the level at which a review speaks."""
    title: str = ""
    variable: Variable | None = None

    # Set by the tree.
    index: int = 0
    parent: int = -1
    unit: int = 0
    """The nearest unit around it, or else the root."""
    size: int = 1
    digest: int = 0
    shape: int = 0
    """A digest that is blind to the names of locals."""


class Tree:
    """Nodes in pre-order, so that a subtree is a slice. Comparing never changes them."""

    def __init__(self, root: Node, source: bytes) -> None:
        self.root = root
        self.source = source
        self.nodes: list[Node] = []
        waiting = [root]
        while waiting:
            node = waiting.pop()
            node.index = len(self.nodes)
            self.nodes.append(node)
            unit = node.index if node.is_unit else node.unit
            for child in reversed(node.children):
                child.parent, child.unit = node.index, unit
                waiting.append(child)
        for node in reversed(self.nodes):
            if children := node.children:
                last = children[-1]
                node.size = last.index + last.size - node.index
                node.digest = hash((node.kind, node.form, *[child.digest for child in children]))
                node.shape = hash((node.kind, node.form, *[child.shape for child in children]))
            else:
                node.digest = hash((node.kind, node.form))
                node.shape = hash(node.kind) if node.variable else node.digest
        self.units = [node for node in self.nodes if node.is_unit]
        self.features = [hash((node.kind, node.label)) for node in self.nodes]

    def subtree(self, node: Node) -> list[Node]:
        return self.nodes[node.index : node.index + node.size]

    def equals(self, other: "Tree") -> bool:
        return self.root.digest == other.root.digest and self._spelled() == other._spelled()

    def _spelled(self) -> list[tuple[str, str, int]]:
        return [(node.kind, node.form, node.size) for node in self.nodes]
