"""A tree-sitter grammar with the queries that tell analyses what its nodes mean."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from tree_sitter import Language, Node, Parser, Query, QueryCursor, Tree


class Grammar:
    def __init__(self, load: Callable[[], object], queries: Path) -> None:
        self.queries = queries
        self._load = load
        self._compiled: dict[str, Query] = {}

    @cached_property
    def _language(self) -> Language:
        return Language(self._load())

    def parse(self, source: bytes) -> Tree:
        return Parser(self._language).parse(source)

    def query(self, name: str) -> Query:
        """The compiled `queries/NAME.scm`."""
        if name not in self._compiled:
            text = (self.queries / f"{name}.scm").read_text(encoding="utf-8")
            self._compiled[name] = Query(self._language, text)
        return self._compiled[name]

    def captures(self, name: str, root: Node) -> dict[str, list[Node]]:
        return QueryCursor(self.query(name)).captures(root)

    def matches(self, name: str, root: Node) -> list[dict[str, list[Node]]]:
        return [captures for _, captures in QueryCursor(self.query(name)).matches(root)]
