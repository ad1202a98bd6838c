"""Compares what a solution gave with what was expected, as plain data and outside its process."""

import json
import math
from collections import Counter
from collections.abc import Hashable
from typing import Any, cast

from assay_proto.v1.task_pb2 import COMPARISON_ANY_ORDER, Cases


def is_right_value(actual: str, expected: str, cases: Cases) -> bool:
    if actual == expected:
        return True
    try:
        got, wanted = json.loads(actual), json.loads(expected)
        if cases.comparison == COMPARISON_ANY_ORDER and type(got) is type(wanted) is list:
            got, wanted = (sorted(items, key=_order) for items in (got, wanted))
        return _same(got, wanted, cases.tolerance)
    except (ValueError, TypeError, RecursionError, OverflowError):
        return False


def is_right_text(actual: str, expected: str, cases: Cases) -> bool:
    """Space at the end of a line, and blank lines at the end, do not count."""
    got, wanted = ([line.rstrip() for line in t.rstrip().split("\n")] for t in (actual, expected))
    if cases.comparison == COMPARISON_ANY_ORDER:
        got, wanted = sorted(got), sorted(wanted)
    if got == wanted or not cases.tolerance or len(got) != len(wanted):
        return got == wanted
    return all(_same_line(*pair, cases.tolerance) for pair in zip(got, wanted, strict=True))


def _same(got: Any, wanted: Any, tolerance: float) -> bool:
    if isinstance(wanted, int | float) and isinstance(got, int | float):
        inexact = isinstance(wanted, float) or isinstance(got, float)
        return got == wanted or (inexact and _close(got, wanted, tolerance))
    if type(got) is not type(wanted):
        return False
    if isinstance(wanted, list):
        return len(got) == len(wanted) and all(
            _same(*pair, tolerance) for pair in zip(got, wanted, strict=True)
        )
    if isinstance(wanted, dict):
        if got.keys() != wanted.keys():
            return False
        if wanted.keys() in ({"$set"}, {"$dict"}):
            return _frozen(got) == _frozen(wanted)
        return all(_same(got[key], wanted[key], tolerance) for key in wanted)
    return bool(got == wanted)


def _close(got: float, wanted: float, tolerance: float) -> bool:
    if math.isnan(wanted):
        return math.isnan(got)
    return math.isclose(got, wanted, rel_tol=tolerance, abs_tol=tolerance)


def _frozen(value: Any) -> Hashable:
    if isinstance(value, list):
        return tuple(map(_frozen, value))
    if not isinstance(value, dict):
        return cast(Hashable, value)
    unordered = value.keys() in ({"$set"}, {"$dict"})
    return frozenset(
        (key, frozenset(Counter(map(_frozen, part)).items()) if unordered else _frozen(part))
        for key, part in value.items()
    )


def _order(value: Any) -> tuple[float, str]:
    is_number = isinstance(value, int | float)
    return (value, "") if is_number else (math.inf, json.dumps(value, sort_keys=True))


def _same_line(got: str, wanted: str, tolerance: float) -> bool:
    try:
        pairs = zip(got.split(), wanted.split(), strict=True)
        return all(a == b or _close(float(a), float(b), tolerance) for a, b in pairs)
    except ValueError:
        return False
