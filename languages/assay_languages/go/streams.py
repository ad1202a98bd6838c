"""Runs a solution's own main on each input, in a new process each time."""

import dataclasses
import time
from collections.abc import Iterable

from assay_languages.execution import Execution, Stop, TestRun
from assay_languages.go.runner import CRASH, CRASH_CODE, EXHAUSTED, Suite, charge, largest_stack
from assay_languages.go.workers import Worker
from assay_languages.transcript import Transcript
from assay_proto.v1.result_pb2 import (
    OUTCOME_ERRORED,
    OUTCOME_PASSED,
    STATUS_MEMORY_LIMIT,
    STATUS_TIMEOUT,
    TestResult,
)
from assay_proto.v1.task_pb2 import Limits


async def run_streams(
    worker: Worker, suite: Suite, inputs: Iterable[str], limits: Limits
) -> Execution:
    transcript = Transcript(0)
    execution = transcript.execution()
    left = Limits()
    left.CopyFrom(limits)
    for number, text in enumerate(inputs):
        if min(left.cpu_seconds, left.wall_seconds) <= 0:
            transcript.stop(Stop(STATUS_TIMEOUT, f"used up its time in {number} cases"))
            break
        case = dataclasses.replace(suite, stdin=text.encode())
        case.reset(worker)
        began = time.monotonic()
        process = await case.start(
            worker, left, transcript.token, largest_stack(limits), (), is_brief=True
        )
        ending = await process.wait()
        stdout, stderr = process.peek_output()
        transcript.collect(process)
        run = TestRun(TestResult(name=str(number), outcome=OUTCOME_ERRORED))
        execution.tests.append(run)
        crash = (
            CRASH.search(stderr.decode(errors="replace"))
            if ending.returncode == CRASH_CODE
            else None
        )
        if ending.limit:
            shared = number and ending.limit.status != STATUS_MEMORY_LIMIT
            run.result.message = ending.limit.reason + ", all that earlier cases left" * bool(
                shared
            )
            transcript.stop(Stop(ending.limit.status, run.result.message))
            break
        if crash:
            run.result.message = crash[0][:500]
            if EXHAUSTED.match(crash[0]):
                reason = f"asked for more than its limit: {run.result.message}"
                transcript.stop(Stop(STATUS_MEMORY_LIMIT, reason))
                break
        elif ending.returncode:
            run.result.message = f"exited with code {ending.returncode}"
            execution.killed |= ending.killed
        else:
            run.result.outcome, run.actual = OUTCOME_PASSED, stdout.decode(errors="replace")
        charge(left, ending, began, len(stdout) + len(stderr))
    return transcript.execution()
