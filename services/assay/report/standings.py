"""What a report shows. docs/report.md defines each figure. None always means unknown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from assay.model_table import ModelFacts


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float | None = None
    high: float | None = None
    """The 95% interval. One task gives none."""


@dataclass(frozen=True)
class Dimension:
    key: str
    label: str
    kind: Literal["points", "quality", "shared"]
    """Points make up the score. Quality stands beside it, and again over the shared tasks."""
    higher_is_better: bool = True


@dataclass(frozen=True)
class Scores:
    """One model in one language, or in all of them."""

    tasks: int
    shared_tasks: int | None
    """Those that every model solved. None if there is no other model."""
    responses: int
    harness_errors: int
    score: Estimate | None
    dimensions: Mapping[str, Estimate]
    """By `Dimension.key`. What was not measured is absent."""
    funnel: Mapping[str, int]
    """How many judged responses reached each of `Standings.stages`."""


@dataclass(frozen=True)
class Spend:
    """In US dollars, of the responses whose cost is known."""

    total: float
    per_response: float
    source: Literal["measured", "tokens", "mixed"]
    known_responses: int
    unknown_responses: int
    """If there are any, `total` is only a part."""


@dataclass(frozen=True)
class Cost:
    spend: Spend | None
    list_price: float | None
    """US dollars for a million tokens, half of them input and half output."""
    on_axis: float | None
    """`spend.per_response` or `list_price`, as `Standings.cost_axis` says. It can be 0."""
    per_point: float | None
    adjusted_score: float | None


@dataclass(frozen=True)
class Chattiness:
    characters: float
    """The mean length of an answer."""
    excess_share: float
    """From 0 to 1: the characters that are not the code."""
    excess_cost: float | None
    """In US dollars. Known only if it is for every answer."""
    output_tokens: float | None
    reasoning_tokens: float | None
    """Means for an answer."""


@dataclass(frozen=True)
class Stability:
    run_scores: Sequence[float]
    deviation: float
    agreement: float
    """From 0 to 1: the tasks that earned the same points in every run."""


@dataclass(frozen=True)
class Reliability:
    score: float | None
    """From 0 to 100."""
    provider_errors: int
    retries: int | None
    cut_off: int | None
    median_latency_seconds: float | None


@dataclass(frozen=True)
class Cause:
    status: str
    """As in results.jsonl."""
    cause: str
    """Model text, like `example`."""
    responses: int
    example: str


@dataclass(frozen=True)
class Standing:
    model: str
    """Untrusted text, and empty if the responses name none."""
    rank: int | None
    """Equal scores share one."""
    band: int | None
    """How many of `Standings.band_edges` its score reaches."""
    on_pareto_front: bool
    missing_tasks: int
    """Those that another model answered and this one did not."""
    facts: ModelFacts | None
    """Its row of the model table."""
    overall: Scores
    languages: Mapping[str, Scores]
    cost: Cost
    chattiness: Chattiness | None
    stability: Stability | None
    reliability: Reliability
    causes: Sequence[Cause]
    """The commonest first."""


@dataclass(frozen=True)
class Standings:
    profile: str
    aggregate: Literal["mean", "sum", "race"]
    top_score: float
    """The most that a model could score."""
    band_edges: Sequence[float]
    """Rising. Three edges make four bands."""
    tasks: int
    responses: int
    languages: Sequence[str]
    dimensions: Sequence[Dimension]
    stages: Sequence[str]
    """Those of answered, code, compiled, passed, covered and perfect that the run can tell."""
    cost_axis: Literal["spend", "list_price"] | None
    """Dollars a response, or dollars a million tokens. All models are on the same one."""
    notes: Sequence[str]
    """Sentences that a reader must see before trusting the order. They can hold model names."""
    models: Sequence[Standing]
    """The best first, then by name."""
