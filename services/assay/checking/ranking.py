"""Puts candidate tests, or candidate sources, in order. assay.proto gives the order."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from assay.checking.fleet import Fleet
from assay.checking.stages import run_tests
from assay.checking.static import source_of
from assay.orchestrator.run import task_group
from assay.projects.subject import Subject
from assay_analyzers.graft import graft
from assay_languages.errors import InputError
from assay_languages.limits import MAX_RESPONSE_BYTES, MIB, with_defaults
from assay_languages.registry import language_named
from assay_proto.v1 import result_pb2 as pb
from assay_proto.v1.analyzer_pb2 import MEASURE_MUTATION, MEASURE_RUN
from assay_proto.v1.assay_pb2 import Candidate, Gain, RankedCandidate, RankResponse
from assay_proto.v1.task_pb2 import Limits, Task

_MOST_CANDIDATES = 64
_TEST_KINDS = {"test_file", "test"}
_RAN_TO_THE_END = (pb.STATUS_PASSED, pb.STATUS_FAILED, pb.STATUS_RUNTIME_ERROR)


async def rank(
    fleet: Fleet,
    subject: Subject,
    candidates: Sequence[Candidate],
    *,
    mutation: bool = True,
    limits: Limits | None = None,
) -> RankResponse:
    limits, are_tests = with_defaults(limits), _are_tests(candidates)
    trials = await asyncio.to_thread(
        lambda: [_applied(each, subject, f"candidate {n}") for n, each in enumerate(candidates)]
    )
    up_to = MEASURE_MUTATION if mutation and are_tests else MEASURE_RUN

    async def run(trial: Subject) -> pb.Result:
        return await run_tests(fleet, trial, up_to, limits, list_units=are_tests)

    # Alone at first, so that the others need send only what they change.
    existing = baseline = await run(subject)
    if are_tests and not existing.compiled:
        baseline = await run(replace(subject, tests=None))
    async with task_group() as group:
        runs = [group.create_task(run(trial)) for trial in trials]
    ranking = [
        RankedCandidate(
            index=index,
            file=(trial.tests or "") if are_tests else source_of(trial),
            result=ran.result(),
            gain=_gain(ran.result(), baseline) if are_tests else None,
        )
        for index, (trial, ran) in enumerate(zip(trials, runs, strict=True))
    ]
    if are_tests:
        ranking.sort(key=lambda e: _as_test(e, candidates[e.index], existing), reverse=True)
    else:
        ranking.sort(key=lambda entry: _as_source(entry.result), reverse=True)
    for result in (existing, *(entry.result for entry in ranking)):
        if result.passing_coverage.HasField("units"):
            result.passing_coverage.ClearField("units")
    return RankResponse(existing=existing, ranking=ranking)


def _are_tests(candidates: Sequence[Candidate]) -> bool:
    if not 1 <= len(candidates) <= _MOST_CANDIDATES:
        raise InputError(f"there are {len(candidates)} candidates; send 1 to {_MOST_CANDIDATES}")
    kinds = [candidate.WhichOneof("code") for candidate in candidates]
    if None in kinds:
        raise InputError(f"candidate {kinds.index(None)} has no code")
    if len({kind in _TEST_KINDS for kind in kinds}) > 1:
        raise InputError("some candidates are tests and some change the source; rank them apart")
    return kinds[0] in _TEST_KINDS


def _applied(candidate: Candidate, subject: Subject, name: str) -> Subject:
    kind = candidate.WhichOneof("code")
    if kind in _TEST_KINDS:
        tests = (candidate.test_file or candidate.test).removeprefix("\ufeff")
        _check_size(name, tests.encode())
        if kind == "test":
            if subject.tests is None:
                raise InputError(f"{name} is a bare test, and there is no test file to add it to")
            tests = graft(language_named(subject.task.language).GRAMMAR, subject.tests, tests)
            _check_size(f"the test file with {name}", tests.encode())
        return replace(subject, tests=tests)
    task, source = Task(), candidate.source_file.encode()
    task.CopyFrom(subject.task)
    if kind == "completion":
        change, before = candidate.completion, task.files[task.source_path]
        if (end := change.offset + change.length) > len(before):
            raise InputError(f"{name} reaches byte {end}, and the source has {len(before)}")
        source = before[: change.offset] + change.text.encode() + before[end:]
    _check_size(name, source)
    task.files[task.source_path] = source
    return replace(subject, task=task)


def _check_size(name: str, file: bytes) -> None:
    if len(file) > MAX_RESPONSE_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_RESPONSE_BYTES // MIB} MiB")


def _gain(result: pb.Result, baseline: pb.Result) -> Gain:
    if not (result.compiled and baseline.compiled):
        return Gain()
    if result.coverage.HasField("native"):
        now_run = set(result.coverage.native.covered_lines)
        return Gain(lines=sorted(now_run.difference(baseline.coverage.native.covered_lines)))
    now, before = result.passing_coverage, baseline.passing_coverage
    return Gain(
        statements=len(set(now.units.statements).difference(before.units.statements)),
        branches=len(set(now.units.branches).difference(before.units.branches)),
        lines=sorted(set(before.uncovered_lines).difference(now.uncovered_lines)),
        kills=_kills(result, baseline) if result.HasField("mutation") else (),
    )


def _kills(result: pb.Result, baseline: pb.Result) -> list[pb.Survivor]:
    # Two mutants of one line can read alike, so they are counted off.
    alive = Counter((each.line, each.operator, each.diff) for each in result.mutation.survivors)
    kills = []
    for mutant in baseline.mutation.survivors:
        alive[key := (mutant.line, mutant.operator, mutant.diff)] -= 1
        if alive[key] < 0:
            kills.append(mutant)
    return kills


def _as_test(entry: RankedCandidate, candidate: Candidate, existing: pb.Result) -> tuple[int, ...]:
    result, gain = entry.result, entry.gain
    # A bare test that adds no pass was skipped, was not found, or hides another of its name.
    passes_needed = 1 + (existing.tests.passed if candidate.HasField("test") else 0)
    is_sound = (
        result.status in _RAN_TO_THE_END
        and result.tests.passed >= passes_needed
        and _not_passing(result) <= _not_passing(existing)
    )
    gains = len(gain.kills), gain.branches, gain.statements, len(gain.lines)
    return is_sound, *gains, result.compiled


def _not_passing(result: pb.Result) -> set[str]:
    harmless = (pb.OUTCOME_PASSED, pb.OUTCOME_SKIPPED)
    return {test.name for test in result.tests.results if test.outcome not in harmless}


def _as_source(result: pb.Result) -> tuple[int, ...]:
    return result.status == pb.STATUS_PASSED, result.tests.passed, result.compiled
