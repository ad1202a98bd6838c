"""Keeps the worker's own frames from counting against a solution's recursion."""

import sys
from traceback import walk_stack


def make_room() -> None:
    """As if the caller's next call were a script's top level."""
    depth = sum(1 for _ in walk_stack(sys._getframe(1)))
    # The call of `exec` counts too.
    sys.setrecursionlimit(sys.getrecursionlimit() + depth + 1)
