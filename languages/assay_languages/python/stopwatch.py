"""Times a solution in forks of the bare zygote."""

import json
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from assay_languages.python.libraries import Installed
from assay_languages.sandbox.process import Process
from assay_languages.sandbox.site import Site
from assay_languages.stopwatch import Order
from assay_proto.v1.task_pb2 import Limits

if TYPE_CHECKING:
    from assay_languages.python.driver import PythonDriver


@dataclass(frozen=True)
class PythonStopwatch:
    driver: "PythonDriver"
    files: Mapping[str, bytes]
    job: Mapping[str, Any]
    installed: Installed
    compiler_threads = ()
    weighs_apart = False

    @property
    def site(self) -> Site:
        return self.driver.site

    @asynccontextmanager
    async def start(self, token: str, limits: Limits, *, weighing: bool) -> AsyncIterator[Process]:
        async with self.driver.sandboxes.bare_zygotes(self.installed).take() as zygote:
            zygote.reset(self.files)
            process = await self.driver.start(zygote, "stopwatch", self.installed.read, limits)
            process.send(json.dumps({**self.job, "token": token}).encode() + b"\n")
            yield process
            await process.kill()

    def request(self, token: str, order: Order, input_json: str) -> bytes:
        text = input_json.encode()
        return b"%d\n%b" % (len(text), text)
