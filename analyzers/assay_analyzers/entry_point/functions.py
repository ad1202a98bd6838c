"""A file's outermost functions, with their signatures and the names that they use."""

import math
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field

from tree_sitter import Node

from assay_analyzers.entry_point.dialect import Dialect
from assay_languages.syntax import Grammar

Match = dict[str, list[Node]]


@dataclass(frozen=True)
class Parameter:
    type: str
    optional: bool
    rest: bool


@dataclass(eq=False)
class Function:
    name: str
    owner: str
    """Its class, if it is a method."""
    start: int
    end: int
    parameters: list[Parameter] = field(default_factory=list)
    words: dict[str, str] = field(default_factory=dict)
    """The text of its `result`, `static`, `generics` and `throws`, where it has them."""
    uses: set[str] = field(default_factory=set)
    returns: bool = False
    private: bool = False
    aside: bool = False
    """It is a main, a test or a demonstration."""

    @property
    def types(self) -> list[str]:
        """The result's, then each parameter's. One that is not written is empty."""
        return [self.words.get("result", ""), *(each.type for each in self.parameters)]

    def accepts(self, count: int) -> bool:
        least = sum(not (each.optional or each.rest) for each in self.parameters)
        most = math.inf if any(each.rest for each in self.parameters) else len(self.parameters)
        return least <= count <= most


class Functions:
    """Empty for text that is too costly to parse."""

    def __init__(self, grammar: Grammar, source: bytes) -> None:
        tree = grammar.parse_untrusted(source)
        self.well_formed = tree is not None and not tree.root_node.has_error
        self._source = source
        self._selves = Dialect.beside(grammar.queries).selves
        self._matches: defaultdict[str, list[Match]] = defaultdict(list)
        for match in grammar.matches("entry_point", tree.root_node) if tree else ():
            for capture in match:
                self._matches[capture].append(match)
        self.all = sorted(map(self._function, self._matches["function"]), key=lambda f: f.start)
        self._starts = [function.start for function in self.all]
        self._read_signatures()
        self._read_bodies()

    def aliases(self) -> set[str]:
        """Names that are given a function by assignment."""
        return {self._text(node) for node in self._nodes("alias")}

    def argument_counts(self, name: str) -> set[int]:
        """How many arguments the calls of a name have."""
        unknown = {node.id for node in self._nodes("call.spread")}
        return {
            sum(not argument.is_extra for argument in arguments.named_children)
            for match in self._matches["call.name"]
            if self._text(match["call.name"][0]) == name
            and (arguments := match["call.arguments"][0]).id not in unknown
        }

    def _function(self, match: Match) -> Function:
        (node,), (name,) = match["function"], match["function.name"]
        owner = "".join(map(self._text, match.get("function.owner", ())))
        return Function(self._text(name), owner, node.start_byte, node.end_byte)

    def _read_signatures(self) -> None:
        # A capture belongs to the function whose name or parameter list its pattern also took.
        by_name = {m["function.name"][0].id: m["function"][0] for m in self._matches["function"]}
        for role in ("result", "static", "generics", "throws", "private", "aside"):
            for match in self._matches[role]:
                node = by_name.get(match["of"][0].id)
                if not (node and (function := self._around(node))):
                    continue
                function.private |= role == "private"
                function.aside |= role == "aside"
                function.words[role] = self._text(match[role][0])
        lists = {match["function.parameters"][0].id for match in self._matches["function"]}
        for match in sorted(self._matches["parameter"], key=lambda m: m["parameter"][0].start_byte):
            node = match["parameter"][0]
            if match["parameters"][0].id in lists and (function := self._around(node)):
                if function.owner and not function.parameters and self._text(node) in self._selves:
                    continue
                spelling = "".join(map(self._text, match.get("parameter.type", ())))
                spelling += "".join(map(self._text, match.get("parameter.suffix", ())))
                function.parameters.append(
                    Parameter(spelling, "parameter.optional" in match, "parameter.rest" in match)
                )

    def _read_bodies(self) -> None:
        own = {*self._selves, *(function.owner for function in self.all)}
        members = {m["member"][0].id: m["member.owner"][0] for m in self._matches["member"]}
        local = {(self._around(node), self._text(node)) for node in self._nodes("local")}
        for node in self._nodes("use"):
            if function := self._around(node):
                name, owner = self._text(node), members.get(node.id)
                if self._is_among(owner, own) if owner else (function, name) not in local:
                    function.uses.add(name)
        for function in filter(None, map(self._around, self._nodes("return"))):
            function.returns = True

    def _is_among(self, node: Node, names: set[str]) -> bool:
        # The owner of each call in a chain is the whole chain before it, which is not read.
        return not node.child_count and self._text(node) in names

    def _around(self, node: Node) -> Function | None:
        index = bisect_right(self._starts, node.start_byte) - 1
        return self.all[index] if index >= 0 and node.start_byte < self.all[index].end else None

    def _nodes(self, capture: str) -> list[Node]:
        return [match[capture][0] for match in self._matches[capture]]

    def _text(self, node: Node) -> str:
        text = self._source[node.start_byte : node.end_byte].decode(errors="replace")
        return " ".join(text.split())
