"""A query's matches in hostile text, by capture name."""

import time
from collections import defaultdict

from tree_sitter import Node, Query, QueryCursor

from assay_languages.syntax import Grammar

# Queries are quadratic on very deep trees, and on some wide nodes.
DEEPEST = 150
MOST_NODES = 150_000
_MOST_CPU_SECONDS = 3

Match = dict[str, list[Node]]


def bounded_matches(query: Query, root: Node, deepest: int = DEEPEST) -> list[Match] | None:
    """None for a tree that is too costly to search. Matches that start deeper are not seen."""
    if root.descendant_count > MOST_NODES:
        return None
    cursor = QueryCursor(query)
    cursor.set_max_start_depth(deepest)
    deadline = time.thread_time() + _MOST_CPU_SECONDS

    def is_late(_: int = 0) -> bool:
        return time.thread_time() > deadline

    matches = cursor.matches(root, progress_callback=is_late)
    return None if is_late() else [match for _, match in matches]


class Captures:
    """Empty for text that is too costly to read."""

    def __init__(self, grammar: Grammar, query: str, source: bytes) -> None:
        self.source = source
        self.matches: defaultdict[str, list[Match]] = defaultdict(list)
        self.was_read = self.well_formed = False
        tree = grammar.parse_untrusted(source)
        matches = tree and bounded_matches(grammar.query(query), tree.root_node)
        if tree and matches is not None:
            self.was_read, self.well_formed = True, not tree.root_node.has_error
            for match in matches:
                for capture in match:
                    self.matches[capture].append(match)

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def nodes(self, capture: str) -> list[Node]:
        return [match[capture][0] for match in self.matches[capture]]

    def names(self, capture: str) -> set[str]:
        return set(map(self.text, self.nodes(capture)))
