"""Words a comparison as a reviewer would: by tests, assertions, imports, statements and values."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, zip_longest

from assay_analyzers.diff.comparison import Comparison
from assay_analyzers.diff.matching import Side
from assay_analyzers.diff.reading import BROKEN
from assay_analyzers.diff.tree import Node
from assay_analyzers.diff.wording import QUOTED_CHARACTERS, Remark, worded
from assay_proto.v1.result_pb2 import (
    EDIT_KIND_CHANGED,
    EDIT_KIND_EXTRA,
    EDIT_KIND_MISSING,
    EDIT_KIND_MOVED,
    EDIT_KIND_RENAMED,
    Edit,
)

MAX_EDITS = 100
_MOST_DETAILS = 2
"""With more differences than this, a short statement is reported once, as changed."""
_SHORT_BYTES = 200


def review(comparison: Comparison) -> list[Edit]:
    remarks = sorted(_Reviewer(comparison).remarks(), key=lambda remark: remark.offset)
    answer, reference = comparison.answer.tree, comparison.reference.tree
    edits = [worded(remark, answer, reference) for remark in remarks[:MAX_EDITS]]
    if len(remarks) > MAX_EDITS:
        last = edits[-1]
        last.message = f"{len(remarks) - MAX_EDITS + 1:,} more differences, from line {last.line}"
    return edits


class _Reviewer:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self._answer, self._reference = comparison.answer, comparison.reference
        self._ours = _Survivors(comparison.answer)
        self._theirs = _Survivors(comparison.reference)

    def remarks(self) -> list[Remark]:
        comparison = self._comparison
        found = [
            *self._unpaired(),
            *(Remark(EDIT_KIND_CHANGED, a.start, a, b) for a, b in comparison.changed),
            *(self._move(*pair) for pair in comparison.moved),
        ]
        errors = dict.fromkeys(self._syntax_errors())
        found = [remark for remark in found if remark.subject not in errors]
        remarks = [Remark(EDIT_KIND_EXTRA, node.start, node, None) for node in errors]
        remarks += self._summarised(found)
        remarks += [Remark(EDIT_KIND_RENAMED, a.start, a, b) for a, b in comparison.renamed]
        roots = self._answer.tree.root, self._reference.tree.root
        return remarks or [Remark(EDIT_KIND_CHANGED, 0, *roots)]

    def _syntax_errors(self) -> Iterator[Node]:
        """Those that the reference does not share, however deep in something else they lie."""
        nodes = self._answer.tree.nodes
        for node, other in zip(nodes, self._answer.partners, strict=True):
            is_outermost = node.role == BROKEN != nodes[node.parent].role
            if is_outermost and not (other and other.shape == node.shape):
                yield node

    def _move(self, node: Node, other: Node) -> Remark:
        parent = self._answer.tree.nodes[node.parent]
        other_parent = self._reference.tree.nodes[other.parent]
        if node.is_unit or parent.title or self._answer.partners[parent.index] is not other_parent:
            return Remark(EDIT_KIND_MOVED, node.start, node, other)
        # Swapped operands, arms or arguments read best in the whole that they are parts of.
        if parent.end - parent.start > _SHORT_BYTES:
            return Remark(EDIT_KIND_MOVED, node.start, node, other)
        return Remark(EDIT_KIND_MOVED, parent.start, parent, other_parent, reordered=True)

    def _unpaired(self) -> Iterator[Remark]:
        for node, other in zip(self._answer.tree.nodes, self._answer.partners, strict=True):
            if other and node.shape != other.shape:
                yield from self._unpaired_children(node, other)

    def _unpaired_children(self, parent: Node, other_parent: Node) -> Iterator[Remark]:
        # Unpaired children, by the node of the answer that they follow.
        extra, missing = defaultdict(list), defaultdict(list)
        after = parent
        for child in parent.children:
            if self._answer.partners[child.index]:
                after = child
            else:
                extra[after].append(child)
        after = parent
        for child in other_parent.children:
            if (partner := self._reference.partners[child.index]) is None:
                missing[after].append(child)
            elif partner.parent == parent.index:
                after = partner
        following = dict(zip([parent, *parent.children], parent.children, strict=False))
        for after in extra | missing:
            end = parent.start if after is parent else after.end
            offset = following[after].start if after in following else end
            for node, other in zip_longest(extra[after], missing[after]):
                if node and other and _could_replace(node, other):
                    yield Remark(EDIT_KIND_CHANGED, node.start, node, other)
                    continue
                if node:
                    yield from self._extra(node)
                if other:
                    yield from self._missing(other, offset, parent)

    def _extra(self, top: Node) -> Iterator[Remark]:
        if inner := self._ours.wrapped_part(top):
            yield Remark(EDIT_KIND_CHANGED, top.start, top, self._answer.partners[inner.index])
        else:
            for node in self._ours.worth_naming(top):
                yield Remark(EDIT_KIND_EXTRA, node.start, node, None)

    def _missing(self, top: Node, offset: int, parent: Node) -> Iterator[Remark]:
        inner = self._theirs.wrapped_part(top)
        if inner and (node := self._reference.partners[inner.index]):
            yield Remark(EDIT_KIND_CHANGED, node.start, node, top)
        else:
            for other in self._theirs.worth_naming(top):
                yield Remark(EDIT_KIND_MISSING, offset, parent, other)

    def _summarised(self, remarks: list[Remark]) -> Iterator[Remark]:
        """Gives one remark for a short statement that has many, or that is now of another sort."""
        nodes = self._answer.tree.nodes
        details = defaultdict(list)
        for remark in dict.fromkeys(remarks):
            node = remark.node
            if remark.subject.is_unit and remark.kind != EDIT_KIND_CHANGED and not remark.reordered:
                yield remark
            else:
                details[node if node.is_unit else nodes[node.unit]].append(remark)
        for unit, found in details.items():
            other = self._answer.partners[unit.index]
            found = _outermost(found)
            whole = unit.role == "import" or any(
                remark.node is unit and remark.kind == EDIT_KIND_CHANGED for remark in found
            )
            if other and unit.is_unit and not unit.title and unit.end - unit.start <= _SHORT_BYTES:
                if whole or len(found) > _MOST_DETAILS or unit.role != other.role:
                    found = [Remark(EDIT_KIND_CHANGED, unit.start, unit, other)]
            elif not other:
                continue  # It is reported as extra.
            yield from found


class _Survivors:
    """Knows which unpaired nodes of a tree hold paired ones."""

    def __init__(self, side: Side) -> None:
        self._side = side
        self._before = [0, *accumulate(partner is not None for partner in side.partners)]

    def wrapped_part(self, wrapper: Node) -> Node | None:
        """The paired expression that an unpaired one wraps."""
        if wrapper.is_unit or not self._holds_any(wrapper):
            return None
        nodes, partners = self._side.tree.nodes, self._side.partners
        first = nodes[next(at for at in range(wrapper.index, len(nodes)) if partners[at])]
        return first if first.unit == wrapper.unit and not first.is_unit else None

    def worth_naming(self, top: Node) -> Iterator[Node]:
        """An unpaired node and, if it only wraps what is paired, the unpaired units beside that."""
        waiting = [top]
        while waiting:
            node = waiting.pop()
            if node is top or (node.is_unit and node.role != "clause"):
                yield node
            if self._holds_any(node):
                waiting += self._side.free(node.children)

    def _holds_any(self, node: Node) -> bool:
        return self._before[node.index + node.size] > self._before[node.index]


def _outermost(remarks: list[Remark]) -> list[Remark]:
    """Leaves out remarks on the parts of a short expression that is quoted whole."""
    kept, covered = [], 0
    for remark in sorted(remarks, key=lambda r: (r.node.index, r.kind != EDIT_KIND_CHANGED)):
        node = remark.node
        if node.index >= covered:
            kept.append(remark)
            if remark.kind == EDIT_KIND_CHANGED and node.end - node.start <= QUOTED_CHARACTERS:
                covered = node.index + node.size
    return kept


def _could_replace(node: Node, other: Node) -> bool:
    return not node.is_unit and not other.is_unit and node.role != "modifier" != other.role
