"""Checks that a file is indented by one step throughout, whatever that step is.

Checkstyle is under the LGPL, and Java's formatters each impose a width of their own.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from assay_languages.java.language import GRAMMAR
from assay_languages.java.nodes import parts, within
from assay_proto.v1.result_pb2 import Finding

_BRACED = {
    *("block", "class_body", "constructor_body", "interface_body", "enum_body", "switch_block"),
    "annotation_type_body",
}
_BODY_FIELDS = {
    "if_statement": ("consequence", "alternative"),
    **dict.fromkeys(
        ("for_statement", "enhanced_for_statement", "while_statement", "do_statement"), ("body",)
    ),
}
_LEADING = re.compile(rb"(?m)^[ \t]*")
_MAX_FINDINGS = 100


class _Place(NamedTuple):
    node: Node
    owners: tuple[Node, ...]
    """It is measured from the line on which any of these starts."""
    steps: tuple[int, ...]
    """How much deeper than that line it may be."""


def misindented(code: str) -> list[Finding]:
    source = re.sub(r"\r\n?", "\n", code).encode(errors="replace")
    tree = GRAMMAR.parse_untrusted(source)
    if not tree:
        return [Finding(rule="indentation", line=1, column=1, message="too tangled to check")]
    indents: list[bytes] = _LEADING.findall(source)

    def indent(node: Node) -> bytes:
        return indents[node.start_point.row]

    places = [
        place
        for place in _places(tree.root_node)
        if place.node.start_point.column == len(indent(place.node))
    ]
    seen = Counter(
        indent(node).removeprefix(indent(owners[0]))
        for node, owners, steps in places
        if steps == (1,) and len(indent(node)) > len(indent(owners[0]))
    )
    step = max(seen, key=seen.__getitem__, default=b"    ")
    findings = []
    for node, owners, steps in sorted(places, key=lambda place: place.node.start_byte):
        sound = [base + step * n for base in [*map(indent, owners)] or [b""] for n in steps]
        if indent(node) not in sound:
            row, column = node.start_point
            message = f"indented by {_worded(indent(node))}, where {_worded(sound[0])} would fit"
            findings.append(
                Finding(rule="indentation", line=row + 1, column=column + 1, message=message)
            )
            if len(findings) == _MAX_FINDINGS:
                break
    return findings


def _places(root: Node) -> Iterator[_Place]:
    """Statements, members and closing braces. Continuation lines and comments are free."""
    yield from (_Place(each, (), (0,)) for each in parts(root))
    for node in within(root):
        children = parts(node)
        for body in children:
            if body.type in _BRACED and not body.has_error:
                yield from _places_in_braces(body, node)
        if node.type == "switch_block_statement_group":
            statements = (each for each in children if each.type not in ("switch_label", "block"))
            yield from (_Place(each, (node,), (1,)) for each in statements)
        for name in _BODY_FIELDS.get(node.type, ()):
            bare = node.child_by_field_name(name)
            if bare and bare.type != "block":
                is_chain = name == "alternative" and bare.type == "if_statement"
                yield _Place(bare, (node,), (1, 0) if is_chain else (1,))


def _places_in_braces(body: Node, owner: Node) -> Iterator[_Place]:
    # The brace may be on a line that continues the owner's first.
    owners = (body, owner)
    for member in parts(body):
        inner = parts(member) if member.type == "enum_body_declarations" else [member]
        # Oracle's guide puts `case` level with `switch`, and Google's one step in.
        steps = (1, 0) if body.type == "switch_block" else (1,)
        yield from (_Place(each, owners, steps) for each in inner)
    yield _Place(body.children[-1], owners, (0,))


def _worded(indent: bytes) -> str:
    counts = {"tab": indent.count(b"\t"), "space": indent.count(b" ")}
    words = [f"{n} {name}{'s' * (n > 1)}" for name, n in counts.items() if n]
    return " and ".join(words) or "nothing"
