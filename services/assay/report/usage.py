"""What a model's responses cost, how much they said beside the code, and how its service did."""

from statistics import fmean, median
from typing import Literal

from assay.inputs.responses import is_cut_off
from assay.model_table import ModelFacts
from assay.report.standings import Chattiness, Reliability, Spend
from assay.store import Scored
from assay_proto.v1.task_pb2 import Usage


class Consumption:
    """Of one model. Harness errors count too, since they were asked for and paid like any other."""

    def __init__(self, facts: ModelFacts | None) -> None:
        self._facts = facts or ModelFacts()
        self._costs: list[float] = []
        self._sources: set[Literal["measured", "tokens"]] = set()
        self._unknown_costs = 0
        self._lengths: list[int] = []
        self._excess = 0
        self._excess_costs: list[float] = []
        self._output_tokens: list[int] = []
        self._reasoning_tokens: list[int] = []
        self._provider_errors = 0
        self._attempts: list[tuple[int, bool]] = []
        self._latencies: list[float] = []
        self._cut_off: list[bool] = []

    def add(self, scored: Scored) -> None:
        response, usage = scored.response, scored.response.usage
        answered = response.WhichOneof("answer") is not None
        self._add_cost(usage, answered)
        if response.HasField("response"):
            self._add_text(scored)
        self._provider_errors += not answered
        if usage.attempts:
            self._attempts.append((usage.attempts, answered))
        if answered and usage.HasField("latency_seconds"):
            self._latencies.append(usage.latency_seconds)
        if response.finish_reason:
            self._cut_off.append(is_cut_off(response))

    def spend(self) -> Spend | None:
        if not self._costs:
            return None
        source = "mixed" if len(self._sources) > 1 else next(iter(self._sources))
        known = len(self._costs)
        per_response = fmean(self._costs)
        return Spend(per_response * known, per_response, source, known, self._unknown_costs)

    def chattiness(self) -> Chattiness | None:
        if not (characters := sum(self._lengths)):
            return None
        is_priced = len(self._excess_costs) == len(self._lengths)
        return Chattiness(
            characters / len(self._lengths),
            self._excess / characters,
            sum(self._excess_costs) if is_priced else None,
            fmean(self._output_tokens) if self._output_tokens else None,
            fmean(self._reasoning_tokens) if self._reasoning_tokens else None,
        )

    def reliability(self) -> Reliability:
        asked = self._attempts
        return Reliability(
            100 * fmean(answered / attempts for attempts, answered in asked) if asked else None,
            self._provider_errors,
            sum(attempts - 1 for attempts, _ in asked) if asked else None,
            sum(self._cut_off) if self._cut_off else None,
            median(self._latencies) if self._latencies else None,
        )

    def _add_cost(self, usage: Usage, answered: bool) -> None:
        has_tokens = usage.HasField("input_tokens") and usage.HasField("output_tokens")
        priced = self._facts.cost(usage.input_tokens, usage.output_tokens) if has_tokens else None
        if usage.HasField("cost") and not (usage.cost_from_tokens and priced is not None):
            self._costs.append(usage.cost)
            self._sources.add("tokens" if usage.cost_from_tokens else "measured")
        elif priced is not None:
            self._costs.append(priced)
            self._sources.add("tokens")
        elif answered or has_tokens:
            self._unknown_costs += 1

    def _add_text(self, scored: Scored) -> None:
        usage, length = scored.response.usage, len(scored.response.response)
        # The fence that a prompt asks for is no chatter.
        excess = 0 if scored.result.response.no_excess else max(length - len(scored.code or ""), 0)
        self._lengths.append(length)
        self._excess += excess
        if usage.HasField("reasoning_tokens"):
            self._reasoning_tokens.append(usage.reasoning_tokens)
        if usage.HasField("output_tokens"):
            self._output_tokens.append(usage.output_tokens)
            if (price := self._facts.usd_per_million_output) is not None:
                visible = max(usage.output_tokens - usage.reasoning_tokens, 0)
                self._excess_costs.append(visible * excess / max(length, 1) * price / 1e6)
