"""A query's matches in hostile text, by capture name."""

import time
from collections import defaultdict

from tree_sitter import Node, QueryCursor

from assay_languages.syntax import Grammar

# Queries are quadratic on very deep trees, and on some wide nodes.
_DEEPEST = 150
_MOST_NODES = 150_000
_MOST_CPU_SECONDS = 3

Match = dict[str, list[Node]]


class Captures:
    """Empty for text that is too costly to read."""

    def __init__(self, grammar: Grammar, query: str, source: bytes) -> None:
        self.source = source
        self.matches: defaultdict[str, list[Match]] = defaultdict(list)
        self.was_read = self.well_formed = False
        tree = grammar.parse_untrusted(source)
        if not tree or tree.root_node.descendant_count > _MOST_NODES:
            return
        cursor = QueryCursor(grammar.query(query))
        cursor.set_max_start_depth(_DEEPEST)
        deadline = time.thread_time() + _MOST_CPU_SECONDS

        def is_late(_: int = 0) -> bool:
            return time.thread_time() > deadline

        matches = cursor.matches(tree.root_node, progress_callback=is_late)
        if not is_late():
            self.was_read, self.well_formed = True, not tree.root_node.has_error
            for _, match in matches:
                for capture in match:
                    self.matches[capture].append(match)

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def nodes(self, capture: str) -> list[Node]:
        return [match[capture][0] for match in self.matches[capture]]

    def names(self, capture: str) -> set[str]:
        return set(map(self.text, self.nodes(capture)))
