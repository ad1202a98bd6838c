"""Chooses among an answer's functions by signature and call graph. Nothing is run."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from assay_analyzers.entry_point.dialect import NOTHING, Dialect
from assay_analyzers.entry_point.functions import Function


@dataclass(frozen=True)
class Wanted:
    """What a task tells of its entry point."""

    name: str
    argument_counts: set[int]
    declaration: Function | None


def best_fits(
    candidates: list[Function], everything: list[Function], wanted: Wanted, dialect: Dialect
) -> list[Function]:
    """One function, or several that nothing tells apart, or none."""
    fits = [f for f in candidates if all(map(f.accepts, wanted.argument_counts))]
    respelled = [f for f in fits if _letters(f.name) == _letters(wanted.name) and not f.private]
    fits = respelled or [f for f in fits if not f.aside]
    types = wanted.declaration.types if wanted.declaration else []
    kinds = [dialect.kind_of(spelling) for spelling in types]

    def is_compatible(function: Function) -> bool:
        pairs = zip(kinds, map(dialect.kind_of, function.types), strict=False)
        return all(ours == theirs for ours, theirs in pairs if ours and theirs)

    fits = _prefer(fits, is_compatible)
    if not wanted.declaration or wanted.declaration.returns or kinds[0] not in (None, NOTHING):
        fits = _prefer(fits, lambda function: function.returns)
    reach = _reach(everything)
    rivals = {function.name for function in fits}
    # Functions that call each other in a ring are all roots, as is one that calls itself.
    called = {name for rival in rivals for name in reach[rival] if rival not in reach[name]}
    fits = [function for function in fits if function.name not in called]
    fits = _prefer(fits, lambda function: not function.private)
    fits = _prefer(fits, lambda function: any(types) and function.types == types)
    fits = _prefer(fits, lambda function: bool(reach[function.name] - {function.name}))
    # A later definition of a name replaces an earlier one, or overloads it.
    return list({(function.owner, function.name): function for function in fits}.values())


def _letters(name: str) -> str:
    return name.replace("_", "").lower()


def _prefer(functions: list[Function], test: Callable[[Function], bool]) -> list[Function]:
    return list(filter(test, functions)) or functions


def _reach(functions: list[Function]) -> dict[str, set[str]]:
    """For each function's name, those that it calls, directly or not."""
    names = {function.name for function in functions}
    reach: defaultdict[str, set[str]] = defaultdict(set)
    for function in functions:
        reach[function.name] |= function.uses & names
    for middle in names:
        for reached in reach.values():
            if middle in reached:
                reached |= reach[middle]
    return reach
