"""The parts of a file that repair reads or changes."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from tree_sitter import Node

from assay_analyzers.captures import Captures
from assay_languages.syntax import Grammar


@dataclass
class Import:
    node: Node
    path: Node
    names: set[str] = field(default_factory=set)
    """What it binds. Empty for a wildcard."""
    taken: set[str] = field(default_factory=set)
    """What it takes out of the module at `path`, if it does not bind the module itself."""


class Outline(Captures):
    def __init__(self, grammar: Grammar, source: bytes) -> None:
        super().__init__(grammar, "repair", source)

    @cached_property
    def package(self) -> str:
        return next(map(self.text, self.nodes("package.name")), "")

    @cached_property
    def imports(self) -> list[Import]:
        found: dict[int, Import] = {}
        for match in self.matches["import"]:
            (node,), (path,) = match["import"], match["import.path"]
            if not node.has_error:
                entry = found.setdefault(path.id, Import(node, path))
                for name in map(self.text, match.get("import.name", ())):
                    entry.names.add(name.rpartition("/")[2])
                entry.taken.update(map(self.text, match.get("import.taken", ())))
        return list(found.values())

    @cached_property
    def mentions(self) -> dict[str, list[Node]]:
        """Where each name stands, but for imports and the members of other things."""
        headers = sorted(n.byte_range for n in (*self.nodes("import"), *self.nodes("package")))
        members = {node.id for node in self.nodes("foreign")}
        mentions = defaultdict(list)
        for node in sorted(self.nodes("name"), key=lambda node: -node.start_byte):
            while headers and headers[-1][0] > node.start_byte:
                headers.pop()
            if node.id not in members and not (headers and node.start_byte < headers[-1][1]):
                mentions[self.text(node)].append(node)
        return dict(mentions)

    @cached_property
    def bound(self) -> set[str]:
        """Every name that is given a meaning, in any scope."""
        return self.names("bound").union(*(each.names for each in self.imports))

    @cached_property
    def qualified(self) -> dict[str, list[tuple[Node, Node]]]:
        """Each `qualifier.member`, by its qualifier."""
        pairs = defaultdict(list)
        for match in self.matches["qualifier"]:
            (qualifier,), (member,) = match["qualifier"], match["qualifier.member"]
            pairs[self.text(qualifier)].append((qualifier, member))
        return dict(pairs)

    def members_of(self, qualifier: str) -> set[str]:
        return {self.text(member) for _, member in self.qualified.get(qualifier, ())}
