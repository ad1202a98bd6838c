"""Makes a program and its solution seem one file, in which the solution cannot rebind tests."""

import builtins
from collections.abc import Iterable
from types import ModuleType
from typing import Any

# This module's functions keep the real built-ins, whatever a solution rebinds.
globals()["__builtins__"] = dict(vars(builtins))

# unittest asks a module for these, and a solution may not answer.
_HOOKS = ("load_tests", "setUpModule", "tearDownModule")


class Scope(dict[str, Any]):
    """A program's built-ins: a copy, but for those that it patches; then the solution's names."""

    def __init__(self, patched: Iterable[str]) -> None:
        self._patched = vars(builtins).keys() & patched
        super().__init__({k: v for k, v in vars(builtins).items() if k not in self._patched})
        self.solution: dict[str, Any] = {}

    def __missing__(self, name: str) -> Any:
        return (vars(builtins) if name in self._patched else self.solution)[name]


class Main:
    """The module `__main__`, in which a program runs."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._shared: dict[str, Any] = {}
        self._solutions_variables: set[str] = set()

        class Module(ModuleType):
            """`patch("__main__.name")` means the solution's name too."""

            def __getattr__(self, name: str) -> Any:
                if name.startswith("__") or name in _HOOKS or name not in scope.solution:
                    raise AttributeError(f"module '__main__' has no attribute {name!r}")
                return scope.solution[name]

            def __setattr__(self, name: str, value: Any) -> None:
                if name in vars(self) or name not in scope.solution:
                    vars(self)[name] = value
                scope.solution[name] = value

            def __delattr__(self, name: str) -> None:
                vars(self).pop(name, None)
                scope.solution.pop(name, None)

        self.module = Module("__main__")
        self.names = vars(self.module)
        self.names["__builtins__"] = scope

    def begin(self, variables: Iterable[str]) -> None:
        """Called once the solution is loaded. It may rebind only these of the program's names."""
        self._shared = dict(self.names)
        self._solutions_variables = (self._scope.solution.keys() & variables) - {*self._scope}

    def share(self) -> None:
        """Lets the solution see what the program has bound or deleted since the last call."""
        solution = self._scope.solution
        for name in self._shared.keys() - self.names.keys():
            del self._shared[name]
            solution.pop(name, None)
        for name, value in list(self.names.items()):
            if name in self._solutions_variables and _is_data(value):
                # It is kept there alone, so that the program sees what the solution makes of it.
                solution[name] = self.names.pop(name)
                self._shared.pop(name, None)
            elif name not in self._shared or self._shared[name] is not value:
                self._shared[name] = solution[name] = value


def _is_data(value: object) -> bool:
    return not (callable(value) or isinstance(value, ModuleType))
