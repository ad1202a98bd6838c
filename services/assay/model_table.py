"""What a user knows about models: prices, family, open weights and size."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from assay.inputs.fields import label, located
from assay.inputs.rows import named
from assay.inputs.sheets import Sheet, has_value, read_sheet
from assay.names import GREEDY_SUFFIX
from assay.numerals import number
from assay.text_files import format_of, read_toml
from assay_languages.errors import InputError

_NAMES_IN_A_RUN = ("models.csv", "models.toml", "prices.csv")
_FLAGS = dict.fromkeys(("true", "yes", "y", "1", "open"), True) | dict.fromkeys(
    ("false", "no", "n", "0", "closed"), False
)
_MAGNITUDES = {"k": 1e3, "m": 1e6, "b": 1e9, "t": 1e12}
_NUMERIC_COLUMNS = ("usd_per_million_input", "usd_per_million_output", "parameters")
_HIGHEST_PRICE = 1_000_000
_FEWEST_PARAMETERS = 100_000


@dataclass(frozen=True)
class ModelFacts:
    usd_per_million_input: float | None = None
    usd_per_million_output: float | None = None
    family: str | None = None
    open_weights: bool | None = None
    parameters: int | None = None

    def cost(self, input_tokens: float, output_tokens: float) -> float | None:
        """In US dollars."""
        if self.usd_per_million_input is None or self.usd_per_million_output is None:
            return None
        return (
            input_tokens * self.usd_per_million_input + output_tokens * self.usd_per_million_output
        ) / 1e6


@dataclass(frozen=True)
class ModelTable:
    path: Path
    rows: Mapping[str, ModelFacts]
    ignored_columns: tuple[str, ...] = ()

    def get(self, model: str) -> ModelFacts | None:
        return self.rows.get(model) or self.rows.get(model.removesuffix(GREEDY_SUFFIX))


def find_model_table(run: Path) -> ModelTable | None:
    """The one that lies in a run's folder."""
    found = [path for name in _NAMES_IN_A_RUN if (path := run / name).is_file()]
    if len(found) > 1:
        names = " and ".join(path.name for path in found)
        raise InputError(f"{run} holds {names}; choose one with --model-table")
    return read_model_table(found[0]) if found else None


def read_model_table(path: Path) -> ModelTable:
    """TOML if its name ends so, and otherwise CSV."""
    rows: dict[str, ModelFacts] = {}
    ignored: dict[str, None] = {}
    is_toml = format_of(path) == ".toml"
    sheet = Sheet([*_toml_rows(path)]) if is_toml else read_sheet(path, "model")
    decimal_mark = sheet.decimal_mark(*_NUMERIC_COLUMNS)
    for origin, row in sheet.rows:
        with located(origin):
            if not (model := row.pop("model", "")):
                raise InputError("the row names no model")
            facts = _facts(row, decimal_mark)
            if rows.setdefault(model, facts) != facts:
                raise InputError(f"{model!r} was already given, with other values")
        ignored |= dict.fromkeys(name for name in row if name not in _READERS)
    if not rows:
        raise InputError(f"{path}: the table has no models")
    return ModelTable(path, rows, tuple(ignored))


def _toml_rows(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    document = read_toml(path)
    models = document.pop("models", None)
    if document or not isinstance(models, dict):
        raise InputError(
            f'{path}: it must hold a table [models."NAME"] for each model, and no more'
        )
    for model, given in models.items():
        origin = f"{path}, model {model!r}"
        if not isinstance(given, dict) or any(isinstance(v, dict | list) for v in given.values()):
            raise InputError(
                f'{origin}: expected plain values; quote the name, as in [models."gpt-4.1"]'
            )
        with located(origin):
            row = named({key: str(value).strip() for key, value in given.items()})
        yield origin, row | {"model": label(model, "model")}


def _facts(row: Mapping[str, str], decimal_mark: str) -> ModelFacts:
    values: dict[str, Any] = {}
    for name, (read, expected) in _READERS.items():
        if has_value(text := row.get(name, "")):
            try:
                values[name] = read(text, decimal_mark)
            except (ValueError, KeyError, OverflowError):
                raise InputError(f"{name} is {text[:50]!r}; it must be {expected}") from None
    return ModelFacts(**values)


def _price(text: str, decimal_mark: str) -> float:
    price = 0 if text.lower() == "free" else number(text.strip("$"), decimal_mark)
    if not 0 <= price <= _HIGHEST_PRICE:
        raise ValueError(text)
    return price


def _parameters(text: str, decimal_mark: str) -> int:
    if magnitude := _MAGNITUDES.get(text[-1].lower()):
        count = number(text[:-1], decimal_mark) * magnitude
    else:
        count = number(text, decimal_mark)
    # A bare 7 could be millions or billions.
    if count < _FEWEST_PARAMETERS:
        raise ValueError(text)
    return round(count)


_READERS: dict[str, tuple[Callable[[str, str], object], str]] = {
    "usd_per_million_input": (_price, "a number of dollars, from 0 to a million"),
    "usd_per_million_output": (_price, "a number of dollars, from 0 to a million"),
    "family": (lambda text, _: text, "text"),
    "open_weights": (lambda text, _: _FLAGS[text.lower()], "yes or no"),
    "parameters": (_parameters, "a whole count, or have a unit, as in 135M or 7B"),
}
