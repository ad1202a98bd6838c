"""Mutants a second of `assay score` against PIT, gremlins and mutmut. See docs/benchmarks.md."""

import asyncio
import importlib
import statistics
from collections import defaultdict
from collections.abc import Sequence

from assay_languages.errors import AssayError
from benchmarks import workload
from benchmarks.command import JOBS, chosen_answers, new_parser, positive, print_row
from benchmarks.peers.peer import Peer, Tally, time_peer
from benchmarks.scoring import score
from benchmarks.workload import Answer

# Each module has a `PEER`.
_PEERS = {"java": "pit", "go": "gremlins", "python": "mutmut"}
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
    add("--sample", type=positive, default=8, help="of them for the peer (default: 8)")
    parser.set_defaults(generated=600)
    arguments = parser.parse_args()
    options = ["--jobs", str(JOBS), "--extract", arguments.extract]
    print_row(_COLUMNS)
    print_row(["---"] * len(_COLUMNS))
    for language, answers in chosen_answers(arguments).items():
        groups = _passing_by_task(answers, arguments.tasks, options)
        chosen = [
            [group[position] for position in workload.spread(len(group), arguments.each)]
            for group in groups
        ]
        peer = importlib.import_module(f"benchmarks.peers.{_PEERS[language]}").PEER
        _compare(peer, chosen, options, arguments.sample)


def _passing_by_task(
    answers: Sequence[Answer], count: int, options: Sequence[str]
) -> list[list[Answer]]:
    """The passing answers of some tasks. This also installs all that Assay needs for them."""
    by_task = defaultdict(list)
    for answer in answers:
        by_task[answer.task.task_id].append(answer)
    large = [group for group in by_task.values() if len(group) >= _FEWEST_RESPONSES]
    # An even spread over the tasks comes first, and the others stand in for those that will not do.
    order = dict.fromkeys([*workload.spread(len(large), count), *range(len(large))])
    found = []
    for group in map(large.__getitem__, order):
        statuses = score(group, [*options, "--measure", "run"]).statuses
        passing = [each for each, status in zip(group, statuses, strict=True) if status == "passed"]
        if len(passing) >= _FEWEST_RESPONSES and _tallies(passing[:1], options)[1][0].total >= (
            _FEWEST_MUTANTS
        ):
            found.append(passing)
        if len(found) == count:
            break
    if not found:
        raise SystemExit(f"No task has {_FEWEST_RESPONSES} passing responses and enough mutants")
    return found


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
        sample += [ranked[position] for position in workload.spread(len(ranked), size)]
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
    try:
        main()
    except AssayError as error:
        raise SystemExit(str(error)) from None
