"""Compares what a solution gave with what was expected, as plain data and outside its process."""

import json
import math
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from assay_languages import values
from assay_proto.v1 import task_pb2 as pb

_NOT_PLAIN = '{"$object"'
_DIGEST = f'{{"{values.DIGEST}"'
_MALFORMED = (ValueError, TypeError, RecursionError, OverflowError)
# As evalplus has numpy's `allclose` do.
_RELATIVE_SLACK, _FLOAT_TOLERANCE = 1e-7, 1e-6


def is_right(actual: str, expected: str, case: pb.Case, task: pb.Task) -> bool:
    if task.HasField("streams"):
        return _is_right_text(actual, expected, task.streams)
    accepted = (expected, *case.also_right)
    return any(_is_right_value(actual, wanted, case, task.calls) for wanted in accepted)


def _is_right_value(actual: str, expected: str, case: pb.Case, cases: pb.Cases) -> bool:
    try:
        match cases.comparison:
            case pb.COMPARISON_PRESENCE:
                return (actual not in ("null", "false")) == (expected != "null")
            case pb.COMPARISON_ROOT:
                return _is_root(json.loads(actual), json.loads(case.input)[0], cases.tolerance)
            case pb.COMPARISON_ANY_VALUE:
                return _NOT_PLAIN not in actual
        if actual == expected and _NOT_PLAIN not in actual:
            return True
        if actual.startswith(_DIGEST) or expected.startswith(_DIGEST):
            return _digest(actual) == _digest(expected)
        got = json.loads(actual, object_hook=values.untagged)
        # Through Decimal a task's number can have any length, at a cost that an answer's must not.
        wanted = json.loads(expected, object_hook=values.untagged, parse_int=_whole_number)
        return _RULES.get(cases.comparison, _same)(got, wanted, cases.tolerance)
    except _MALFORMED:
        return False


def _is_right_text(actual: str, expected: str, cases: pb.Cases) -> bool:
    """Space at the end of a line, and blank lines at the end, do not count."""
    got, wanted = ([line.rstrip() for line in t.rstrip().split("\n")] for t in (actual, expected))
    if cases.comparison == pb.COMPARISON_ANY_ORDER:
        got, wanted = sorted(got), sorted(wanted)
    if got == wanted or not cases.tolerance or len(got) != len(wanted):
        return got == wanted
    return all(_same_line(*pair, cases.tolerance) for pair in zip(got, wanted, strict=True))


def _whole_number(digits: str) -> int:
    return int(Decimal(digits))


def _digest(text: str) -> object:
    data = json.loads(text)
    return data[values.DIGEST] if text.startswith(_DIGEST) else values.digest_of(data)


def _same(got: Any, wanted: Any, tolerance: float) -> bool:
    if got == wanted:
        return True
    if isinstance(wanted, int | float) and isinstance(got, int | float):
        inexact = isinstance(wanted, float) or isinstance(got, float)
        return inexact and _close(got, wanted, tolerance)
    if type(got) is not type(wanted):
        return False
    if isinstance(wanted, complex):
        return _same([got.real, got.imag], [wanted.real, wanted.imag], tolerance)
    if isinstance(wanted, dict):
        keys = wanted.keys()
        return got.keys() == keys and all(_same(got[key], wanted[key], tolerance) for key in keys)
    return (
        isinstance(wanted, list | tuple)
        and len(got) == len(wanted)
        and all(_same(*pair, tolerance) for pair in zip(got, wanted, strict=True))
    )


def _close(got: float, wanted: float, tolerance: float) -> bool:
    if math.isnan(wanted):
        return math.isnan(got)
    return math.isclose(got, wanted, rel_tol=tolerance, abs_tol=tolerance)


def _same_in_any_order(got: Any, wanted: Any, tolerance: float) -> bool:
    if type(got) is type(wanted) and isinstance(wanted, list | tuple) and len(got) == len(wanted):
        got, wanted = (sorted(items, key=_order) for items in (got, wanted))
    return _same(got, wanted, tolerance)


def _order(value: Any) -> tuple[Any, ...]:
    """Orders values of any types, and those that are equal or close alike."""
    if isinstance(value, int | float):
        return ("number", value) if value == value else ("nan",)
    if isinstance(value, list | tuple):
        return (type(value).__name__, *map(_order, value))
    if isinstance(value, set | frozenset):
        return ("set", *sorted(map(_order, value)))
    if isinstance(value, dict):
        return ("dict", *sorted(map(_order, value.items())))
    return ("other", repr(value))


def _same_members(got: Any, wanted: Any, tolerance: float) -> bool:
    members = set(wanted)
    # Asked first, so that no set is built of what an answer chose to collide.
    return all(item in members for item in got) and set(got) == members


def _all_close(got: Any, wanted: Any, tolerance: float) -> bool:
    if got == wanted:
        return True
    items = wanted if isinstance(wanted, list | tuple) else [wanted]
    if not tolerance and all(isinstance(item, float) for item in items):
        tolerance = _FLOAT_TOLERANCE
    return tolerance > 0 and type(got) is type(wanted) and _within(got, wanted, tolerance)


def _within(got: Any, wanted: Any, tolerance: float) -> bool:
    if isinstance(wanted, list | tuple):
        return all(_within(*pair, tolerance) for pair in zip(got, wanted, strict=True))
    slack = tolerance + _RELATIVE_SLACK * abs(wanted)
    return bool(got == wanted or abs(got - wanted) <= slack < math.inf)


def _is_root(got: Any, coefficients: list[float], tolerance: float) -> bool:
    terms = (factor * math.pow(got, power) for power, factor in enumerate(coefficients))
    return abs(sum(terms)) <= tolerance


def _same_line(got: str, wanted: str, tolerance: float) -> bool:
    try:
        pairs = zip(got.split(), wanted.split(), strict=True)
        return all(a == b or _close(float(a), float(b), tolerance) for a, b in pairs)
    except ValueError:
        return False


_RULES: dict[int, Callable[[Any, Any, float], bool]] = {
    pb.COMPARISON_ANY_ORDER: _same_in_any_order,
    pb.COMPARISON_SAME_MEMBERS: _same_members,
    pb.COMPARISON_ALL_CLOSE: _all_close,
}
