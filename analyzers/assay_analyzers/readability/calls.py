"""Which of an answer's functions are ever called. Functions are told apart by name alone."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from assay_analyzers.readability.names import bindings
from assay_analyzers.readability.outline import Outline, Scope

_MOST_CANDIDATES = 50
_ALWAYS = ""
"""Stands for the name of a function that runs without being named."""


def uses_in(outline: Outline, among: set[str] | None = None) -> Iterator[tuple[Scope, str]]:
    """Each mention of a name that is not a variable's, with the scope that makes it."""
    variables = defaultdict(set)
    for place, text, role in bindings(outline):
        if role != "field" and (among is None or text in among):
            variables[text].add(outline.scope_at(place))
    for function in outline.functions:  # As in `f = cache(f)`.
        variables[function.name] -= {function.parent}
    definitions, file = outline.captured("name"), outline.scope_at(len(outline.source))
    captures = outline.parsed.language.GRAMMAR.captures("requirements", outline.parsed.root)
    source, wanted = outline.source, {name.encode() for name in among or ()}
    for capture, nodes in captures.items():
        for node in nodes:
            if among is None or source[node.start_byte : node.end_byte] in wanted:
                name = outline.text(node)
                scope = outline.scope_at(node.start_byte)
                is_variable = not variables[name].isdisjoint((scope, *scope.functions, file))
                if capture == "member" or not (is_variable or node.start_byte in definitions):
                    yield scope, name


def called_functions(outline: Outline, asked_for: set[str]) -> set[Scope]:
    """Those that the task names or that run on their own, and all that they lead to."""
    uses: defaultdict[Scope | None, set[str]] = defaultdict(set)
    for scope, name in uses_in(outline, {scope.name for scope in outline.scopes}):
        uses[scope.functions[-1] if scope.functions else None].add(name)
    woken_by = defaultdict(list)
    for function in outline.functions:
        for name in _triggers(outline, function):
            woken_by[name].append(function)

    def reach(names: Iterable[str]) -> set[Scope]:
        seen = set(names)
        waiting, reached = list(seen), set()
        while waiting:
            for function in woken_by.get(waiting.pop(), ()):
                reached.add(function)
                waiting += uses[function] - seen
                seen |= uses[function]
        return reached

    roots = {_ALWAYS, *uses[None], *asked_for}
    reached = reach(roots)
    if all(_is_implicit(outline, function) for function in reached):
        # The model named the entry point. It is the function that leads to the most others.
        helpers = {name for f in outline.functions for name in uses[f] if name != f.name}
        candidates = sorted(outline.functions, key=lambda function: function.name in helpers)
        reaches = (reach({*roots, each.name}) for each in candidates[:_MOST_CANDIDATES])
        return max(reaches, key=len, default=reached)
    return reached


def _triggers(outline: Outline, function: Scope) -> Iterator[str]:
    """The names whose use may run it."""
    yield function.name
    if function.place in outline.captured("entry"):
        yield _ALWAYS
    elif _is_implicit(outline, function) and function.parent:
        yield function.parent.name


def _is_implicit(outline: Outline, function: Scope) -> bool:
    """A constructor or an override, which runs when its type is used."""
    if function.place in outline.captured("entry"):
        return False
    forced = function.place in outline.captured("forced")
    return forced or bool(re.fullmatch(outline.conventions.forced, function.name))
