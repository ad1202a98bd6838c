"""Runs a command as an ordinary user, when the tests themselves run as root."""

import os
import stat
import sys
from pathlib import Path

import assay
from assay_languages.cache import shelf
from assay_languages.sandbox import paths

NOBODY = 65534

_BECOME_NOBODY = f"""
import os, sys
os.setgroups([]); os.setgid({NOBODY}); os.setuid({NOBODY})
os.execv(sys.argv[1], sys.argv[1:])
"""


def as_nobody(bubblewrap, folder):
    """The start of a command line. `folder`, and a home in which tools stay installed, are theirs.

    Root's home often holds Python and the checkout, so a private mount table opens a way to those.
    """
    home = shelf("tests-as-nobody")
    for path in (home, folder, *folder.rglob("*")):
        os.chown(path, NOBODY, NOBODY)
    checkout = Path(assay.__file__).parents[2]
    needed = sorted({checkout, Path(sys.prefix), Path(sys.base_prefix), home, folder})
    line = [bubblewrap, "--dev-bind", "/", "/"]
    for closed in sorted({up for path in needed if (up := _outermost_closed_parent(path))}):
        line += ["--tmpfs", closed]
    for path in needed:
        for parent in reversed(path.parents):
            line += ["--dir", parent]
        line += ["--bind", path, path]
    line += ["--setenv", "HOME", home, "--setenv", "ASSAY_CACHE_DIR", home / "cache"]
    return [*line, "--chdir", folder, paths.PYTHON, "-c", _BECOME_NOBODY]


def _outermost_closed_parent(path):
    return next((up for up in reversed(path.parents) if not up.stat().st_mode & stat.S_IXOTH), None)
