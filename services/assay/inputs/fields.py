"""Turns the JSON values of a row into what the messages hold. Null counts as absent."""

import json
import math
import reprlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from unicodedata import normalize

from assay import numerals
from assay.inputs.python_rows import ForeignKeys
from assay.inputs.rows import Row, field_name
from assay_languages.errors import InputError

_MAX_WHOLE_NUMBER = 2**31 - 1
_FLAGS = {"": False, "false": False, "0": False, "true": True, "1": True}
_KINDS: dict[type, str] = {
    list: "a list",
    dict: "an object",
    ForeignKeys: "a dict with a key that is not text",
}


@contextmanager
def located(origin: str) -> Iterator[None]:
    """Puts the file and line before the cause of an InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{origin}: {error}") from None


def required(row: Row, field: str) -> object:
    value = row.get(field)
    if value is None or (isinstance(value, str) and not value.strip()):
        raise InputError(f"the field {field!r} is missing or empty")
    return value


def wrong_type(field: str, wanted: str, value: object) -> InputError:
    if isinstance(value, str):
        shown = reprlib.repr(value)
    elif isinstance(value, int | float | None):
        shown = json.dumps(value)[:40]
    else:
        shown = _KINDS.get(type(value), type(value).__name__)
    return InputError(f"{field} must be {wanted}, not {shown}")


def text(value: object, field: str) -> str:
    if not isinstance(value, str):
        raise wrong_type(field, "text", value)
    if value.isascii():
        return value
    # A reply cut off inside an emoji ends in half a surrogate pair, which UTF-8 cannot hold.
    return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def lines(value: object, field: str) -> str:
    """A list of lines of code, as one text."""
    if not isinstance(value, list):
        raise wrong_type(field, "a list", value)
    return "".join(f"{text(line, f'an item of {field}')}\n" for line in value)


def label(value: object, field: str) -> str:
    """A name, which may have been written as a number."""
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if type(value) in (int, float):
        return str(value)
    # macOS may write an accent as a letter and a mark.
    return normalize("NFC", text(value, field).strip())


def keyword(value: object, field: str) -> str:
    """`write-tests` for "Write_Tests" and "write tests"."""
    return field_name(label(value, field)).replace("_", "-")


def flag(value: object, field: str) -> bool:
    if isinstance(value, str):
        value = _FLAGS.get(value.strip().lower(), value)
    if value not in (None, True, False):
        raise wrong_type(field, "true or false", value)
    return bool(value)


def amount(value: object, field: str) -> float | None:
    if value in (None, ""):
        return None
    if isinstance(value, int | float | str) and not isinstance(value, bool):
        with suppress(ValueError, OverflowError):
            number = numerals.number(value) if isinstance(value, str) else float(value)
            if 0 <= number < math.inf:
                return number
    raise wrong_type(field, "a number of 0 or more", value)


def whole_number(value: object, field: str) -> int | None:
    number = amount(value, field)
    if number is None:
        return None
    if not number.is_integer() or number > _MAX_WHOLE_NUMBER:
        raise wrong_type(field, f"a whole number up to {_MAX_WHOLE_NUMBER:,}", value)
    return int(number)


def relative_path(value: object, field: str) -> str:
    """Tidies the spelling alone: a path that leaves its folder is left for check_task to refuse."""
    path = text(value, field).replace("\\", "/")
    root = "/" if path.startswith("/") else ""
    return root + "/".join(part for part in path.split("/") if part not in ("", "."))
