"""The least that `--fail-under` demands."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal

from assay.checking.output.outcome import Outcome
from assay_languages.errors import InputError
from assay_proto.v1.result_pb2 import STATUS_NO_TESTS, Count

_NAMES = ("statements", "branches", "functions", "mutation")


def read_floors(given: list[str]) -> dict[str, Decimal]:
    floors = {}
    for entry in (entry for each in given for entry in each.split(",")):
        name, _, number = (part.strip() for part in entry.lower().rpartition("="))
        name, number = name or _NAMES[0], number.removesuffix("%")
        if name not in _NAMES:
            raise InputError(f"--fail-under names {name!r}; it knows {', '.join(_NAMES)}")
        if not re.fullmatch(r"[0-9]+(\.[0-9]+)?", number) or Decimal(number) > 100:
            raise InputError(
                f"--fail-under is {entry!r}; it must be from 0 to 100, like 80 or mutation=60"
            )
        if name in floors:
            raise InputError(f"--fail-under is given twice for {name}")
        floors[name] = Decimal(number)
    return floors


def shortfalls(outcome: Outcome, floors: Mapping[str, Decimal]) -> Iterator[str]:
    """What was not measured falls short too, so that no gate opens by accident."""
    counts = outcome.counts()
    for name, floor in floors.items():
        if (count := counts.get(name)) is not None:
            if count.covered * 100 < floor * count.total:
                yield f"{name}: {percent(count)} is under {floor}%"
        elif floor:
            untested = outcome.result and outcome.result.status == STATUS_NO_TESTS
            cause = "no test ran" if untested else "it was not measured"
            yield f"{name}: {floor}% is demanded, and {cause}"


def percent(count: Count) -> str:
    """Rounded down, so that it never seems to reach a floor that it missed."""
    return f"{count.covered * 1000 // count.total / 10:g}%"
