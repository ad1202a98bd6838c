"""Fits the files that matter into the limits of a task."""

from collections.abc import Iterable

from assay.projects.listing import Listing
from assay_languages.errors import InputError
from assay_languages.limits import MAX_TASK_BYTES, MAX_TASK_FILES, MIB
from assay_languages.workspace import Selection, folders_above

# Room for the task's other fields, and for the framing of each file.
_ROOM = MAX_TASK_BYTES - (1 << 14)
_FRAMING_BYTES = 16


def gather(files: Listing, selection: Selection, pair: tuple[str, str]) -> tuple[list[str], int]:
    """The paths to take, and how many wanted ones did not fit."""
    taken = list(selection.needed)
    if len(taken) > MAX_TASK_FILES:
        raise InputError(f"{pair[0]} needs {len(taken):,} files; the limit is {MAX_TASK_FILES:,}")
    room = _ROOM - sum(_cost(path, files.size(path) or 0) for path in taken)
    if room < 0:
        largest = max(taken, key=lambda path: files.size(path) or 0)
        raise InputError(
            f"the files that {pair[0]} needs are over the limit of {MAX_TASK_BYTES // MIB} MiB; "
            f"the largest is {largest}"
        )
    wanted = set(selection.wanted) - selection.needed
    costs = {path: _cost(path, size) for path in wanted if (size := files.size(path)) is not None}
    all_fit = len(taken) + len(costs) <= MAX_TASK_FILES and sum(costs.values()) <= room
    for path in costs if all_fit else _nearest_first(costs, pair):
        if len(taken) < MAX_TASK_FILES and costs[path] <= room:
            taken.append(path)
            room -= costs[path]
    return taken, len(selection.needed) + len(wanted) - len(taken)


def _nearest_first(paths: Iterable[str], pair: tuple[str, str]) -> list[str]:
    near = {folder for path in pair for folder in folders_above(path)}

    def distance(path: str) -> tuple[int, int, str]:
        above = folders_above(path)
        steps = next(index for index, folder in enumerate(above) if folder in near)
        return steps - len(above), steps, path

    return sorted(paths, key=distance)


def _cost(path: str, size: int) -> int:
    return size + len(path.encode()) + _FRAMING_BYTES
