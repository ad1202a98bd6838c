"""Where an answer mentions a name, and what kind of thing the name can mean there."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from assay_analyzers.readability.names import bindings
from assay_analyzers.readability.outline import Outline, Scope

# A later capture says more of a mention than an earlier one.
_KINDS = ("use", "member", "label")


class Mention(NamedTuple):
    name: str
    kind: str
    """One of _KINDS. A member of something that the file does not declare is a `label`."""
    place: int
    scope: Scope


def mentions_in(outline: Outline, among: set[str] | None = None) -> Iterator[Mention]:
    """Those that are not of a variable."""
    variables = defaultdict(set)
    for place, text, role in bindings(outline):
        if role != "field" and (among is None or text in among):
            variables[text].add(outline.scope_at(place))
    for function in outline.functions:  # As in `f = cache(f)`.
        variables[function.name] -= {function.parent}
    definitions, file = outline.captured("name"), outline.scope_at(len(outline.source))
    captures = outline.parsed.language.GRAMMAR.captures("requirements", outline.parsed.root)
    source, wanted = outline.source, {name.encode() for name in among or ()}
    found = {
        node.start_byte: (outline.text(node), kind)
        for kind in _KINDS
        for node in captures.get(kind, ())
        if among is None or source[node.start_byte : node.end_byte] in wanted
    }
    owners = {node.end_byte: node for node in captures.get("owner", ())}
    for place, (name, kind) in found.items():
        scope = outline.scope_at(place)
        if kind == "use":
            is_variable = not variables[name].isdisjoint((scope, *scope.functions, file))
            if is_variable or place in definitions:
                continue
        elif owner := owners.get(place - len(".")) or owners.get(place - len("::")):
            kind = kind if outline.text(owner) in _declared(outline) else "label"
        yield Mention(name, kind, place, scope)


@lru_cache(maxsize=1)
def _declared(outline: Outline) -> set[str]:
    constants = map(outline.text, outline.captured("constant").values())
    types = (scope.name for scope in outline.scopes)
    return {*constants, *types, *(text for _, text, _ in bindings(outline))}
