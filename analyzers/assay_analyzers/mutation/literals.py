"""Changes a number or a string as little as will make it another."""

import re

_LONGEST_NUMBER = 40
_INTEGER = re.compile(r"(-?)(0x[\da-f]+|0b[01]+|0o?[0-7]+|\d+)(l?)", re.IGNORECASE)
_DECIMAL = re.compile(r"(-?[\d.]+(?:e[+-]?\d+)?)([fd]?)", re.IGNORECASE)
_STRING = re.compile(r"""([A-Za-z]*)("{3}|'{3}|["'`])(.*)\2""", re.DOTALL)
# Beyond ASCII a character is several bytes, for which a parser may have been shown `x`.
_CHARACTER = re.compile(r"[^\n]|\\(.|[xuU][\da-fA-F]{2,8}|[0-7]{2,3})|[x\x80-\xff]{2,4}")


def shifted(literal: str, by: int) -> str | None:
    """None for a number that is too large, or of a kind, that cannot simply be counted from."""
    literal = re.sub(r"[_\s]", "", literal)
    if len(literal) > _LONGEST_NUMBER:
        return None
    if integer := _INTEGER.fullmatch(literal):
        sign, digits, suffix = integer.groups()
        is_bare_octal = re.fullmatch("0[0-7]+", digits)
        count = int(digits, 8 if is_bare_octal else 10 if digits.isdigit() else 0)
        return f"{(-count if sign else count) + by}{suffix}"
    if decimal := _DECIMAL.fullmatch(literal):
        value = float(decimal[1])
        return f"{round(value + by, 12)!r}{decimal[2]}" if value + by != value else None
    return None


def altered(literal: str) -> tuple[range, str] | None:
    """Which part to replace with what. A lone character stays one, so that its type does too."""
    if not (string := _STRING.fullmatch(literal)):
        return None
    start, end = string.span(3)
    if _CHARACTER.fullmatch(string[3]):
        return range(start, end), "Y" if string[3] == "X" else "X"
    return range(end, end), "X"
