"""A tree-sitter grammar with the queries that tell analyses what its nodes mean."""

import time
from collections.abc import Callable
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from threading import Lock

from cachetools import LRUCache, cached
from tree_sitter import Language, Node, Parser, Query, QueryCursor, Tree

_CHUNK = 1024
_MOST_CHUNKS = 30_000
_MOST_CPU_SECONDS = 3
_MOST_ANGLES = 3_000
_REHEARSALS_KEPT = 1024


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

    def parse_untrusted(self, source: bytes) -> Tree | None:
        """None for text on which the parser's time or memory would be quadratic."""
        # `a<a<a<...` can be types or comparisons. 16 kB of it take 1 GB, in one step at the end.
        if source.count(b"<") > _MOST_ANGLES:
            return None
        if len(source) > 4 * _CHUNK and not self._ends_in_time(source):
            return None
        return self.parse(source)

    # Every measure asks this of the same answer.
    @cached(LRUCache(_REHEARSALS_KEPT), lambda self, text: (self, sha256(text).digest()), Lock())
    def _ends_in_time(self, source: bytes) -> bool:
        """A rehearsal, since a tree that was read in chunks is slow to give its text."""
        chunks, deadline = 0, time.thread_time() + _MOST_CPU_SECONDS

        def read(offset: int, _: object) -> bytes:
            # Each of many unclosed comments has the lexer read the rest of the text again.
            nonlocal chunks
            chunks = chunks + 1 if time.thread_time() < deadline else _MOST_CHUNKS
            return source[offset : offset + _CHUNK] if chunks < _MOST_CHUNKS else b""

        Parser(self._language).parse(read)
        return chunks < _MOST_CHUNKS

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
