"""What running code leaves behind that forks would share, and so could pass between trials."""

from os import WNOHANG, listdir, scandir, waitpid


def files_in(folders: list[str]) -> set[tuple[str, int, int]] | None:
    """Each path with its size and time of change. None if some cannot be seen."""
    found = set()
    waiting = folders.copy()
    try:
        while waiting:
            for entry in scandir(waiting.pop()):
                facts = entry.stat(follow_symlinks=False)
                found.add((entry.path, facts.st_size, facts.st_ctime_ns))
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
    except OSError:
        return None
    return found


def holdings() -> tuple[int, int, int]:
    """How many threads, descriptors and shared mappings this process has."""
    with open("/proc/self/maps", "rb") as maps:
        shared = maps.read().count(b" rw-s ")
    return len(listdir("/proc/self/task")), len(listdir("/proc/self/fd")), shared


def has_children() -> bool:
    try:
        waitpid(-1, WNOHANG)
    except ChildProcessError:
        return False
    return True
