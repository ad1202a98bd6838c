"""Which processes spend a response's CPU time under `--measure run`. See docs/benchmarks.md."""

import contextlib
import time
from collections.abc import Sequence

import psutil

from benchmarks.command import (
    JOBS,
    chosen_answers,
    new_parser,
    print_heading,
    print_row,
    run_benchmark,
)
from benchmarks.scoring import score, usage

_LONG_LIVED_SECONDS = 1
_ROLES = ("Orchestrator", "Analyzer", "Warm workers")
_COLUMNS = ("Language", *_ROLES, "Brief processes", "All", "Start-up", "Kernel", "Page faults")


def main() -> None:
    arguments = new_parser("costs", __doc__).parse_args()
    options = ["--jobs", str(JOBS), "--extract", arguments.extract, "--measure", "run"]
    print_heading(_COLUMNS)
    for language, answers in chosen_answers(arguments).items():
        first = answers[score(answers, options).statuses.index("passed")]
        start_up = usage([first], options).cpu_seconds
        tally = _Tally()
        used = usage(answers, options, tally.look)
        seconds = [*map(tally.seconds_of, _ROLES)]
        seconds += [used.cpu_seconds - sum(seconds), used.cpu_seconds]
        seconds += [start_up, used.kernel_seconds]
        cells = (f"{1000 * each / len(answers):.1f}" for each in seconds)
        print_row([language, *cells, f"{used.page_faults // len(answers):,}"])


class _Tally:
    """The time of each long-lived process when it was last seen, without its children's."""

    def __init__(self) -> None:
        self._born: dict[psutil.Process, float] = {}
        self._seen: dict[psutil.Process, tuple[str, float]] = {}

    def look(self, processes: Sequence[psutil.Process]) -> None:
        now = time.monotonic()
        for process in processes:
            if now - self._born.setdefault(process, now) >= _LONG_LIVED_SECONDS:
                with contextlib.suppress(psutil.NoSuchProcess):
                    role = _role_of(process, processes[0])
                    self._seen[process] = role, sum(process.cpu_times()[:2])

    def seconds_of(self, role: str) -> float:
        return sum(seconds for its_role, seconds in self._seen.values() if its_role == role)


def _role_of(process: psutil.Process, command: psutil.Process) -> str:
    if process is command:
        return "Orchestrator"
    return "Analyzer" if "assay.analyzer" in process.cmdline() else "Warm workers"


if __name__ == "__main__":
    run_benchmark(main)
