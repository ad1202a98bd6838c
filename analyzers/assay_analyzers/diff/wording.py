"""Puts one difference into words."""

from typing import NamedTuple

from assay_analyzers.diff.reading import BROKEN
from assay_analyzers.diff.tree import Node, Tree
from assay_proto.v1.result_pb2 import (
    EDIT_KIND_EXTRA,
    EDIT_KIND_MISSING,
    EDIT_KIND_MOVED,
    EDIT_KIND_RENAMED,
    Edit,
    EditKind,
)

QUOTED_CHARACTERS = 70


class Remark(NamedTuple):
    kind: EditKind.ValueType
    offset: int
    node: Node
    """In the answer. For something missing, what lacks it."""
    other: Node | None
    reordered: bool = False
    """The node's parts have moved, and not the node itself."""

    @property
    def subject(self) -> Node:
        return self.other if self.other and self.kind == EDIT_KIND_MISSING else self.node


def worded(remark: Remark, answer: Tree, reference: Tree) -> Edit:
    line_start = answer.source.rfind(b"\n", 0, remark.offset) + 1
    column = len(answer.source[line_start : remark.offset].decode(errors="replace")) + 1
    edit = Edit(kind=remark.kind, line=_line(answer, remark.offset), column=column)
    if remark.other:
        edit.reference_line = _line(reference, remark.other.start)
    what, detail = _describe(remark, answer, reference)
    edit.message = f"{what}, line {edit.line}: {detail}" if detail else f"{what}, line {edit.line}"
    return edit


def _describe(remark: Remark, answer: Tree, reference: Tree) -> tuple[str, str]:
    node, other = remark.node, remark.other
    ours = _quote(answer, node)
    if node.role == BROKEN and remark.kind == EDIT_KIND_EXTRA:
        return BROKEN, ours if node.end > node.start else f"expected `{node.label}`"
    if remark.kind == EDIT_KIND_EXTRA or other is None:
        return f"extra {_noun(answer, node)}", ours
    theirs = _quote(reference, other)
    if remark.kind == EDIT_KIND_MISSING:
        return f"missing {_noun(reference, other)}", theirs
    contrast = f"{ours} instead of {theirs}"
    if remark.kind == EDIT_KIND_RENAMED:
        return "renamed variable", contrast
    if remark.reordered:
        return f"changed order in {_around(answer, node)}", contrast
    if remark.kind == EDIT_KIND_MOVED:
        origin = _line(reference, other.start)
        return f"moved {_noun(answer, node)}", f"{ours}, from line {origin} of the reference"
    if node.title and not node.is_unit:
        return f"changed name of {_around(answer, node)}", contrast
    if node.is_unit and other.is_unit and node.role != other.role:
        return f"{node.role} in place of {other.role}", contrast
    if node.kind == other.kind and node.children and not node.is_unit and node.label != other.label:
        return f"changed operator in {_around(answer, node)}", contrast
    return f"changed {_noun(answer, node)}", contrast


def _noun(tree: Tree, node: Node) -> str:
    if node.is_unit or node is tree.root:
        return node.role
    return f"{node.role or 'code'} in {_around(tree, node)}"


def _around(tree: Tree, node: Node) -> str:
    return node.role if node.is_unit else tree.nodes[node.unit].role


def _line(tree: Tree, offset: int) -> int:
    return tree.source.count(b"\n", 0, offset) + 1


def _quote(tree: Tree, node: Node) -> str:
    """Short, on one line, and with nothing that a terminal would act on."""
    end = min(node.end, node.start + 8 * QUOTED_CHARACTERS)
    text = node.title or tree.source[node.start : end].decode(errors="ignore")
    if node.children:
        text = " ".join(text.split())
    if len(text) > QUOTED_CHARACTERS or (end < node.end and not node.title):
        text = text[: QUOTED_CHARACTERS - 3] + "..."
    return "`" + "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text) + "`"
