"""What requests cost, and whether one more fits under the cap."""

import asyncio
from collections import defaultdict

from assay.generation.responses_file import ResponsesFile
from assay.generation.settings import Settings
from assay.model_table import read_model_table
from assay_languages.errors import AssayError, InputError
from assay_proto.v1.task_pb2 import Usage

# For a chat template's own tokens, and a system message that it may add.
_TEMPLATE_TOKENS = 256


class CapReachedError(AssayError):
    """The responses so far are kept."""


class Budget:
    """Each request holds the most that it could cost, until its true cost is known."""

    def __init__(self, settings: Settings, file: ResponsesFile) -> None:
        self._cap = settings.max_cost
        self._max_tokens = settings.max_tokens
        self._table = read_model_table(settings.model_table) if settings.model_table else None
        self._file = file
        self._in_flight = 0
        self._settled = asyncio.Event()
        self._dearest: defaultdict[str, float] = defaultdict(float)
        self._spent = file.unrecorded
        if self._cap is not None:
            self._check_prices(settings.names)
            self._count_earlier_spending()

    def price(self, model: str, usage: Usage) -> float | None:
        if usage.HasField("cost"):
            return usage.cost
        if usage.HasField("input_tokens") and usage.HasField("output_tokens"):
            return self._list_price(model, usage.input_tokens, usage.output_tokens)
        return None

    async def hold(self, model: str, prompt_bytes: int) -> float | None:
        """Waits for room under the cap. Returns the amount held, if any can be worked out."""
        while (most := self._most(model, prompt_bytes)) and self._is_over(most):
            if not self._in_flight:
                raise CapReachedError(
                    f"stopped at the cap of ${self._cap:g}: up to ${self._spent:.4g} is spent, and "
                    f"the next request could cost ${most:.4g}; a higher --max-cost resumes"
                )
            self._settled.clear()
            await self._settled.wait()
        self._in_flight += 1
        self._add(most or 0)
        return most

    def settle(self, model: str, held: float | None, cost: float | None) -> None:
        """A cost that is not known stays at what was held."""
        if cost is not None:
            self._add(cost - (held or 0))
            if held is not None and cost > held:
                self._dearest[model] = max(self._dearest[model], cost)
        self._in_flight -= 1
        self._settled.set()

    def _add(self, amount: float) -> None:
        self._spent += amount
        self._file.note_unrecorded(amount)

    def _is_over(self, more: float) -> bool:
        return self._cap is not None and round(self._spent + more, 12) > self._cap

    def _most(self, model: str, prompt_bytes: int) -> float | None:
        """No token is shorter than a byte. A bill above the table's prices raises the estimate."""
        if self._max_tokens is None:
            return None
        listed = self._list_price(model, prompt_bytes + _TEMPLATE_TOKENS, self._max_tokens)
        return None if listed is None else max(listed, self._dearest[model])

    def _list_price(self, model: str, read: int, written: int) -> float | None:
        facts = self._table.get(model) if self._table else None
        return facts.cost(read, written) if facts else None

    def _check_prices(self, models: list[str]) -> None:
        needs = []
        if unpriced := [model for model in models if self._list_price(model, 0, 0) is None]:
            needs.append(f"a model table with input and output prices for {', '.join(unpriced)}")
        if self._max_tokens is None:
            needs.append("--max-tokens")
        if needs:
            raise InputError(
                f"to keep to --max-cost, Assay must know the most that a request can cost; "
                f"give {', and '.join(needs)}"
            )

    def _count_earlier_spending(self) -> None:
        for (_, model, _), entry in self._file.entries.items():
            cost = self.price(model, entry.usage)
            if cost is None and entry.is_answered and not entry.is_counted_apart:
                raise InputError(
                    f"{self._file.path} holds responses of {model} whose cost is not known, so "
                    "--max-cost cannot be kept; give that model's prices, or use another file"
                )
            self._spent += cost or 0
