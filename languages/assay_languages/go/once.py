"""Work that many callers need and none of them owns."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")


class Once(Generic[T]):
    """Keeps each key's result. If the caller at work fails or leaves, the next takes over."""

    def __init__(self) -> None:
        self._results: dict[str, T] = {}
        self._turns = WeakValueDictionary[str, asyncio.Lock]()

    async def get(self, key: str, make: Callable[[], Coroutine[Any, Any, T]]) -> T:
        if key not in self._results:
            turn = self._turns.setdefault(key, asyncio.Lock())
            async with turn:
                if key not in self._results:
                    self._results[key] = await make()
        return self._results[key]

    def forget(self, key: str) -> None:
        self._results.pop(key, None)
