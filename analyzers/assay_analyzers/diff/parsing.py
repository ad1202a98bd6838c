"""Parses untrusted code, within limits that keep the work near-linear."""

from tree_sitter import Node

from assay_languages.syntax import Grammar

MAX_NODES = 150_000
MAX_DEPTH = 500
MAX_STRAY_TOKENS = 5_000


class TooComplexError(Exception):
    """Says which limit the code is past."""


def parse(grammar: Grammar, source: bytes) -> Node:
    tree = grammar.parse_untrusted(source)
    if tree is None:
        raise TooComplexError("text that would take too long to parse")
    root = tree.root_node
    if root.descendant_count > MAX_NODES:
        raise TooComplexError(f"more than {MAX_NODES:,} syntax nodes")
    # Queries are quadratic in a tree's depth, and in the width of what did not parse.
    level, stray = [root], 0
    for _ in range(MAX_DEPTH):
        stray += sum(node.child_count for node in level if node.is_error)
        if stray > MAX_STRAY_TOKENS:
            raise TooComplexError(f"more than {MAX_STRAY_TOKENS:,} tokens that do not parse")
        if root.descendant_count < MAX_DEPTH or not level:
            return root
        level = [child for node in level for child in node.children if child.child_count]
    raise TooComplexError(f"more than {MAX_DEPTH} levels of nesting")
