"""Small questions about Java's syntax trees."""

from collections.abc import Iterator

from tree_sitter import Node

_TYPES = ("class_declaration", "interface_declaration", "enum_declaration", "record_declaration")


def text(node: Node) -> bytes:
    return node.text or b""


def child(node: Node, field: str) -> Node:
    """A field that the grammar requires. Where a syntax error left it out, the node itself."""
    return node.child_by_field_name(field) or node


def parts(node: Node) -> list[Node]:
    return [each for each in node.named_children if not each.is_extra]


def within(root: Node, skip: str = "") -> Iterator[Node]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        yield node
        if node.type != skip:
            waiting += node.named_children


def top_level_types(root: Node) -> dict[bytes, Node]:
    return {text(child(node, "name")): node for node in root.children if node.type in _TYPES}


def public_keyword(declaration: Node) -> Node | None:
    modifiers = (m for each in declaration.children[:1] for m in each.children)
    return next((each for each in modifiers if each.type == "public"), None)


def is_main(member: Node) -> bool:
    if member.type != "method_declaration" or text(child(member, "name")) != b"main":
        return False
    parameters = parts(child(member, "parameters"))
    return len(parameters) == 1 and b"String" in text(parameters[0])
