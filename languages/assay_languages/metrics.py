"""What an analyzer counts of its work. No label's value comes from a request."""

from contextlib import AbstractContextManager
from typing import Literal

from prometheus_client import CollectorRegistry, Counter, Histogram

Stage = Literal["prepare", "run", "lint", "mutation", "efficiency", "quality"]

SECONDS_BUCKETS = (0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600)

WORK = CollectorRegistry()
"""A service reports these for its analyzers."""

_STAGE_SECONDS = Histogram(
    "assay_stage_seconds",
    "How long the stages of measuring took, waiting included.",
    ["language", "stage"],
    buckets=SECONDS_BUCKETS,
    registry=WORK,
)
_WORKER_RESTARTS = Counter(
    "assay_worker_restarts", "Warm workers that had to be replaced.", ["language"], registry=WORK
)
_language = ""


def count_for(language: str) -> None:
    """An analyzer's process has one language, which the code that it shares does not know."""
    global _language
    _language = language
    _WORKER_RESTARTS.labels(language)


def timed(stage: Stage) -> AbstractContextManager[object]:
    timer: AbstractContextManager[object] = _STAGE_SECONDS.labels(_language, stage).time()
    return timer


def count_restart() -> None:
    _WORKER_RESTARTS.labels(_language).inc()
