"""The host's end of what `worker.channel` reads: one JSON object a line."""

import json
from collections.abc import Mapping
from typing import Any

from assay_languages.execution import Execution
from assay_languages.sandbox.process import Process
from assay_languages.transcript import Transcript


def send(process: Process, request: Mapping[str, Any]) -> None:
    process.send(json.dumps(request).encode() + b"\n")


async def perform(process: Process, job: Mapping[str, Any], transcript: Transcript) -> Execution:
    send(process, {**job, "token": transcript.token})
    return await transcript.follow(process)
