"""One trial, as the fork that runs it sees it."""

import builtins
import mmap
import struct
from collections import Counter
from itertools import chain, repeat
from operator import length_hint
from os import _exit, getpid
from typing import Any, NoReturn

import pytest

from assay_languages.python.worker.variants import STEP

_FATES = ("FAILED", "PASSED", "RAN_AWAY")
_RECORD = struct.Struct("qqq")


class Record:
    """How far a trial got, in memory that outlives its fork. Unless it says so, it failed."""

    def __init__(self) -> None:
        self._memory = mmap.mmap(-1, _RECORD.size)

    def write(self, fate: str = "FAILED", test: int = -1, steps: int = 0) -> None:
        _RECORD.pack_into(self._memory, 0, _FATES.index(fate), test, steps)

    def read(self) -> dict[str, Any]:
        fate, test, steps = _RECORD.unpack_from(self._memory)
        return {"fate": _FATES[fate % len(_FATES)], "test": test, "steps": steps}


def keys_of(items: list[pytest.Item]) -> list[str]:
    """Names that no mutant changes. A parameter set's own name may hold what the source gave."""
    uses: Counter[str] = Counter()
    keys = []
    for item in items:
        function = item.nodeid.partition("[")[0]
        uses[function] += 1
        keys.append(f"{function} {uses[function]}")
    return keys


class Trial:
    """`tests` has, for each selected test, the key of its item and its name if it is a subtest."""

    def __init__(self, tests: list[tuple[str, str]], max_steps: int, record: Record) -> None:
        self._record = record
        self._owner = getpid()
        self._selected: dict[str, dict[str, int]] = {}
        for position, (key, subtest) in enumerate(tests):
            self._selected.setdefault(key, {})[subtest] = position
        self._max_steps = max_steps
        self._steps_left = repeat(None, max_steps)
        # All in C, so a step is quick and needs no room on the stack.
        vars(builtins)[STEP] = chain(self._steps_left, iter(self._run_away, None)).__next__
        self._awaited: dict[str, int] = {}
        self._name = ""
        self._position = -1
        self._other_subtest_failed = False

    def run(self, session: pytest.Session, keys: list[str]) -> NoReturn:
        pairs = zip(keys, session.items, strict=True)
        chosen = {key: item for key, item in pairs if key in self._selected}
        session.items = items = list(chosen.values())
        for key, item, following in zip(chosen, items, [*items[1:], None], strict=False):
            self._awaited = self._selected[key]
            self._position = min(self._awaited.values())
            self._other_subtest_failed = False
            self._record.write(test=self._position)
            session.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
        self.end("PASSED")

    def hear(self, event: str, test: str = "", outcome: str = "", **_: object) -> None:
        """Takes the events of a `Reporter`. A skip would fail no build, so it kills no mutant."""
        failed = outcome in ("failed", "errored")
        if event == "start":
            self._name = test
        elif event in ("end", "group") and test == self._name:
            # A selected subtest that never came may have failed under another name.
            excused = self._other_subtest_failed and not self._awaited
            if (failed or self._other_subtest_failed) and not excused:
                self.end("FAILED")
        elif event == "end":
            position = self._awaited.pop(test.removeprefix(self._name), None)
            if failed and position is not None:
                self._position = position
                self.end("FAILED")
            self._other_subtest_failed |= failed

    def end(self, fate: str) -> NoReturn:
        if getpid() == self._owner:
            steps = self._max_steps - length_hint(self._steps_left)
            self._record.write(fate, self._position, steps)
        _exit(0)

    def _run_away(self) -> NoReturn:
        self.end("RAN_AWAY")
