"""Notices and undoes a solution's changes to what its tests rely on."""

import builtins
import sys
from collections.abc import Iterable, Iterator
from operator import is_
from sys import getprofile, gettrace, setprofile, settrace
from types import FunctionType, ModuleType
from typing import Any

# This module's functions keep the real built-ins, whatever a solution rebinds.
globals()["__builtins__"] = dict(vars(builtins))


class _Watched:
    def __init__(self, owner: Any, names: Iterable[str]) -> None:
        self.owner = owner
        self.members = owner if isinstance(owner, dict) else vars(owner)
        self.names = list(names)
        self.values = [*map(self.members.get, self.names)]

    def changes(self) -> Iterator[tuple[str, Any, Any]]:
        if not all(map(is_, map(self.members.get, self.names), self.values)):
            for name, original in zip(self.names, self.values, strict=True):
                if (current := self.members.get(name)) is not original:
                    yield name, original, current

    def put_back(self, name: str, original: Any) -> None:
        if isinstance(self.owner, type):
            if original is None:
                delattr(self.owner, name)
            else:
                setattr(self.owner, name, original)
        elif original is None:
            del self.members[name]
        else:
            self.members[name] = original


class Watch:
    def __init__(self, solution_file: str) -> None:
        self._solution_file = solution_file
        self._watched: list[_Watched] = []
        self._functions: list[tuple[FunctionType, object]] = []
        self._tracers = (gettrace(), getprofile())

    def add(self, owner: Any, names: Iterable[str]) -> None:
        """A name that `owner` lacks must stay absent."""
        watched = _Watched(owner, names)
        self._watched.append(watched)
        self._functions += [(f, f.__code__) for f in watched.values if type(f) is FunctionType]

    def add_callables(self, owner: Any, among: Iterable[str] | None = None) -> None:
        members = vars(owner)
        names = members if among is None else members.keys() & among
        self.add(owner, [name for name in names if _is_code(members[name]) and name != "_"])

    def add_modules(self, names: Iterable[str], attributes: Iterable[str]) -> None:
        """Those that are loaded, with the parts of them, and of their classes, that are named."""
        loaded = [name for name in names if isinstance(sys.modules.get(name), ModuleType)]
        self.add(sys.modules, loaded)
        for name in loaded:
            self.add_callables(sys.modules[name], attributes)
            for part in self._watched[-1].values:
                if isinstance(part, type | ModuleType):
                    self.add_callables(part, attributes)

    def undo(self, *, tests_patch: bool = False) -> str | None:
        """Names one of the things that it put back.

        With `tests_patch`, a change is left alone unless it puts the solution's own code in place.
        """
        undone = None
        for watched in self._watched:
            for name, original, current in watched.changes():
                if not tests_patch or self._is_solutions(current):
                    watched.put_back(name, original)
                    undone = name
        for function, code in self._functions:
            if function.__code__ is not code:
                function.__code__, undone = code, function.__name__  # type: ignore[assignment]
        if not tests_patch and not all(map(is_, (gettrace(), getprofile()), self._tracers)):
            settrace(self._tracers[0])
            setprofile(self._tracers[1])
            undone = "the trace function"
        return undone

    def _is_solutions(self, value: Any) -> bool:
        kind = value if isinstance(value, type) else type(value)
        parts = [value, getattr(value, "__func__", None), *vars(kind).values()]
        return any(
            type(part) is FunctionType and part.__code__.co_filename == self._solution_file
            for part in parts
        )


def _is_code(value: object) -> bool:
    return callable(value) or isinstance(value, ModuleType | classmethod | property)
