"""The tasks that an analyzer has prepared, by digest; the least recently used are dropped."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from dataclasses import dataclass

from assay.server.calls import ForgottenError
from assay_analyzers.prepared import PreparedTask
from assay_languages.cache import digest
from assay_languages.limits import MIB
from assay_proto.v1.task_pb2 import Task

_MAX_TASKS = 256
_MAX_BYTES = 128 * MIB


@dataclass
class _Entry:
    preparing: asyncio.Task[PreparedTask]
    size: int
    users: int = 0

    @property
    def is_usable(self) -> bool:
        preparing = self.preparing
        return preparing.done() and not preparing.cancelled() and not preparing.exception()


class TaskCache:
    def __init__(self, prepare: Callable[[Task], Coroutine[None, None, PreparedTask]]) -> None:
        self._prepare = prepare
        self._entries: OrderedDict[str, _Entry] = OrderedDict()

    def add(self, task: Task) -> str:
        """Starts preparing it, unless that is done or under way. `use` must follow at once."""
        content = task.SerializeToString(deterministic=True)
        key = digest(content)
        if key not in self._entries:
            self._entries[key] = _Entry(asyncio.create_task(self._prepare(task)), len(content))
        return key

    @asynccontextmanager
    async def use(self, key: str) -> AsyncIterator[PreparedTask]:
        if not (entry := self._entries.get(key)):
            raise ForgottenError(f"no task with the digest {key[:64]!r} is prepared here")
        self._entries.move_to_end(key)
        entry.users += 1
        try:
            # One caller's cancellation must not spoil the preparation for the others.
            yield await asyncio.shield(entry.preparing)
        finally:
            entry.users -= 1
            if not entry.users and not entry.is_usable:
                self._entries.pop(key).preparing.cancel()
            self._trim()

    def _trim(self) -> None:
        size = sum(entry.size for entry in self._entries.values())
        while len(self._entries) > _MAX_TASKS or size > _MAX_BYTES:
            unused = next((key for key, entry in self._entries.items() if not entry.users), None)
            if unused is None:
                return
            dropped = self._entries.pop(unused)
            size -= dropped.size
            dropped.preparing.result().close()
