"""Whom to ask, how, and within which bounds."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from assay.inputs.fields import label
from assay.names import GREEDY_SUFFIX
from assay_languages.errors import InputError

# Assay sets these, or could not read the reply that they ask for.
_RESERVED_PARAMETERS = (
    *("model", "messages", "stream", "n"),
    *("temperature", "max_tokens", "max_completion_tokens"),
)


@dataclass(frozen=True)
class Settings:
    models: tuple[str, ...]
    base_url: str
    key_variable: str | None = None
    """The environment variable that holds the key. None means the endpoint's usual one."""
    runs: int = 1
    temperature: float | None = None
    """None leaves it to the provider."""
    also_t0: bool = False
    """Each model is also asked at temperature 0, as MODEL@t0."""
    max_tokens: int | None = None
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """Further fields of each request's body."""
    prompts: Path | None = None
    """A folder of templates that replace Assay's."""
    model_table: Path | None = None
    concurrency: int = 4
    request_seconds: float = 300
    """For one attempt, from connecting to the reply's last byte."""
    attempts: int = 4
    max_cost: float | None = None
    """In US dollars, for all that the responses file has cost."""

    def __post_init__(self) -> None:
        if not self.models or not all(self.models):
            raise InputError("name at least one model, and leave no name empty")
        for name in (
            "runs",
            "max_tokens",
            "concurrency",
            "request_seconds",
            "attempts",
            "max_cost",
        ):
            if (value := getattr(self, name)) is not None and not 0 < value < math.inf:
                raise InputError(f"{name.replace('_', '-')} must be above 0, not {value}")
        if self.temperature is not None and not 0 <= self.temperature < math.inf:
            raise InputError(f"temperature must be 0 or more, not {self.temperature}")
        if self.also_t0 and self.temperature == 0:
            raise InputError("the temperature is already 0, so also-t0 would ask everything twice")
        for name in _RESERVED_PARAMETERS:
            if name in self.parameters:
                raise InputError(f"Assay decides a request's {name!r}, so it cannot be a parameter")
        try:
            json.dumps(dict(self.parameters), allow_nan=False)
        except (TypeError, ValueError) as error:
            raise InputError(f"a parameter cannot be sent as JSON: {error}") from None

    @property
    def names(self) -> list[str]:
        """The models as responses name them. One that ends in @t0 is asked at temperature 0."""
        suffixes = ("", GREEDY_SUFFIX) if self.also_t0 else ("",)
        models = (label(model, "a model") for model in self.models)
        names = (model.removesuffix(suffix) + suffix for model in models for suffix in suffixes)
        return list(dict.fromkeys(names))

    def sampling(self, name: str) -> dict[str, Any]:
        """The fields of a request that shape the answer, besides the model and the messages."""
        chosen = {
            "temperature": 0 if name.endswith(GREEDY_SUFFIX) else self.temperature,
            "max_tokens": self.max_tokens,
        }
        return {**{k: v for k, v in chosen.items() if v is not None}, **self.parameters}
