"""Mutants a second of `assay score` against PIT, gremlins and mutmut. See docs/benchmarks.md."""

import asyncio
import statistics
from collections import defaultdict
from collections.abc import Sequence

from assay_analyzers.coverage.instrument import instrument
from assay_analyzers.mutation.generate import generate, spread
from assay_languages.registry import LANGUAGES
from assay_proto.v1.task_pb2 import Task
from benchmarks.command import (
    JOBS,
    chosen_answers,
    new_parser,
    positive,
    print_heading,
    print_row,
    run_benchmark,
)
from benchmarks.peers import gremlins, mutmut, pit
from benchmarks.peers.peer import Peer, Tally, time_peer
from benchmarks.scoring import score
from benchmarks.workload import Answer

_PEERS: dict[str, Peer] = {"java": pit.PEER, "go": gremlins.PEER, "python": mutmut.PEER}
# From files that check one value to thorough ones.
_GENERATED_TESTS = range(1, 9)
_FEWEST_RESPONSES = 20
_FEWEST_MUTANTS = 5
_COLUMNS = (
    *("Language", "Tasks", "Responses", "Mutants", "Assay, a second", "Peer", "Timed on"),
    *("Its mutants", "Peer, a second", "Ratio", "Rank correlation, by task"),
)


def main() -> None:
    parser = new_parser("mutation", __doc__)
    add = parser.add_argument
    add("--tasks", type=positive, default=3, help="a language (default: 3)")
    add("--each", type=positive, default=60, help="most responses a task (default: 60)")
    add("--sample", type=positive, default=6, help="of them for the peer (default: 6)")
    parser.set_defaults(generated=400)
    arguments = parser.parse_args()
    options = ["--jobs", str(JOBS), "--extract", arguments.extract]
    print_heading(_COLUMNS)
    for language, answers in chosen_answers(arguments, _GENERATED_TESTS).items():
        groups = _passing_by_task(answers, arguments.tasks, arguments.each, options)
        # What mutation needs is installed here, so that the measured run does not do it.
        _tallies(groups[0][:1], options)
        _compare(_PEERS[language], groups, options, arguments.sample)


def _passing_by_task(
    answers: Sequence[Answer], tasks: int, each: int, options: Sequence[str]
) -> list[list[Answer]]:
    """Passing answers to some of the tasks that are worth mutating."""
    groups = [
        group
        for group in _by_task(answers)
        if len(group) >= _FEWEST_RESPONSES and _mutant_count(group[0].task) >= _FEWEST_MUTANTS
    ]
    found: list[list[Answer]] = []
    # Only a run tells which answers pass, so tasks are tried a few at a time.
    rounds = max(len(groups) // (2 * tasks), 1)
    for first in range(min(rounds, len(groups))):
        tried = [answer for group in groups[first::rounds] for answer in spread(group, 4 * each)]
        ran = zip(tried, score(tried, [*options, "--measure", "run"]).statuses, strict=True)
        passing = _by_task([answer for answer, status in ran if status == "passed"])
        found += [spread(group, each) for group in passing if len(group) >= _FEWEST_RESPONSES]
        if len(found) >= tasks:
            break
    if not found:
        raise SystemExit(f"No task has {_FEWEST_RESPONSES} passing responses and enough mutants")
    return spread(found, tasks)


def _by_task(answers: Sequence[Answer]) -> list[list[Answer]]:
    groups = defaultdict(list)
    for answer in answers:
        groups[answer.task.task_id].append(answer)
    return list(groups.values())


def _mutant_count(task: Task) -> int:
    language, source = LANGUAGES[task.language], task.files[task.source_path]
    return len(generate(language, source, instrument(language, source)).descriptions)


def _tallies(answers: Sequence[Answer], options: Sequence[str]) -> tuple[float, list[Tally]]:
    scored = score(answers, [*options, "--measure", "mutation"])
    found = [row["mutation"] for row in scored.results]
    return scored.seconds, [Tally(each["killed"], each["total"]) for each in found]


def _compare(
    peer: Peer, groups: Sequence[Sequence[Answer]], options: Sequence[str], size: int
) -> None:
    answers = [answer for group in groups for answer in group]
    seconds, tallies = _tallies(answers, options)
    ours = {
        answer.row: each.killed / each.total for answer, each in zip(answers, tallies, strict=True)
    }
    sample = []
    for group in groups:
        ranked = sorted(group, key=lambda answer: ours[answer.row])
        sample += spread(ranked, size)
    timed = zip(sample, asyncio.run(time_peer(peer, sample, JOBS)), strict=True)
    reported = [(answer, took, tally) for answer, (took, tally) in timed if tally and tally.total]
    if not reported:
        raise SystemExit(f"{peer.name} reported no mutants")
    scores = defaultdict(list)
    for answer, _, tally in reported:
        scores[answer.task.task_id].append((ours[answer.row], tally.killed / tally.total))
    mutants = sum(each.total for each in tallies)
    its_mutants = sum(tally.total for _, _, tally in reported)
    rate, its_rate = mutants / seconds, its_mutants * JOBS / sum(took for _, took, _ in reported)
    print_row(
        [
            *(answers[0].task.language, str(len(groups)), str(len(answers)), f"{mutants:,}"),
            *(f"{rate:.0f}", peer.name, f"{len(reported)} of {len(sample)}", f"{its_mutants:,}"),
            *(f"{its_rate:.1f}", f"{rate / its_rate:.1f}x"),
            ", ".join(map(_rank_correlation, scores.values())),
        ]
    )


def _rank_correlation(pairs: Sequence[tuple[float, float]]) -> str:
    """Spearman's. There is none when either tool gives every response the same score."""
    try:
        return f"{statistics.correlation(*map(_ranks, zip(*pairs, strict=True))):.2f}"
    except statistics.StatisticsError:
        return "tied"


def _ranks(values: Sequence[float]) -> list[float]:
    order = sorted(values)
    return [order.index(value) + (order.count(value) - 1) / 2 for value in values]


if __name__ == "__main__":
    run_benchmark(main)
