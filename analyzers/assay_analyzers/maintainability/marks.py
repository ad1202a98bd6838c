"""The nodes that a language's `maintainability.scm` captures, with their roles."""

import time
from typing import NamedTuple

from tree_sitter import Node, QueryCursor

from assay_analyzers.captures import Match
from assay_analyzers.parsed import Parsed

_DEEPEST = 500
_MOST_NODES = 150_000
_MOST_CPU_SECONDS = 3
_IMPLIABLE = ("line", "operation", "structure", "nest")


class Mark(NamedTuple):
    node: Node
    roles: dict[str, Match]
    """Each with the match that gave it, which holds its parts, such as `function.name`."""


def marks_in(parsed: Parsed) -> list[Mark] | None:
    """In the text's order, and outer before inner. None for a tree that is too costly to read."""
    if not parsed.fits(_MOST_NODES, _DEEPEST):
        return None
    deadline = time.thread_time() + _MOST_CPU_SECONDS

    def is_late(_: int = 0) -> bool:
        return time.thread_time() > deadline

    cursor = QueryCursor(parsed.language.GRAMMAR.query("maintainability"))
    matches = cursor.matches(parsed.root, progress_callback=is_late)
    if is_late():
        return None
    roles_of: dict[Node, dict[str, Match]] = {}
    for _, match in matches:
        for role, nodes in match.items():
            if "." not in role:
                for node in nodes:
                    roles_of.setdefault(node, {})[role] = match
    for roles in roles_of.values():
        if "implied" in roles:
            for role in _IMPLIABLE:
                roles.pop(role, None)
    nodes = sorted(roles_of, key=lambda node: (node.start_byte, -node.descendant_count))
    return [Mark(node, roles_of[node]) for node in nodes]


def text_of(node: Node) -> str:
    return (node.text or b"").decode()


def parts_of(node: Node) -> list[Node]:
    """Its named children, without comments."""
    return [child for child in node.named_children if not child.is_extra]
