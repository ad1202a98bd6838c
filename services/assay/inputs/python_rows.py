"""Makes of a program's dict the row that it would be in a file."""

import os
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

from assay.inputs.rows import Row, tidied
from assay_languages.errors import InputError


class ForeignKeys:
    """Stands for a dict such as {1: 2}, whose keys JSON would silently turn into text."""


def row_from(given: Mapping[Any, Any]) -> Row:
    try:
        return tidied({str(field): _as_json(value) for field, value in given.items()})
    except RecursionError:
        raise InputError("the row is nested too deeply") from None


def _as_json(value: Any) -> Any:
    """What JSON cannot hold is refused by the field's reader, since unknown fields are ignored."""
    if value is None or type(value) in (str, int, float, bool):
        return value
    if isinstance(value, list | tuple):
        return [*map(_as_json, value)]
    if isinstance(value, Mapping):
        if not all(isinstance(key, str) for key in value):
            return ForeignKeys()
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    # numpy's booleans, and its arrays, which a data frame has for lists.
    return _as_json(value.tolist()) if hasattr(value, "tolist") else value
