"""Takes one request through its attempts, and records how it ended."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from assay.generation.access import Access
from assay.generation.budget import Budget
from assay.generation.endpoint import Endpoint
from assay.generation.faults import is_passing, pause_after, reason_to_stop
from assay.generation.prompts import Prompt
from assay.generation.replies import Reply
from assay.generation.responses_file import Key, Origin, ResponsesFile
from assay.generation.settings import Settings
from assay.names import GREEDY_SUFFIX
from assay_languages.errors import InputError, SetupError
from assay_proto.v1.task_pb2 import Response


class Request(NamedTuple):
    key: Key
    prompt: Prompt
    origin: Origin


class _Attempt(NamedTuple):
    reply: Reply
    held: float | None


class Asker:
    def __init__(
        self,
        settings: Settings,
        access: Access,
        file: ResponsesFile,
        budget: Budget,
        tell: Callable[[str], None],
    ) -> None:
        self.stopping = asyncio.Event()
        """Once it is set, no further attempt begins."""
        self.in_flight = 0
        self._most_attempts = settings.attempts
        self._access = access
        self._file = file
        self._budget = budget
        self._tell = tell
        self._endpoint = Endpoint(access, settings.request_seconds)
        self._not_before: defaultdict[str, float] = defaultdict(float)
        self._has_connected = False
        self._stand_ins: set[str] = set()

    async def close(self) -> None:
        await self._endpoint.close()

    async def ask(self, request: Request) -> bool:
        """Whether its outcome is now in the file. It may have been stopped before it had one."""
        model = request.key[1].removesuffix(GREEDY_SUFFIX)
        attempts: list[_Attempt] = []
        while True:
            await self._wait(model, pause_after(len(attempts)) if attempts else 0)
            if not (attempt := await self._attempt(request, model)):
                return False
            attempts.append(attempt)
            reply, is_last = attempt.reply, len(attempts) == self._most_attempts
            self._stop_if_hopeless(reply, model, is_last)
            # A limit on the rate holds for all of the model's requests.
            not_before = time.monotonic() + reply.retry_after
            self._not_before[model] = max(self._not_before[model], not_before)
            if reply.text is not None or is_last or not is_passing(reply):
                self._notice_stand_in(model, reply.served_model)
                self._record(request, attempts)
                return True

    async def _wait(self, model: str, seconds: float) -> None:
        earliest = time.monotonic() + seconds
        while (left := max(earliest, self._not_before[model]) - time.monotonic()) > 0:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.stopping.wait(), left)
                return

    async def _attempt(self, request: Request, model: str) -> _Attempt | None:
        name = request.key[1]
        if self.stopping.is_set():
            return None
        held = await self._budget.hold(name, request.prompt.size)
        if self.stopping.is_set():
            self._budget.settle(name, held, 0)
            return None
        self.in_flight += 1
        try:
            messages, sampling = request.prompt.messages, request.origin.sampling
            reply = await self._endpoint.ask(model, messages, sampling)
        finally:
            self.in_flight -= 1
        cost = self._budget.price(name, reply.usage)
        if cost is not None and not reply.usage.HasField("cost"):
            reply.usage.cost, reply.usage.cost_from_tokens = cost, True
        self._budget.settle(name, held, cost if reply.may_be_billed else 0)
        return _Attempt(reply, held)

    def _stop_if_hopeless(self, reply: Reply, model: str, is_last: bool) -> None:
        self._has_connected |= reply.connected
        # A network that is down must not count against a model.
        if not reply.connected and (is_last or not self._has_connected):
            raise SetupError(f"cannot connect to {self._access.url}: {reply.error}")
        if reason := reason_to_stop(reply, model, self._access):
            raise InputError(f"{self._access.url} {reason}\n{reply.error}")

    def _notice_stand_in(self, model: str, served: str) -> None:
        """A server with one model may answer to any name."""
        asked, given = (name.lower().rpartition("/")[2] for name in (model, served))
        if asked not in given and given not in asked and model not in self._stand_ins:
            self._stand_ins.add(model)
            self._tell(f"Asked for {model}, the server answers as {served}")

    def _record(self, request: Request, attempts: list[_Attempt]) -> None:
        (reply, held), (task_id, name, run) = attempts[-1], request.key
        response = Response(
            task_id=task_id,
            model=name,
            run=run,
            error=reply.error,
            finish_reason=reply.finish_reason,
            usage=reply.usage,
        )
        if reply.text is not None:
            response.response = reply.text
        usage, remarks = response.usage, dict[str, object]()
        usage.attempts = len(attempts)
        paid_now = paid = sum(attempt.reply.usage.cost for attempt in attempts)
        if earlier := self._file.entries.get(request.key):
            paid += earlier.usage.cost
            # Failures of a request that has since been changed are not this one's.
            if earlier.origin == request.origin:
                usage.attempts += earlier.usage.attempts
        if usage.HasField("cost") or (paid and reply.text is None):
            if paid != usage.cost:
                usage.ClearField("cost_from_tokens")
            usage.cost = round(paid, 12)
            recorded = paid_now
        else:
            # The row cannot give a total, so what is known of it is counted apart.
            recorded = paid_now - paid
            if held is not None and reply.text is not None:
                remarks["cost_at_most"] = round(held + paid, 12)
        if reply.served_model:
            remarks["served_model"] = reply.served_model
        self._file.add(response, request.origin, remarks)
        self._file.note_unrecorded(-recorded)
