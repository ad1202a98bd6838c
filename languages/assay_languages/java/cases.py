"""Hands cases to a JVM: the arguments of calls, and input on a real stdin."""

import json
from collections.abc import Sequence
from dataclasses import replace

from assay_languages.errors import InputError
from assay_languages.execution import Execution
from assay_languages.java.jvm import ran_out_of_memory
from assay_languages.java.runners import Job, Runners, allow, cut_short, request_for
from assay_languages.transcript import Transcript
from assay_proto.v1.task_pb2 import Case, Limits

_LEAST_SECONDS = 0.001


def arguments_of(cases: Sequence[Case]) -> list[str]:
    """The worker's `JsonReader` relies on their being well formed."""
    for number, case in enumerate(cases, 1):
        try:
            arguments = json.loads(case.input)
        except (ValueError, RecursionError) as error:
            raise InputError(f"the input of case {number} is not JSON: {error}") from None
        if not isinstance(arguments, list):
            raise InputError(f"the input of case {number} is not an array of arguments")
    return [case.input for case in cases]


async def run_each_alone(runners: Runners, job: Job, cases: Sequence[Case]) -> Execution:
    """Gives each case a JVM of its own, and what the cases before it have left of the limits."""
    transcript, left = Transcript(0), Limits()
    left.CopyFrom(job.limits)
    for name, case in ((str(number), case) for number, case in enumerate(cases)):
        jvm = await runners.start_alone(job, case.input.encode())
        try:
            process, allowed = jvm.process, Limits()
            allowed.CopyFrom(job.limits)
            allowed.output_bytes = left.output_bytes
            allow(process, allowed, left)
            transcript.record({"event": "start", "test": name})
            process.send(request_for(replace(job, orders=("once", name)), transcript.token))
            await transcript.read(process)
            ending = await process.wait()
            if ending.limit or ran_out_of_memory(ending) or ending.returncode < 0:
                cut_short(transcript, process, ending, job)
                break
            stdout, stderr = process.peek_output()
            if name in transcript.running:
                transcript.record(_end(name, ending.returncode, stdout))
            transcript.collect(process)
        finally:
            await jvm.close()
        left.cpu_seconds = max(left.cpu_seconds - ending.cpu_seconds, _LEAST_SECONDS)
        left.output_bytes = max(left.output_bytes - len(stdout) - len(stderr), 1)
    return transcript.execution()


def _end(name: str, returncode: int, stdout: bytes) -> dict[str, str]:
    event = {"event": "end", "test": name}
    if returncode:
        return {**event, "outcome": "errored", "message": f"exited with code {returncode}"}
    return {**event, "outcome": "passed", "value": stdout.decode(errors="replace")}
