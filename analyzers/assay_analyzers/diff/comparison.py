"""What a matching says has changed, and what that costs."""

import math
from collections import Counter, defaultdict

from assay_analyzers.diff.matching import Matching, Side
from assay_analyzers.diff.sequences import longest_rising
from assay_analyzers.diff.tree import Node, Tree, Variable

# An extra or a missing node costs 1.
_CHANGE = 1.0
_RENAME = 0.25
_MOVE_OF_UNIT = 0.5
_MOVE_OF_PART = 2.0
_NEARLY_ONE = math.nextafter(1, 0)

Pair = tuple[Node, Node]


class Comparison:
    """Of two trees that are not equal."""

    def __init__(self, answer: Tree, reference: Tree) -> None:
        matching = Matching(answer, reference)
        self.answer, self.reference = matching.answer, matching.reference
        pairs = list(matching.pairs())[1:]
        bound = _bound_variables(pairs)
        self.changed: list[Pair] = []
        renamed: dict[Variable, Pair] = {}
        for node, other in pairs:
            if node.kind == other.kind and node.form == other.form:
                continue
            if node.variable and other.variable and bound.get(node.variable) == other.variable:
                renamed.setdefault(node.variable, (node, other))
            elif _differs(node, other):
                self.changed.append((node, other))
        self.renamed = list(renamed.values())
        self.moved = self._moves(pairs)

        total = len(answer.nodes) + len(reference.nodes) - 2
        cost = total - 2 * len(pairs) + _CHANGE * len(self.changed) + _RENAME * len(self.renamed)
        cost += sum(_MOVE_OF_UNIT if node.is_unit else _MOVE_OF_PART for node, _ in self.moved)
        self.similarity = min(max(1 - cost / total, 0.0), _NEARLY_ONE)

    def _moves(self, pairs: list[Pair]) -> list[Pair]:
        """Pairs that have another parent or order. Being wrapped or unwrapped is no move."""
        ours, theirs = _paired_ancestors(self.answer), _paired_ancestors(self.reference)
        moved = []
        families = defaultdict(list)
        for node, other in pairs:
            ancestor = ours[node.index]
            if self.answer.partners[ancestor] is self.reference.tree.nodes[theirs[other.index]]:
                families[ancestor].append((node, other))
            else:
                moved.append((node, other))
        for family in families.values():
            order = [other.index for _, other in family]
            if order != sorted(order):
                steady = set(longest_rising(order))
                moved += [pair for at, pair in enumerate(family) if at not in steady]
        return moved


def _differs(node: Node, other: Node) -> bool:
    """Whether their own tokens differ, other than through having more or fewer children."""
    same_count = len(node.children) == len(other.children)
    return node.kind != other.kind or node.label != other.label or same_count


def _bound_variables(pairs: list[Pair]) -> dict[Variable, Variable]:
    """Which local of the reference each of the answer's stands for, one to one."""
    votes = Counter((a.variable, b.variable) for a, b in pairs if a.variable and b.variable)
    bound: dict[Variable, Variable] = {}
    taken = set()
    # A name that is kept somewhere has not been renamed.
    for ours, theirs in sorted(votes, key=lambda pair: (pair[0][1] != pair[1][1], -votes[pair])):
        if ours not in bound and theirs not in taken:
            bound[ours] = theirs
            taken.add(theirs)
    return bound


def _paired_ancestors(side: Side) -> list[int]:
    nearest = [0]
    for node in side.tree.nodes[1:]:
        nearest.append(node.parent if side.partners[node.parent] else nearest[node.parent])
    return nearest
