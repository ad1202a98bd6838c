"""Checks the flags whose values are known only to modules that are slow to load."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from assay.cli.terminal import tell
from assay.extraction import RULES
from assay.orchestrator.options import implied_measures
from assay_languages.errors import InputError, SetupError
from assay_languages.registry import language_named
from assay_proto.enums import values_by_name
from assay_proto.v1.analyzer_pb2 import Measure
from assay_proto.v1.task_pb2 import ENGINE_UNSPECIFIED, Engine, Thresholds

if TYPE_CHECKING:
    from assay.cluster.connection import Cluster

_MEASURES = values_by_name(Measure)


def words_in(listed: list[str]) -> list[str]:
    """Of a flag that takes a list, and may be repeated. An empty one is kept, to be refused."""
    return [word for each in listed for word in each.lower().replace(",", " ").split() or [each]]


def measures(listed: list[str] | None) -> tuple[Measure.ValueType, ...]:
    if not listed:
        return tuple(_MEASURES.values())
    names = words_in(listed)
    for name in names:
        if name not in _MEASURES:
            raise InputError(f"unknown measure {name!r}; Assay knows {', '.join(_MEASURES)}")
    return implied_measures([_MEASURES[name] for name in names])


def ks(listed: list[str] | None) -> tuple[int, ...]:
    words = words_in(listed or [])
    if not all(word.isdecimal() and len(word) < 10 and int(word) for word in words):
        raise InputError(
            f"--k is {','.join(words)!r}; it must be whole numbers from 1 up, like 1,10,100"
        )
    return tuple(sorted(set(map(int, words))))


def thresholds(pairs: list[str]) -> Thresholds:
    known = Thresholds.DESCRIPTOR.fields_by_name
    chosen = Thresholds()
    for pair in pairs:
        key, _, number = (part.strip() for part in pair.partition("="))
        if (name := key.lower().replace("-", "_")) not in known:
            raise InputError(f"unknown threshold {key!r}; Assay knows {', '.join(known)}")
        if not number.isdecimal() or len(number) > 9:
            raise InputError(f"--threshold is {pair!r}; it must be like {name}=4")
        setattr(chosen, name, int(number))
    return chosen


def engine(name: str) -> Engine.ValueType:
    return values_by_name(Engine).get(name, ENGINE_UNSPECIFIED)


def extraction_rule(name: str) -> str:
    if name not in RULES:
        raise InputError(f"unknown extraction rule {name!r}; Assay knows {', '.join(RULES)}")
    return name


def addresses(pairs: list[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for pair in pairs:
        name, _, text = pair.partition("=")
        if not (listed := [address.strip() for address in text.split(",") if address.strip()]):
            raise InputError(f"--analyzer is {pair!r}; it must be like go=unix:/run/assay/go.sock")
        language = language_named(name).NAME
        if language in found:
            raise InputError(
                f"--analyzer is given twice for {language}; join addresses with commas"
            )
        found[language] = list(dict.fromkeys(listed))
    return found


def cluster(address: str | None, jobs: int | None, *, sandbox: bool) -> "Cluster | None":
    if address is None:
        return None
    if not find_spec("ray"):
        raise SetupError(
            "--ray needs Ray; install Assay with its extra, as in pip install '.[ray]'"
        )
    from assay.cluster.connection import Cluster

    return Cluster(address, jobs=jobs, sandbox=sandbox, tell=tell)
