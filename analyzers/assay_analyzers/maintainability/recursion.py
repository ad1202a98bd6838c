"""Which functions call themselves, directly or through others."""

from collections.abc import Iterable, Mapping, Sequence

from assay_analyzers.captures import Match
from assay_analyzers.maintainability.marks import parts_of, text_of
from assay_analyzers.maintainability.scopes import Scope

_Graph = Mapping[Scope, Iterable[Scope]]
_Definitions = Mapping[tuple[Scope | None, str, int | None], Scope]


def recursive_among(functions: Sequence[Scope]) -> set[Scope]:
    defined = {
        (each.parent, each.function_name, _arity(each.header, "function.parameters")): each
        for each in functions
    }
    callees: dict[Scope, set[Scope]] = {function: set() for function in functions}
    callers: dict[Scope, set[Scope]] = {function: set() for function in functions}
    for function in functions:
        for call in function.calls:
            if callee := _callee(call, function, defined):
                callees[function].add(callee)
                callers[callee].add(function)
    # Kosaraju's strongly connected components.
    seen: set[Scope] = set()
    finished = [each for function in functions for each in _reach(function, callees, seen)]
    seen.clear()
    components = [_reach(function, callers, seen) for function in reversed(finished)]
    return {each for part in components for each in part if len(part) > 1 or each in callees[each]}


def _arity(match: Match, capture: str) -> int | None:
    """Only a language with overloads captures these lists."""
    return len(parts_of(match[capture][0])) if capture in match else None


def _callee(call: Match, caller: Scope, defined: _Definitions) -> Scope | None:
    is_method = "call.method" in call
    if "call.receiver" in call:
        own = (each for s in caller.outwards() for each in s.header.get("function.receiver", ()))
        if text_of(call["call.receiver"][0]) not in map(text_of, own):
            return None
    name = text_of(call["call.method" if is_method else "call.function"][0])
    arity = _arity(call, "call.arguments")
    for scope in caller.outwards():
        if (scope.kind == "class") == is_method and (callee := defined.get((scope, name, arity))):
            return callee
    return None


def _reach(start: Scope, graph: _Graph, seen: set[Scope]) -> list[Scope]:
    """The unseen functions that `start` leads to, in the order that a deep search leaves them."""
    if start in seen:
        return []
    seen.add(start)
    finished = []
    path = [(start, iter(graph[start]))]
    while path:
        if following := next((each for each in path[-1][1] if each not in seen), None):
            seen.add(following)
            path.append((following, iter(graph[following])))
        else:
            finished.append(path.pop()[0])
    return finished
