"""The field `requirements` of a native task, read and written."""

from collections.abc import Mapping
from typing import Any

from assay.bounds import SPELLINGS, squeezed
from assay.inputs import fields
from assay.inputs.rows import Row
from assay_languages.errors import InputError
from assay_proto.v1.task_pb2 import Requirements

_FIELDS = Requirements.DESCRIPTOR.fields_by_name
_ENUMS = {key: field.enum_type for key, field in _FIELDS.items() if field.enum_type}
# By enum and value, as `squeezed` leaves them.
_OTHER_SPELLINGS = {
    "NamingStyle": {"snake": "snakecase", "camel": "camelcase lowercamelcase"},
    "CommentStyle": {
        "function": "functions byfunction perfunction functionlevel",
        "line": "lines byline perline linelevel",
    },
    "LoopStyle": {"for": "forloop forloops", "while": "whileloop whileloops"},
    "Bound": SPELLINGS,
}


def read_requirements(given: object) -> Requirements | None:
    """None if nothing is demanded."""
    if given in (None, "", []):
        return None
    if not isinstance(given, dict):
        raise fields.wrong_type("requirements", 'an object such as {"loops": "for"}', given)
    keys = {squeezed(key): key for key in _FIELDS}
    values: dict[str, Any] = {}
    for spelling, value in given.items():
        if not (key := keys.get(squeezed(spelling))):
            raise InputError(
                f"unknown requirement {spelling[:50]!r}; Assay knows {', '.join(_FIELDS)}"
            )
        # Tables such as Arrow's give every row the keys of all the others, as nulls.
        if value in (None, ""):
            continue
        if key in values:
            raise InputError(f"requirements names {key} twice")
        values[key] = (_choice if key in _ENUMS else _limit)(key, value)
    return Requirements(**values) if values else None


def requirements_row(requirements: Requirements) -> Row:
    return {
        field.name: _names(field.name)[value] if field.enum_type else value
        for field, value in requirements.ListFields()
    }


def _limit(key: str, value: object) -> int:
    if number := fields.whole_number(value, key):
        return number
    raise fields.wrong_type(key, "a whole number of 1 or more", value)


def _choice(key: str, value: object) -> int:
    names = _names(key)
    others = _OTHER_SPELLINGS[_ENUMS[key].name]
    wanted = squeezed(value) if isinstance(value, str) else None
    for number, name in names.items():
        if wanted in (name, *others[name].split()):
            return number
    raise fields.wrong_type(key, f"one of {', '.join(names.values())}", value)


def _names(key: str) -> Mapping[int, str]:
    """The values that can be demanded."""
    values = _ENUMS[key].values
    names = {value.number: value.name.rpartition("_")[2].lower() for value in values}
    return {number: name for number, name in names.items() if number and name != "unknown"}
