"""The names that an answer chose, and how each is spelled."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from assay_analyzers.readability.outline import Outline, Scope
from assay_proto.v1.task_pb2 import NAMING_STYLE_CAMEL, NAMING_STYLE_SNAKE, NamingStyle

STYLE_NAMES = {NAMING_STYLE_SNAKE: "snake_case", NAMING_STYLE_CAMEL: "camelCase"}
# A later capture says more of a name than an earlier one.
VARIABLE_ROLES = ("variable", "argument", "field", "brief")

# Common words of which no pair is itself a word.
_RUN_TOGETHER = re.compile(
    "(max|min|total|first|last|next|prev|current|left|right|start|end|get|is|has|new|old|raw)"
    "(value|val|sum|count|index|idx|length|len|size|score|number|num|node|item|valid|empty)s?"
)


class Name(NamedTuple):
    text: str
    place: int
    role: str
    """`function`, `method`, or one of VARIABLE_ROLES."""
    scope: Scope
    words: str
    """The text without what marks it as private or exported."""

    def is_in(self, style: NamingStyle.ValueType) -> bool:
        words = self.words
        if "$" in words or _RUN_TOGETHER.fullmatch(words):
            return False
        if style == NAMING_STYLE_CAMEL:
            return "_" not in words and not words[:1].isupper()
        return words == words.lower() and "__" not in words and not words.endswith("_")


def function_names(outline: Outline) -> list[Name]:
    forced = outline.captured("forced")
    found = [
        (function.place, function.name, "method" if function.is_method else "function")
        for function in outline.functions
        if function.place not in forced
    ]
    found += [(at, outline.text(n), "method") for at, n in outline.captured("signature").items()]
    return list(_chosen(outline, sorted(found)))


@lru_cache(maxsize=1)
def bindings(outline: Outline) -> list[tuple[int, str, str]]:
    """The place, text and role of each name that is bound to a value."""
    found = {
        place: (place, outline.text(node), role)
        for role in VARIABLE_ROLES
        for place, node in outline.captured(role).items()
    }
    places = sorted(found)
    for start, node in outline.captured("brief.all").items():
        for place in places[bisect_left(places, start) : bisect_left(places, node.end_byte)]:
            found[place] = (*found[place][:2], "brief")
    return [found[place] for place in places]


@lru_cache(maxsize=1)
def variable_names(outline: Outline) -> list[Name]:
    """The first binding of each in its scope. Constants are left out."""
    constants = outline.captured("constant")
    names = list(_chosen(outline, [each for each in bindings(outline) if each[0] not in constants]))
    times_bound = Counter((name.scope, name.text) for name in names)
    apart = Counter((n.scope, n.text) for n in names if n.place in outline.captured("apart"))
    changed = set(map(outline.text, outline.captured("changed").values()))

    def is_constant(name: Name) -> bool:
        key = name.scope, name.text
        is_set_once = times_bound[key] in (1, apart[key]) and name.text not in changed
        return name.text.isupper() and name.role in ("variable", "field") and is_set_once

    first = {(name.scope, name.text): name for name in reversed(names) if not is_constant(name)}
    return sorted(first.values(), key=lambda name: name.place)


def _chosen(outline: Outline, found: list[tuple[int, str, str]]) -> Iterator[Name]:
    conventions = outline.conventions
    forced, marks = re.compile(conventions.forced), re.compile(conventions.marks)
    for place, text, role in found:
        if not text.strip("_") or forced.fullmatch(text):
            continue
        scope, words = outline.scope_at(place), marks.sub("", text)
        is_local = role in VARIABLE_ROLES and role != "field" and scope.kind != "file"
        if conventions.exported_by_capital and not is_local:
            words = words.lower() if words.isupper() else words[0].lower() + words[1:]
        yield Name(text, place, role, scope, words)
