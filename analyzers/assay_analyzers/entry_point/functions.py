"""A file's outermost functions, with their signatures and the names that they use."""

import math
from bisect import bisect_right
from dataclasses import dataclass, field

from tree_sitter import Node

from assay_analyzers.captures import Captures, Match
from assay_analyzers.entry_point.dialect import Dialect
from assay_languages.syntax import Grammar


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


class Functions(Captures):
    def __init__(self, grammar: Grammar, source: bytes) -> None:
        super().__init__(grammar, "entry_point", source)
        self._selves = Dialect.beside(grammar.queries).selves
        self.all = sorted(map(self._function, self.matches["function"]), key=lambda f: f.start)
        self._starts = [function.start for function in self.all]
        self._read_signatures()
        self._read_bodies()

    def argument_counts(self, name: str) -> set[int]:
        """How many arguments the calls of a name have."""
        unknown = {node.id for node in self.nodes("call.spread")}
        return {
            sum(not argument.is_extra for argument in arguments.named_children)
            for match in self.matches["call.name"]
            if self.text(match["call.name"][0]) == name
            and (arguments := match["call.arguments"][0]).id not in unknown
        }

    def _function(self, match: Match) -> Function:
        (node,), (name,) = match["function"], match["function.name"]
        owner = "".join(map(self.text, match.get("function.owner", ())))
        return Function(self.text(name), owner, node.start_byte, node.end_byte)

    def _read_signatures(self) -> None:
        # A capture belongs to the function whose name or parameter list its pattern also took.
        by_name = {m["function.name"][0].id: m["function"][0] for m in self.matches["function"]}
        for role in ("result", "static", "generics", "throws", "private", "aside"):
            for match in self.matches[role]:
                node = by_name.get(match["of"][0].id)
                if not (node and (function := self._around(node))):
                    continue
                function.private |= role == "private"
                function.aside |= role == "aside"
                function.words[role] = self._on_one_line(match[role])
        lists = {match["function.parameters"][0].id for match in self.matches["function"]}
        for match in sorted(self.matches["parameter"], key=lambda m: m["parameter"][0].start_byte):
            node = match["parameter"][0]
            if match["parameters"][0].id in lists and (function := self._around(node)):
                if function.owner and not function.parameters and self.text(node) in self._selves:
                    continue
                pieces = [*match.get("parameter.type", ()), *match.get("parameter.suffix", ())]
                spelling = self._on_one_line(pieces)
                function.parameters.append(
                    Parameter(spelling, "parameter.optional" in match, "parameter.rest" in match)
                )

    def _read_bodies(self) -> None:
        own = {*self._selves, *(function.owner for function in self.all)}
        members = {m["member"][0].id: m["member.owner"][0] for m in self.matches["member"]}
        local = {(self._around(node), self.text(node)) for node in self.nodes("local")}
        for node in self.nodes("use"):
            if function := self._around(node):
                name, owner = self.text(node), members.get(node.id)
                if self._is_among(owner, own) if owner else (function, name) not in local:
                    function.uses.add(name)
        for function in filter(None, map(self._around, self.nodes("return"))):
            function.returns = True

    def _is_among(self, node: Node, names: set[str]) -> bool:
        # The owner of each call in a chain is the whole chain before it, which is not read.
        return not node.child_count and self.text(node) in names

    def _around(self, node: Node) -> Function | None:
        index = bisect_right(self._starts, node.start_byte) - 1
        return self.all[index] if index >= 0 and node.start_byte < self.all[index].end else None

    def _on_one_line(self, nodes: list[Node]) -> str:
        return " ".join("".join(map(self.text, nodes)).split())
