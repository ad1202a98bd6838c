"""The templates, and how they write figures. Whatever they are given is escaped."""

import re
from decimal import Decimal
from functools import partial
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from assay.bounds import big_o
from assay.names import shown_name
from assay_proto.enums import Enum, name_of
from assay_proto.v1.result_pb2 import EditKind, Level, Outcome, Status

_UNKNOWN = "\N{EN DASH}"

# Control codes, and the marks that make text read in another order than it runs.
_UNSEEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def template(name: str) -> Template:
    return _ENVIRONMENT.get_template(name)


def visible(text: str) -> str:
    return _UNSEEN.sub(lambda found: ascii(found[0])[1:-1], text)


def model_name(model: str) -> str:
    return visible(shown_name(model.strip()))


def _dollars(amount: float | None) -> str:
    if amount is None:
        return _UNKNOWN
    if amount == 0:
        return "free"
    if amount >= 1:
        return f"${amount:,.2f}"
    digits = f"{Decimal(f'{amount:.3g}'):f}"
    return f"${digits:0<4}" if "." in digits else "$1.00"


def _figure(value: float | None, places: int = 1) -> str:
    return _UNKNOWN if value is None else f"{value:z,.{places}f}"


def _percent(share: float | None) -> str:
    """Only all reads as 100%, and only none as 0%."""
    if share is None:
        return _UNKNOWN
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _parameters(count: int) -> str:
    size, unit = (1e12, "T") if count >= 1e12 else (1e9, "B") if count >= 1e9 else (1e6, "M")
    return f"{round(count / size, 1):g}{unit}"


def _words(enum: Enum[Any], value: int) -> str:
    return name_of(enum, value).replace("_", " ")


def _finalize(value: object) -> object:
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value


_ENVIRONMENT = Environment(
    loader=PackageLoader("assay.report.page"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_finalize,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_ENVIRONMENT.filters |= {
    "model_name": model_name,
    "dollars": _dollars,
    "figure": _figure,
    "percent": _percent,
    "counted": _counted,
    "parameters": _parameters,
    "status": lambda value: _words(Status, value) if value else "not run",
    "outcome": partial(_words, Outcome),
    "level": partial(_words, Level),
    "edit_kind": partial(_words, EditKind),
    "bound": big_o,
}
