"""What rewritten tests call: it screens the values that they compare, and notes them."""

import builtins
import reprlib
import sys
import unittest
from collections.abc import Callable
from functools import wraps
from traceback import walk_tb
from types import FrameType
from typing import Any

from assay_languages.python.worker.faults import describe
from assay_languages.python.worker.impostors import Screen, check_likeness
from assay_languages.python.worker.raised import Fault
from assay_languages.python.worker.solution import Solution

# This module's functions keep the real built-ins, whatever a solution rebinds.
globals()["__builtins__"] = dict(vars(builtins))

_SHOWN_CHARACTERS = 300
_EQUALITIES = (
    *("Equal", "AlmostEqual", "CountEqual", "DictEqual", "ListEqual", "TupleEqual", "SetEqual"),
    *("SequenceEqual", "MultiLineEqual"),
)
_UNITTEST_EXPECTATIONS = {
    **dict.fromkeys(_EQUALITIES, ""),
    "NotEqual": "not ",
    "NotAlmostEqual": "not ",
    "In": "in ",
    "NotIn": "not in ",
    "Less": "< ",
    "LessEqual": "<= ",
    "Greater": "> ",
    "GreaterEqual": ">= ",
}
_brief = reprlib.Repr()
_brief.maxlist = _brief.maxtuple = _brief.maxset = _brief.maxfrozenset = _brief.maxdict = 30
_brief.maxstring = _brief.maxlong = _brief.maxother = _SHOWN_CHARACTERS
_brief.maxlevel = 3

Shown = dict[str, str]


class Checks:
    """A failed check raises as usual. `explain` then says what it had compared."""

    def __init__(self, solution: Solution) -> None:
        self.solution = solution
        self.open_cases: list[Case] = []
        self.has_compared = False
        self._screen = Screen(solution.trusted_files)
        self._failure: tuple[BaseException | None, Shown] = (None, {})

    def hooks(self) -> dict[str, Callable[..., Any]]:
        """Under names that no program can spell."""
        return {"@case": self._case, "@seen": self._seen, "@screen": self._screen.check}

    def screen_unittest(self) -> None:
        for name, expectation in _UNITTEST_EXPECTATIONS.items():
            method = getattr(unittest.TestCase, f"assert{name}")
            setattr(unittest.TestCase, f"assert{name}", self._screening(method, expectation))
        call = unittest.TestCase._callTestMethod  # type: ignore[attr-defined]

        def call_to_the_end(test: unittest.TestCase, method: Callable[[], None]) -> None:
            try:
                call(test, method)
            except unittest.case._ShouldStop as stop:  # type: ignore[attr-defined]
                # unittest would take this for a pass.
                if self.raised_in_solution(stop):
                    raise AssertionError("the solution aborted the test") from None
                raise
            self.require_no_tampering()

        unittest.TestCase._callTestMethod = call_to_the_end  # type: ignore[attr-defined]

    def require_no_tampering(self) -> None:
        if name := self.solution.undo_tampering():
            raise AssertionError(f"the solution replaced {name}, on which the tests rely")

    def raised_in_solution(self, error: BaseException) -> bool:
        """Rather than in the tests, even if by a function of theirs that the solution called."""
        frames = walk_tb(error.__traceback__)
        return self.solution.file in (frame.f_code.co_filename for frame, _ in frames)

    def explain(self, error: BaseException, test_file: str) -> tuple[Fault, Shown]:
        fault = describe(error, test_file)
        if fault.status == "failed" and self.raised_in_solution(error):
            fault = fault._replace(status="runtime_error")
        shown = self._failure[1] if self._failure[0] is error else {}
        # unittest has messages of its own, and shows no input.
        if fault.status == "failed" and shown.keys() >= {"input", "actual"}:
            said = "" if fault.message == "AssertionError" else f". {fault.message}"
            message = f"expected {shown['expected']}, got {shown['actual']}{said}"
            fault = fault._replace(message=message)
        return fault, shown

    def note(self, error: BaseException, shown: Shown) -> None:
        if self._failure[0] is not error:
            self._failure = (error, shown)

    def opened(self, case: "Case", frame: FrameType) -> None:
        """Called before a check, with the frame that makes it."""

    def closed(self, case: "Case", error: BaseException | None) -> bool:
        """Called after it. True lets the tests go on in spite of the error."""
        return False

    def _case(self, *facts: Any) -> "Case":
        return Case(self, *facts)

    def _seen(self, value: Any, is_searched: bool = False) -> Any:
        values = self.open_cases[-1].values if self.open_cases else []
        values.append(value)
        self.has_compared = True
        self.require_no_tampering()
        self._screen.check(value, is_searched, as_truth=True)
        if len(values) == 2:
            check_likeness(*values)
        return value

    def _screening(self, method: Callable[..., None], expectation: str) -> Callable[..., None]:
        @wraps(method)
        def screened(test: unittest.TestCase, *values: Any, **named: Any) -> None:
            self.has_compared = True
            self.require_no_tampering()
            for number, value in enumerate([*values[:2], *named.values()]):
                self._screen.check(value, number == 1 and "in" in expectation, as_truth=True)
            try:
                if len(values) > 1:
                    check_likeness(*values[:2])
                method(test, *values, **named)
            except AssertionError as error:
                if len(values) > 1:
                    self.note(error, _compared(values[0], expectation, values[1]))
                raise

        return screened


class Case:
    """Stands around one check, each time that it runs."""

    def __init__(
        self, checks: Checks, line: int, text: str, expectation: str, swapped: bool, alone: bool
    ) -> None:
        self.line = line
        self.stands_alone = alone
        self.values: list[Any] = []
        self._checks = checks
        self._text = text
        self._expectation = expectation
        self._swapped = swapped

    def __enter__(self) -> None:
        self._checks.opened(self, sys._getframe(1))
        self._checks.open_cases.append(self)

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        self._checks.open_cases.remove(self)
        if error is not None:
            self._checks.note(error, self._shown(sys._getframe(1)))
        return self._checks.closed(self, error)

    def _shown(self, frame: FrameType) -> Shown:
        words = "".join(c if c.isalnum() or c == "_" else " " for c in self._text).split()
        variables = [
            f"{name} = {_show(value)}"
            for name, value in frame.f_locals.items()
            if name in words and name != self._text and type(value).__module__ == "builtins"
            if not callable(value) and type(value) is not type(sys)
        ]
        shown = {"input": ", with ".join(filter(None, [self._text, ", ".join(variables)]))}
        if len(self.values) == 2:
            actual, expected = reversed(self.values) if self._swapped else self.values
            return shown | _compared(actual, self._expectation, expected)
        if self.values and self._expectation.endswith("value"):
            return shown | {"actual": _show(self.values[0]), "expected": self._expectation}
        return shown


def _compared(actual: Any, expectation: str, expected: Any) -> Shown:
    return {"actual": _show(actual), "expected": expectation + _show(expected)}


def _show(value: Any) -> str:
    try:
        return _brief.repr(value)[:_SHOWN_CHARACTERS]
    except Exception:
        return "<unprintable>"
