"""Reads a TOML file that replaces weights of the profile `assay`."""

from contextlib import suppress
from pathlib import Path

from assay.numerals import number
from assay.profiles.default import TEST_WEIGHTS, WEIGHTS
from assay.text_files import read_toml
from assay_languages.errors import InputError

# Far larger ones would overflow when they are added up.
_HEAVIEST = 1_000_000_000


def read_weights(path: Path) -> dict[str, float]:
    document = read_toml(path)
    given = document.pop("weights", None)
    if document or not isinstance(given, dict):
        raise InputError(f"{path}: it must hold one table, [weights], and nothing else")
    weights: dict[str, float] = dict(WEIGHTS)
    spellings: dict[str, str] = {}
    for key, weight in given.items():
        name = key.strip().lower().replace("_", "-")
        if name not in WEIGHTS:
            raise InputError(f"{path}: unknown weight {key!r}; Assay knows {', '.join(WEIGHTS)}")
        if (first := spellings.setdefault(name, key)) != key:
            raise InputError(f"{path}: {first!r} and {key!r} are one weight; keep one")
        if isinstance(weight, str):
            with suppress(ValueError, InputError):
                weight = number(weight)
        if type(weight) not in (int, float) or not 0 <= weight <= _HEAVIEST:
            raise InputError(
                f"{path}: {key} is {weight!r}; it must be a number from 0 to a billion, as in 1.5"
            )
        weights[name] = weight
    if not any(weights[name] for name in TEST_WEIGHTS):
        raise InputError(f"{path}: every weight is 0 for tests")
    if not weights["correct"]:
        raise InputError(f"{path}: correct is 0, so a wrong solution could equal a right one")
    return weights
