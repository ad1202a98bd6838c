"""Forks for each trial of one answer, in a confined child of the zygote.

An early server's forks import the source and collect the tests themselves. A late server does both
once, and its forks only give the source's functions new code.
"""

import builtins
import ctypes
import gc
import os
import sys
from inspect import CO_OPTIMIZED
from json import loads as parse_json
from marshal import loads as unmarshal
from os import _exit, close, pread, wait4
from pathlib import Path
from signal import SIGKILL
from types import AsyncGeneratorType, CodeType, CoroutineType, FunctionType, GeneratorType
from typing import Any, NoReturn

from _pytest.assertion import rewrite

from assay_languages.python.worker import session as sessions
from assay_languages.python.worker import source, traces
from assay_languages.python.worker.answer import Runner
from assay_languages.python.worker.channel import Probes, Send
from assay_languages.python.worker.trial import Record, Trial, keys_of
from assay_languages.python.worker.variants import STEP, flatten
from assay_languages.sandbox.warden import kernel
from assay_languages.sandbox.warden.messages import REQUESTS_FD

# Unlike os.fork, it runs no hooks: `random` keeps the seed that the answer gave it.
_fork = ctypes.PyDLL(None).fork
_SUSPENDED = {GeneratorType: "gi_code", CoroutineType: "cr_code", AsyncGeneratorType: "ag_code"}


class TrialServer:
    def __init__(self, runner: Runner, job: dict[str, Any], send: Send) -> None:
        self._runner, self._job, self._send = runner, job, send
        self._answer_file = os.path.abspath(job["test_path"])
        self._source_file = os.path.abspath(job["source_path"])
        self._folders = [os.getcwd(), os.environ["TMPDIR"]]
        self._files = traces.files_in(self._folders)
        self._variants = os.open(job["variants"], os.O_RDONLY)
        self._codes = {self._source_file: self._load(job["control"])}
        self._record = Record()
        self._probes = Probes(1, descriptor=-1)
        self._reporter = runner.reporter_for(job)
        self._functions: list[tuple[FunctionType, int]] = []
        source.substitute(self._codes)
        # Whatever a trial leaves running then becomes a child of this process.
        kernel.prctl(kernel.PR_SET_CHILD_SUBREAPER, 1)

    def serve(self) -> NoReturn:
        with open(REQUESTS_FD, "rb", closefd=False) as requests:
            self._send("ready", **self._get_ready_late() if self._job["late"] else self._rewrite())
            gc.freeze()
            for line in requests:
                self._record.write()
                if (pid := _fork()) == 0:
                    try:
                        self._try(parse_json(line))
                    finally:
                        _exit(0)
                if pid < 0:
                    raise OSError("cannot fork for a trial")
                _, status, usage = wait4(pid, 0)
                self._send(
                    "tried",
                    **self._record.read(),
                    cpu_seconds=usage.ru_utime + usage.ru_stime,
                    killed=status == SIGKILL,
                    clean=self._is_clean(),
                )
        _exit(0)

    def _rewrite(self) -> dict[str, Any]:
        """Spares each early fork the rewriting of the answer's asserts."""
        if not self._job["configured"]:
            answer, rewrite_test = Path(self._answer_file), rewrite._rewrite_test
            ready = rewrite_test(answer, self._runner.session.config)
            vars(rewrite)["_rewrite_test"] = lambda file, config: (
                ready if file == answer else rewrite_test(file, config)
            )
        return {}

    def _get_ready_late(self) -> dict[str, Any]:
        """Collects, and tells which parts of the source have had their effect by then."""
        parts = flatten(self._codes[self._source_file])
        numbers = {id(part): number for number, part in enumerate(parts)}
        # The bodies of the module and its classes take no step, and have run.
        used = {id(part) for part in parts if not part.co_flags & CO_OPTIMIZED}
        names: list[str] = []

        def note_inspection(event: str, arguments: tuple[Any, ...]) -> None:
            if event == "object.__getattr__" and arguments[1] == "__code__" and watching:
                watching.pop()  # The next line raises this very event.
                used.add(id(arguments[0].__code__))
                watching.append(True)

        watching = [True]
        sys.addaudithook(note_inspection)
        vars(builtins)[STEP] = lambda: used.add(id(sys._getframe(1).f_code))
        held = traces.holdings()
        self._collect(lambda event, tests=(), **_: names.extend(tests))
        watching.clear()
        for item in self._session.items:
            _ = item.location  # It is cached, which spares every fork finding it.
        for thing in gc.get_objects():
            if type(thing) is FunctionType and id(thing.__code__) in numbers:
                self._functions.append((thing, numbers[id(thing.__code__)]))
            elif attribute := _SUSPENDED.get(type(thing)):
                used.add(id(getattr(thing, attribute)))
        return {
            "keys": dict(zip(names, self._keys, strict=False)),
            "used": [numbers[part] for part in used if part in numbers],
            "forkable": self._is_clean() and traces.holdings() == held,
        }

    def _collect(self, hear: Send) -> None:
        self._reporter.begin(self._answer_file, hear, self._probes)
        self._session = self._runner.enter(self._job, self._answer_file, self._reporter)
        sessions.collect(self._session, self._answer_file)
        self._keys = keys_of(self._session.items)

    def _try(self, request: dict[str, Any]) -> NoReturn:
        code = self._codes[self._source_file] = self._load(request["variant"])
        close(REQUESTS_FD)
        close(self._variants)
        trial = Trial(request["tests"], request["max_steps"], self._record)
        del request
        if self._job["late"]:
            parts = flatten(code)
            for function, number in self._functions:
                function.__code__ = parts[number]
            self._reporter.begin(self._answer_file, trial.hear, self._probes)
        else:
            self._collect(trial.hear)
        if self._reporter.collection_fault:
            trial.end("FAILED")
        trial.run(self._session, self._keys)

    def _load(self, place: tuple[int, int]) -> CodeType:
        offset, size = place
        return source.filed_under(self._source_file, unmarshal(pread(self._variants, size, offset)))

    def _is_clean(self) -> bool:
        return not traces.has_children() and traces.files_in(self._folders) == self._files
