"""Numbers as people type them and spreadsheets save them."""

import re

from assay_languages.errors import InputError

_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,'\s])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_DECIMAL = re.compile(r"[^\w.,]*+(\d++([.,])\d++) ?[^\d.,]?")


def number(text: str, decimal_mark: str = ".") -> float:
    """Raises ValueError for what is no number.

    Either mark is taken as decimal, and `decimal_mark` only settles such as 1,500.
    """
    if either := _EITHER.fullmatch(text := text.strip()):
        if (mark := either[1]) != decimal_mark:
            whole, decimal = text.replace(mark, ""), text.replace(mark, decimal_mark)
            raise InputError(f"{text!r} is ambiguous; write {whole} or {decimal}")
    elif grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    return float(text.replace(",", "."))


def decimal_mark_in(text: str) -> str | None:
    """The one that it shows beyond doubt, as 0,5 and $2.50 do."""
    found = _DECIMAL.fullmatch(text)
    return found[2] if found and not _EITHER.fullmatch(found[1]) else None
