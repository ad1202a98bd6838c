"""Tells numbers, yes-or-no values and ordered labels apart, and turns each into a number."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from assay.bounds import SPELLINGS, squeezed
from assay.comparison.sources import Column
from assay.inputs.fields import located
from assay.inputs.sheets import has_value
from assay.numerals import number
from assay_languages.errors import InputError

Kind = Literal["numeric", "boolean", "ordinal"]

_LARGEST = 1e100
# Each step's spellings, from worst to best. The first is the one that results use.
_BOOLEANS = ("false|no|n|0|fail|failed", "true|yes|y|1|pass|passed")
_LEVELS = (
    "runtime_error",
    "compilation_error|compile error",
    "incorrect",
    "partially_correct|partly correct|partial",
    "correct",
)
_BOUNDS = ["|".join([name, *others.split()]) for name, others in SPELLINGS.items()]
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)")


@dataclass(frozen=True)
class Scale:
    kind: Kind
    values: Mapping[str, float]
    """By a cell's text. What is missing here was not measured."""
    labels: Sequence[str] = ()
    """Of an ordinal scale, from the worst, which has the value 1."""


def scale_of(column: Column, metric: str, order: Sequence[str], wanted: str | None) -> Scale:
    """With `wanted`, a value is whether the cell is that label."""
    named = {_label(label) for label in [*order, wanted] if label}
    origins = {cell.text: cell.origin for cell in reversed(column.cells)}
    texts = [
        text
        for text in dict.fromkeys(cell.text for cell in column.cells)
        if has_value(text) or _label(text) in named
    ]
    if not texts:
        raise InputError(f"{metric} was not measured in any row")
    if wanted is not None:
        values = {text: float(_label(text) == _label(wanted)) for text in texts}
        if not any(values.values()):
            raise InputError(f"{metric} is never {wanted!r}; it is {_some(texts)}")
        return Scale("boolean", values)
    if order:
        if len(named) < max(2, len(order)):
            raise InputError("--order needs two or more labels, each once, like poor,fair,good")
        stated = _steps(texts, [[label] for label in order], _label)
        scales = [Scale("ordinal", stated, order)]
    else:
        scales = [
            Scale("boolean", _steps(texts, _spellings(_BOOLEANS), _label, first=0)),
            Scale("numeric", _numbers(texts, origins, column.decimal_mark)),
            _known(texts, _LEVELS, _label),
            _known(texts, _BOUNDS, squeezed),
        ]
    scale = max(scales, key=lambda scale: len(scale.values))
    if (odd := next((text for text in texts if text not in scale.values), None)) is None:
        return scale
    fault = f"{origins[odd]}: {metric} is {odd[:50]!r}, which"
    if order:
        raise InputError(f"{fault} --order does not name")
    if scale.kind == "numeric":
        raise InputError(f"{fault} is not a number; leave the cell empty if it was not measured")
    raise InputError(
        f"{fault} has no known rank. List the labels ({_some(texts)}) from worst to best with "
        f"--order, or compare how often one occurs with --metric {metric}=LABEL"
    )


def _numbers(
    texts: Sequence[str], origins: Mapping[str, str], decimal_mark: str
) -> dict[str, float]:
    values = {}
    for text in texts:
        bare = text.replace("\N{MINUS SIGN}", "-").strip("%$€£ \N{NO-BREAK SPACE}")
        with located(origins[text]):
            try:
                value = number(bare, decimal_mark)
            except ValueError:
                continue
            if not abs(value) <= _LARGEST:
                raise InputError(f"{text[:50]!r} is not a number within the limit of {_LARGEST}")
        values[text] = value
    spelled = {"%" in text: text for text, value in values.items() if value}
    if len(spelled) > 1:
        raise InputError(
            f"{origins[spelled[False]]}: {spelled[False][:50]!r} is ambiguous beside "
            f"{spelled[True][:50]!r}; write every value with a % or none"
        )
    return values


def _known(texts: Sequence[str], steps: Sequence[str], key: Callable[[str], str]) -> Scale:
    spellings = _spellings(steps)
    return Scale("ordinal", _steps(texts, spellings, key), [step[0] for step in spellings])


def _spellings(steps: Sequence[str]) -> list[list[str]]:
    return [step.split("|") for step in steps]


def _steps(
    texts: Sequence[str], steps: Sequence[Sequence[str]], key: Callable[[str], str], first: int = 1
) -> dict[str, float]:
    ranks = {key(name): float(rank) for rank, step in enumerate(steps, first) for name in step}
    return {text: ranks[key(text)] for text in texts if key(text) in ranks}


def _label(text: str) -> str:
    if _NUMBER.fullmatch(numeral := text.strip().replace(",", ".")):
        return str(float(numeral))
    # A dash at either end is kept, as in the grade B-.
    return re.sub(r"[\s_]|(?<=\w)-(?=\w)", "", text.casefold())


def _some(texts: Sequence[str]) -> str:
    return ", ".join(text[:30] for text in texts[:12]) + (", ..." if texts[12:] else "")
