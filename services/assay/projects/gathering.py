"""Fits the files that matter into the limits of a task."""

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
    near = {folder for path in pair for folder in folders_above(path)}

    def distance(path: str) -> tuple[int, int, str]:
        above = folders_above(path)
        steps = next(index for index, folder in enumerate(above) if folder in near)
        return steps - len(above), steps, path

    wanted = sorted(set(selection.wanted) - selection.needed, key=distance)
    for path in wanted:
        if len(taken) == MAX_TASK_FILES:
            break
        if (size := files.size(path)) is not None and _cost(path, size) <= room:
            taken.append(path)
            room -= _cost(path, size)
    return taken, len(selection.needed) + len(wanted) - len(taken)


def _cost(path: str, size: int) -> int:
    return size + len(path.encode()) + _FRAMING_BYTES
