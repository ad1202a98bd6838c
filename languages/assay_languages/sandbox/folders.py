"""Fills and empties folders in which a sample may have left anything."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """`folder` must be one that no sample has written to since it was emptied."""
    for parent in {os.path.dirname(path) for path in files} - {""}:
        os.makedirs(os.path.join(folder, parent), exist_ok=True)
    for path, content in files.items():
        with open(os.path.join(folder, path), "wb") as file:
            file.write(content)


def empty(folder: Path) -> None:
    """Follows no link. The folder itself stays, since mounts and Landlock rules refer to it."""
    os.chmod(folder, 0o700)
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                remove(entry.path)
            else:
                os.unlink(entry.path)


def remove(folder: Path | str) -> None:
    try:
        shutil.rmtree(folder)
    except FileNotFoundError:
        pass
    except (OSError, RecursionError):
        # Unlike rmtree, these cope with locked and very deep folders. They follow no link within.
        subprocess.run(["chmod", "-R", "u+rwx", "--", folder], capture_output=True)
        subprocess.run(["rm", "-rf", "--", folder], capture_output=True)
