"""Pairs the nodes of two trees in GumTree's three phases (Falleri et al., 2014).

Equal subtrees are paired first, then what contains them, then whatever is left under each pair.
The first two phases see only units, since an equal expression elsewhere is mostly chance.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise, product
from operator import attrgetter

from assay_analyzers.diff.sequences import align, longest_rising, unique_pairs
from assay_analyzers.diff.tree import Node, Tree

_DIGESTS = (attrgetter("digest"), attrgetter("shape"))
_ALIKE = 0.5
"""How much two nodes must share to be paired when their places differ."""
_LEAST_SHARE = 0.25
"""How much of two containers must be paired already for them to be considered."""
_SHORT_LIST = 40
_WRAPPER_NODES = 40
"""How far into a node to look for what it wraps."""
_MOST_COMPARISONS = 2_500


class Side:
    """One tree's half of a matching."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.partners: list[Node | None] = [None] * len(tree.nodes)
        self._features: dict[int, frozenset[int]] = {}

    def free(self, nodes: list[Node]) -> list[Node]:
        return [node for node in nodes if self.partners[node.index] is None]

    def features(self, node: Node) -> frozenset[int]:
        if (found := self._features.get(node.index)) is None:
            found = frozenset(self.tree.features[node.index : node.index + node.size])
            self._features[node.index] = found
        return found

    def loose_units(self, top: Node) -> list[Node]:
        """The unpaired units below a node, with nothing paired in between."""
        units, waiting = [], self.free(top.children)[::-1]
        while waiting:
            node = waiting.pop()
            if node.is_unit:
                units.append(node)
            waiting += self.free(node.children)[::-1]
        return units

    def wrapped(self, wrapper: Node, kind: str) -> list[Node]:
        first = wrapper.index + 1
        inside = self.tree.nodes[first : first + min(wrapper.size - 1, _WRAPPER_NODES)]
        return self.free([node for node in inside if node.kind == kind])


class Matching:
    def __init__(self, answer: Tree, reference: Tree) -> None:
        self.answer, self.reference = Side(answer), Side(reference)
        self._pair(answer.root, reference.root)
        if answer.root.shape == reference.root.shape:
            self._pair_whole(answer.root, reference.root)
        self._pair_equal_units()
        self._pair_containers()
        self._recovered: set[Node] = set()
        self._recover()
        # What is left may be the same statements, shared out among functions in another way.
        self._pair_strays(self.answer.free(answer.units), self.reference.free(reference.units))
        self._recover()

    def pairs(self) -> Iterator[tuple[Node, Node]]:
        for node, other in zip(self.answer.tree.nodes, self.answer.partners, strict=True):
            if other is not None:
                yield node, other

    def _recover(self) -> None:
        # Pre-order reaches the pairs that each step adds.
        for node, other in self.pairs():
            if node.children and node not in self._recovered:
                self._recovered.add(node)
                if self.answer.free(node.children) and self.reference.free(other.children):
                    self._pair_children(node, other)

    def _are_free(self, node: Node, other: Node) -> bool:
        return not (self.answer.partners[node.index] or self.reference.partners[other.index])

    def _pair(self, node: Node, other: Node) -> None:
        if not self._are_free(node, other):
            return
        if node.shape == other.shape and node.index:
            self._pair_whole(node, other)
        else:
            self.answer.partners[node.index], self.reference.partners[other.index] = other, node

    def _pair_whole(self, top: Node, other_top: Node) -> None:
        ours, theirs = self.answer.partners, self.reference.partners
        subtrees = self.answer.tree.subtree(top), self.reference.tree.subtree(other_top)
        for node, other in zip(*subtrees, strict=False):
            if ours[node.index] is None and theirs[other.index] is None:
                ours[node.index], theirs[other.index] = other, node

    def _pair_equal_units(self) -> None:
        ours, theirs = self.answer.tree.units, self.reference.tree.units
        equal = [pair for key in _DIGESTS for pair in unique_pairs(ours, theirs, key)]
        for node, other in sorted(equal, key=lambda pair: -pair[0].size):
            self._pair(node, other)

    def _pair_containers(self) -> None:
        ours, theirs = self.answer.tree.nodes, self.reference.tree.nodes
        named = [node for node in ours if node.title], [node for node in theirs if node.title]
        for node, other in unique_pairs(*named, lambda node: (node.kind, node.is_unit, node.title)):
            if node.is_unit:
                self._pair(node, other)
        # For each unit, how many of its nodes are paired into each unit of the reference.
        shared: defaultdict[int, Counter[int]] = defaultdict(Counter)
        for node in reversed(self.answer.tree.units):
            for index, count in shared[node.index].most_common(1):
                other = theirs[index]
                share = 2 * count / (node.size + other.size)
                if other.kind != node.kind or share < _LEAST_SHARE:
                    continue
                if share >= _ALIKE or self._likeness(node, other) >= _ALIKE:
                    self._pair(node, other)
            if partner := self.answer.partners[node.index]:
                shared[node.unit][partner.unit] += min(node.size, partner.size)

    def _pair_children(self, parent: Node, other_parent: Node) -> None:
        ours, theirs = parent.children, other_parent.children
        for key in _DIGESTS:
            for pair in unique_pairs(self.answer.free(ours), self.reference.free(theirs), key):
                # In a long list of values, an equal one elsewhere is mostly chance too.
                if pair[0].children or len(ours) <= _SHORT_LIST:
                    self._pair(*pair)
        self._pair_favourites(self.answer.free(ours), self.reference.free(theirs))
        for left, right in self._gaps(parent, other_parent):
            for node, other in align(left, right, self._gain):
                self._pair(*self._unwrapped(node, other))
        if loose := self.reference.loose_units(other_parent):
            self._pair_strays(self.answer.loose_units(parent), loose)

    def _pair_favourites(self, ours: list[Node], theirs: list[Node]) -> None:
        """Pairs named units that are more like each other than like any other, in any order."""
        ours = [node for node in ours if node.is_unit and node.title]
        theirs = [node for node in theirs if node.is_unit and node.title]
        if not 1 < len(ours) * len(theirs) <= _MOST_COMPARISONS:
            return
        table = [[self._likeness(node, other) for other in theirs] for node in ours]
        for node, row in zip(ours, table, strict=True):
            best = max(row)
            column = row.index(best)
            rivals = row.count(best) + sum(line[column] >= best for line in table) - 2
            if best >= _ALIKE and not rivals:
                self._pair(node, theirs[column])

    def _gaps(self, parent: Node, other_parent: Node) -> Iterator[tuple[list[Node], list[Node]]]:
        """The unpaired children that face each other between pairs that have kept their order."""
        ours, theirs = parent.children, other_parent.children
        places = {child.index: place for place, child in enumerate(theirs)}
        paired = [
            (place, places[other.index])
            for place, child in enumerate(ours)
            if (other := self.answer.partners[child.index]) and other.index in places
        ]
        steady = [paired[at] for at in longest_rising([place for _, place in paired])]
        for (i, j), (next_i, next_j) in pairwise([(-1, -1), *steady, (len(ours), len(theirs))]):
            if next_i > i + 1 and next_j > j + 1:
                left, right = ours[i + 1 : next_i], theirs[j + 1 : next_j]
                yield self.answer.free(left), self.reference.free(right)

    def _pair_strays(self, ours: list[Node], theirs: list[Node]) -> None:
        """Pairs units that have left their places, and may have changed as well."""
        waiting = defaultdict(list)
        for other in reversed(theirs):
            waiting[other.shape].append(other)
        for node in ours:
            if self.answer.partners[node.index] is None and waiting[node.shape]:
                self._pair(node, waiting[node.shape].pop())
        ours, theirs = self.answer.free(ours), self.reference.free(theirs)
        if len(ours) * len(theirs) > _MOST_COMPARISONS:
            candidates = list(align(ours, theirs, self._kinship))
        else:
            candidates = [pair for pair in product(ours, theirs) if self._kinship(*pair)]
        for pair in sorted(candidates, key=lambda pair: -self._kinship(*pair)):
            self._pair(*pair)

    def _kinship(self, node: Node, other: Node) -> float:
        """Their likeness, if it is enough for two units in different places."""
        # All imports look alike, and one elsewhere in the list is simply another.
        if node.role != other.role or node.role == "import":
            return 0
        likeness = self._likeness(node, other)
        return likeness if likeness >= _ALIKE else 0

    def _likeness(self, node: Node, other: Node) -> float:
        ours, theirs = self.answer.features(node), self.reference.features(other)
        return 2 * len(ours & theirs) / (len(ours) + len(theirs))

    def _gain(self, node: Node, other: Node) -> float:
        """Roughly how many nodes pairing these two would pair."""
        if node.shape == other.shape:
            return node.size + 1 + (node.digest == other.digest)
        shared = self._likeness(node, other) * min(node.size, other.size)
        if node.kind == other.kind:
            return shared + 0.5
        if not node.children and not other.children:
            return 0.25
        # An import is never a changed function, but a function may sit in an extra class.
        unrelated = node.is_unit and other.is_unit and "import" in (node.role, other.role)
        return 0 if unrelated else shared / 2

    def _unwrapped(self, node: Node, other: Node) -> tuple[Node, Node]:
        """The pair itself, unless one of them merely wraps something more like the other."""
        best = node, other
        are_bodies = node.kind == other.kind and any(child.is_unit for child in node.children)
        if node.shape == other.shape or (are_bodies and not node.is_unit):
            return best
        most = max(self._likeness(node, other), _ALIKE) if node.kind == other.kind else _ALIKE
        for pair in (
            *((inner, other) for inner in self.answer.wrapped(node, other.kind)),
            *((node, inner) for inner in self.reference.wrapped(other, node.kind)),
        ):
            if (likeness := self._likeness(*pair)) > most:
                best, most = pair, likeness
        return best
