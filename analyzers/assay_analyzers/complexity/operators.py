"""The sizes and costs of the results of operators."""

import operator
from collections.abc import Callable

from assay_analyzers.complexity.form import Form
from assay_analyzers.complexity.growth import ONE, Growth, N, greatest, least
from assay_analyzers.complexity.ledger import Ledger
from assay_analyzers.complexity.motion import COMPARISONS, DIVISIONS
from assay_analyzers.complexity.values import KEYED, Value, constant, joined, number, widest

_WIDEST_EXPONENT = 64
_LARGEST = 1e30
_FOLDS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "<<": lambda left, right: left * 2 ** min(abs(right), _WIDEST_EXPONENT),
    "**": lambda left, right: min(abs(left), 1e4) ** min(abs(right), _WIDEST_EXPONENT),
}


def literal(spelling: str) -> Value:
    if spelling.isdecimal():
        return constant(min(float(spelling), _LARGEST))
    digits = spelling.replace("_", "").rstrip("lL")
    try:
        is_based = digits[:2].lower() in ("0x", "0b", "0o")
        return constant(min(int(digits, 0) if is_based else float(digits.rstrip("fFdD")), _LARGEST))
    except ValueError:
        return number(ONE)


def operate(ledger: Ledger, form: Form, left: Value, right: Value) -> Value:
    sign = form.text
    if sign in ("in", "not in"):
        searched = form.right.variable or "a list"
        ledger.spend(right.search_time(), f"search in {searched}, line {form.line}")
        return number(ONE)
    if sign in COMPARISONS or sign in ("is", "is not", "&&", "||"):
        is_piece = "slice" in (form.left.kind, form.right.kind)
        if (left.kind == right.kind and left.kind in ("list", *KEYED)) or is_piece:
            ledger.spend(least(left.size, right.size), f"comparison, line {form.line}")
        return number(ONE)
    if sign in ("and", "or"):
        return joined(left, right)
    if left.is_container or right.is_container:
        return _combine(ledger, form, left, right)
    if left.exact is not None and right.exact is not None and sign in _FOLDS:
        return constant(max(-_LARGEST, min(_FOLDS[sign](left.exact, right.exact), _LARGEST)))
    return number(magnitude(sign, left, right))


def magnitude(sign: str, left: Value, right: Value) -> Growth:
    if sign == "*":
        return left.size.times(right.size)
    if sign in DIVISIONS:
        return left.size
    if sign in ("%", "&"):
        return least(left.size, right.size)
    if sign == "**" and right.exact is not None:
        return Growth(left.size.beyond, left.size.power * abs(right.exact))
    if sign in ("<<", "**"):
        return greatest(left.size, right.size.exponential())
    return greatest(left.size, right.size)


def _combine(ledger: Ledger, form: Form, left: Value, right: Value) -> Value:
    containers = [value for value in (left, right) if value.is_container]
    if form.text == "*":
        size = left.size.times(right.size)
    elif form.text == "&" and left.kind in KEYED:
        size = least(left.size, right.size)
    else:
        size = greatest(*(value.size for value in containers))
    element = widest([value.element for value in containers if value.element])
    if containers[0].kind == "text" and size.order < N.order:
        return Value("text", size, born=ledger.depth)
    reason = f"new {containers[0].kind}, line {form.line}"
    ledger.spend(size, reason)
    return ledger.make(Value(containers[0].kind, size, element), reason)
