"""Spares the compiler the tests that will not run, which are often most of a package.

A function named `_` is type-checked like any other, but gets no code.
"""

import re
from collections import Counter
from collections.abc import Sequence

from assay_languages.go.sources import Source

_DECLARED = re.compile(rb"^func (\w+)\(", re.MULTILINE)
_WORD = re.compile(rb"^[ \t]*//.*|(\w+)", re.MULTILINE)
_ENTRY = re.compile(r"Test(?!Main$)|Benchmark|Fuzz|Example")


def idle_tests(source: Source, folder: Sequence[Source]) -> frozenset[str]:
    """Those that no other file calls or clashes with."""
    names = frozenset(filter(_ENTRY.match, source.declares))
    return names.difference(*(each.mentions for each in folder if each is not source))


def without(text: bytes, idle: frozenset[str]) -> bytes:
    """No column moves. A test that its own file calls stays."""
    uses = Counter(_WORD.findall(text))

    def blank(found: re.Match[bytes]) -> bytes:
        unused = uses[found[1]] == 1 and found[1].decode() in idle
        return b"func %s(" % b"_".ljust(len(found[1])) if unused else found[0]

    return _DECLARED.sub(blank, text)
