"""Which of an answer's functions are in use. Functions are told apart by name alone."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator

from assay_analyzers.readability.dictated import dictated
from assay_analyzers.readability.mentions import mentions_in
from assay_analyzers.readability.outline import Outline, Scope
from assay_languages.tasks import asks_for_tests
from assay_proto.v1.task_pb2 import Task

_MOST_CANDIDATES = 50

_Key = tuple[str, bool]
"""A name, and whether it is a method's."""
_ALWAYS = ("", False)
"""Stands for the name of a function that runs without being named."""


def asked_names(outline: Outline, task: Task) -> tuple[set[str], bool]:
    """The functions and types that the task names, and whether a main or test is only a demo."""
    entry = set(filter(None, task.entry_point.split(".")))
    names = dictated(outline, task, {scope.name for scope in outline.scopes if scope.name})
    others = names - {f.name for f in outline.functions if _is_demo(outline, f)}
    is_called = entry or any(function.name in others for function in outline.functions)
    if is_called and not task.HasField("streams") and not asks_for_tests(task):
        return entry | others, True
    return entry | names, False


def called_functions(outline: Outline, task: Task) -> set[Scope]:
    """Those that the task names or that run on their own, and all that they lead to."""
    asked_for, without_demos = asked_names(outline, task)
    demos = {f for f in outline.functions if without_demos and _is_demo(outline, f)}
    uses = _uses(outline, without_demos)
    uses[None] -= {_key(function) for function in demos}
    woken_by = defaultdict(list)
    for function in outline.functions:
        for key in [_key(function)] if function in demos else _triggers(outline, function):
            woken_by[key].append(function)

    def reach(keys: Iterable[_Key]) -> set[Scope]:
        seen = set(keys)
        waiting, reached = list(seen), set()
        while waiting:
            for function in woken_by.get(waiting.pop(), ()):
                reached.add(function)
                waiting += uses[function] - seen
                seen |= uses[function]
        return reached

    roots = {_ALWAYS, *uses[None], *(key for name in asked_for for key in _either(name))}
    reached = reach(roots)
    if all(_is_implicit(outline, function) for function in reached):
        # The model named the entry point. It is the function that leads to the most others.
        others = [function for function in outline.functions if function not in demos]
        helpers = {key for f in others for key in uses[f] if key != _key(f)}
        candidates = sorted(others, key=lambda function: _key(function) in helpers)
        reaches = (reach({*roots, _key(each)}) for each in candidates[:_MOST_CANDIDATES])
        return max(reaches, key=len, default=reached)
    return reached


def _uses(outline: Outline, without_demos: bool) -> defaultdict[Scope | None, set[_Key]]:
    """What each function mentions. None stands for the code outside them."""
    guards = outline.captured("guard") if without_demos else {}
    borders = sorted(at for guard in guards.values() for at in guard.byte_range)
    uses: defaultdict[Scope | None, set[_Key]] = defaultdict(set)
    for name, kind, place, scope in mentions_in(outline, {each.name for each in outline.scopes}):
        if kind != "label" and bisect_right(borders, place) % 2 == 0:
            # The body of a class sees its methods as plain names.
            keys = _either(name) if scope.kind == "type" else [(name, kind == "member")]
            uses[scope.functions[-1] if scope.functions else None].update(keys)
    return uses


def _key(function: Scope) -> _Key:
    return function.name, function.is_method


def _either(name: str) -> list[_Key]:
    return [(name, False), (name, True)]


def _triggers(outline: Outline, function: Scope) -> Iterator[_Key]:
    """The names whose use may run it."""
    yield _key(function)
    if function.place in outline.captured("entry"):
        yield _ALWAYS
    elif _is_implicit(outline, function) and (parent := function.parent):
        if parent.name:
            yield from _either(parent.name)
        else:
            yield _key(parent.functions[-1]) if parent.functions else _ALWAYS


def _is_demo(outline: Outline, function: Scope) -> bool:
    return function.place in outline.captured("entry") or function.place in outline.captured("main")


def _is_implicit(outline: Outline, function: Scope) -> bool:
    """A constructor or an override, which runs when its type is used."""
    if function.place in outline.captured("entry"):
        return False
    forced = function.place in outline.captured("forced")
    return forced or bool(re.fullmatch(outline.conventions.forced, function.name))
