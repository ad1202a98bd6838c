"""The nodes that a language's `maintainability.scm` captures, with their roles."""

from collections import defaultdict

from tree_sitter import Node

from assay_analyzers.captures import MOST_NODES, Match, bounded_matches
from assay_analyzers.parsed import Parsed

_DEEPEST = 500
_IMPLIABLE = ("line", "operation", "structure", "nest")


Roles = dict[str, Match]
"""Each with the match that gave it, which holds its parts, such as `function.name`."""
Mark = tuple[Node, Roles]


def marks_in(parsed: Parsed) -> list[Mark] | None:
    """In the text's order, and outer before inner. None for a tree that is too costly to read."""
    if not parsed.fits(MOST_NODES, _DEEPEST):
        return None
    query = parsed.language.GRAMMAR.query("maintainability")
    if (matches := bounded_matches(query, parsed.root, _DEEPEST)) is None:
        return None
    roles_of: defaultdict[Node, Roles] = defaultdict(dict)
    for match in matches:
        for role, nodes in match.items():
            if "." not in role:
                for node in nodes:
                    roles_of[node][role] = match
    for roles in roles_of.values():
        if "implied" in roles:
            for role in _IMPLIABLE:
                roles.pop(role, None)
    return sorted(
        roles_of.items(), key=lambda mark: (mark[0].start_byte, -mark[0].descendant_count)
    )


def text_of(node: Node) -> str:
    return (node.text or b"").decode()


def parts_of(node: Node) -> list[Node]:
    """Its named children, without comments."""
    return [child for child in node.named_children if not child.is_extra]
