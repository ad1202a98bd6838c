"""The tasks that an analyzer has prepared, by digest; the least recently used are dropped."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from dataclasses import dataclass

from assay.rpc.calls import ForgottenError
from assay_analyzers.prepared_task import PreparedTask
from assay_languages.cache import digest, shelf
from assay_languages.disk import DiskWatch
from assay_languages.errors import DiskFullError
from assay_languages.limits import MIB
from assay_proto.v1.task_pb2 import Task

_MAX_TASKS = 256
_MAX_BYTES = 128 * MIB


@dataclass
class _Entry:
    preparing: asyncio.Task[PreparedTask]
    size: int
    users: int = 0
    spoiled_by: DiskFullError | None = None
    """What it built meanwhile, such as its mutants, may be incomplete."""

    @property
    def is_prepared(self) -> bool:
        preparing = self.preparing
        return preparing.done() and not preparing.cancelled() and not preparing.exception()

    def drop(self) -> None:
        if self.is_prepared:
            self.preparing.result().close()
        self.preparing.cancel()


class TaskCache:
    def __init__(self, prepare: Callable[[Task], Coroutine[None, None, PreparedTask]]) -> None:
        self._prepare = prepare
        self._entries: OrderedDict[str, _Entry] = OrderedDict()
        self._disk = DiskWatch(shelf("scratch"))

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
            if entry.spoiled_by:
                raise entry.spoiled_by
            with self._disk.requiring_room():
                # One caller's cancellation must not spoil the preparation for the others.
                yield await asyncio.shield(entry.preparing)
        except DiskFullError as error:
            entry.spoiled_by = error
            raise
        finally:
            entry.users -= 1
            if not entry.users and (entry.spoiled_by or not entry.is_prepared):
                self._entries.pop(key).drop()
            self._trim()

    def _trim(self) -> None:
        size = sum(entry.size for entry in self._entries.values())
        while len(self._entries) > _MAX_TASKS or size > _MAX_BYTES:
            unused = next((key for key, entry in self._entries.items() if not entry.users), None)
            if unused is None:
                return
            dropped = self._entries.pop(unused)
            size -= dropped.size
            dropped.drop()
