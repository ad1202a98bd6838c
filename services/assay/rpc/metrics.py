"""What a server counts of its own calls. No label's value comes from a request."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

from assay_languages.metrics import SECONDS_BUCKETS, WORK

SERVER = CollectorRegistry()

CALLS = Counter("assay_calls", "Calls that ended.", ["method", "code"], registry=SERVER)
CALL_SECONDS = Histogram(
    "assay_call_seconds",
    "How long calls took.",
    ["method"],
    buckets=SECONDS_BUCKETS,
    registry=SERVER,
)
REFUSALS = Counter("assay_refusals", "Calls that were not let in.", ["reason"], registry=SERVER)
ANALYZER_RESTARTS = Counter(
    "assay_analyzer_restarts", "Analyzers that were replaced.", ["language"], registry=SERVER
)

QUEUE = Gauge(
    "assay_queue_calls",
    "Calls that analyzers hold, running or waiting.",
    ["language"],
    multiprocess_mode="livesum",
    registry=WORK,
)
QUEUE_CAPACITY = Gauge(
    "assay_queue_capacity",
    "How many calls analyzers hold before they refuse more.",
    ["language"],
    multiprocess_mode="livesum",
    registry=WORK,
)
RESULTS = Counter("assay_results", "Answers that were run.", ["language", "status"], registry=WORK)
