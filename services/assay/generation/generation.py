"""Works out what a responses file lacks, and asks for it."""

import asyncio
import json
from collections.abc import AsyncGenerator, Callable, Iterable, Iterator
from itertools import product
from pathlib import Path

from assay.generation.access import access_to
from assay.generation.asking import Asker, Request
from assay.generation.budget import Budget
from assay.generation.prompts import Prompts
from assay.generation.responses_file import Key, Origin, ResponsesFile
from assay.generation.settings import Settings
from assay_languages.errors import InputError
from assay_proto.v1.task_pb2 import Response, Task

_MAX_RESPONSES = 10_000_000
_PATIENCE_SECONDS = 0.5


class Generation:
    """Making one checks the settings, key, prompts and file, and sends nothing.

    The file may hold other tasks and models too. They are kept, and count against the cap.
    `tell` is given what a person should know along the way.
    """

    def __init__(
        self,
        tasks: Iterable[Task],
        settings: Settings,
        path: Path,
        tell: Callable[[str], None] = lambda message: None,
    ) -> None:
        self._settings = settings
        self._tell = tell
        self._access = access_to(settings.base_url, settings.key_variable)
        self._prompts = Prompts(settings.prompts).for_tasks(tasks)
        self._sampling = {name: settings.sampling(name) for name in settings.names}
        self.total = settings.runs * len(self._prompts) * len(self._sampling)
        if self.total > _MAX_RESPONSES:
            raise InputError(f"that is {self.total:,} responses; the limit is {_MAX_RESPONSES:,}")
        self._file = ResponsesFile(path)
        try:
            self._check_that_nothing_mixes()
            self._budget = Budget(settings, self._file)
        except BaseException:
            self._file.close()
            raise

    def close(self) -> None:
        self._file.close()

    def unfinished_tasks(self) -> set[str]:
        return {key[0] for key in self._keys() if not self._is_answered(key)}

    async def responses(self) -> AsyncGenerator[Response]:
        """Each of the `total` once, those on disk first. Each is in the file when it comes.

        A fault that stops the asking, such as CapReachedError, follows the last response.
        Closing or cancelling waits for the requests in flight; cancelling again drops them.
        """
        for key in filter(self._is_answered, self._keys()):
            yield self._file.read(key)
        asker = Asker(self._settings, self._access, self._file, self._budget, self._tell)
        requests = (self._request(key) for key in self._keys() if not self._is_answered(key))
        # None is the end of a lane.
        arrivals: asyncio.Queue[Key | None] = asyncio.Queue()
        faults: list[Exception] = []

        async def lane() -> None:
            try:
                while not asker.stopping.is_set() and (request := next(requests, None)):
                    if await asker.ask(request):
                        arrivals.put_nowait(request.key)
            except Exception as fault:
                faults.append(fault)
                if not asker.stopping.is_set():
                    asker.stopping.set()
                    cause = str(fault).partition("\n")[0]
                    await self._announce_wait(asker, f"The cause: {cause}")
            finally:
                arrivals.put_nowait(None)

        count = min(self._settings.concurrency, self.total)
        lanes = [asyncio.create_task(lane()) for _ in range(count)]
        try:
            for _ in lanes:
                while arrived := await arrivals.get():
                    yield self._file.read(arrived)
        finally:
            await self._wind_down(asker, lanes)
        if faults:
            raise faults[0]

    async def _wind_down(self, asker: Asker, lanes: list[asyncio.Task[None]]) -> None:
        asker.stopping.set()
        try:
            await self._announce_wait(asker, "Another Ctrl-C drops them.")
            await asyncio.gather(*lanes)
        finally:
            for lane in lanes:
                lane.cancel()
            await asyncio.gather(*lanes, return_exceptions=True)
            await asker.close()

    async def _announce_wait(self, asker: Asker, remark: str) -> None:
        if asker.in_flight:
            await asyncio.sleep(_PATIENCE_SECONDS)
        if asker.in_flight:
            self._tell(f"Stopping once the paid replies are in ({asker.in_flight}). {remark}")

    def _keys(self) -> Iterator[Key]:
        """Models take turns, so that a wrong name shows early and a cap cuts all alike."""
        runs = range(1, self._settings.runs + 1)
        for run, task_id, name in product(runs, self._prompts, self._sampling):
            yield task_id, name, run

    def _is_answered(self, key: Key) -> bool:
        return key in self._file.entries and self._file.entries[key].is_answered

    def _request(self, key: Key) -> Request:
        prompt = self._prompts[key[0]]
        return Request(key, prompt, Origin(self._access.url, self._sampling[key[1]], prompt.digest))

    def _check_that_nothing_mixes(self) -> None:
        path, moved = self._file.path, {}
        for (task_id, name, _), entry in self._file.entries.items():
            if not entry.is_answered:
                continue
            base_url, sampling, prompt_digest = entry.origin
            if task_id in self._prompts and self._prompts[task_id].digest != prompt_digest:
                raise InputError(
                    f"{path} holds answers to another prompt for {task_id}; "
                    "restore the task and templates, or use another file"
                )
            if (now := self._sampling.get(name, sampling)) != sampling:
                raise InputError(
                    f"{path} holds answers of {name} under the settings {json.dumps(sampling)}, "
                    f"not {json.dumps(now)}; restore those, or use another file"
                )
            if name in self._sampling and base_url != self._access.url:
                moved[name] = base_url
        for name, base_url in moved.items():
            self._tell(f"Earlier answers of {name} came from another address, {base_url}")
