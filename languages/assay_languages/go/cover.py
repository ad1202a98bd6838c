"""Reads the profile that Go's cover writes."""

import os
import re
import stat
from itertools import accumulate
from pathlib import Path

from assay_languages.limits import MIB
from assay_proto.v1.result_pb2 import Count, Coverage, NativeCoverage

_MAX_BYTES = 64 * MIB


def native_coverage(profile: Path, name: str, line_count: int) -> Coverage | None:
    """For the file that cover calls `name`. A run that crashed or was stopped leaves no profile."""
    text = _read_untrusted(profile)
    if not text.startswith("mode: "):
        return None
    block = rf"(?m)^{re.escape(name)}:(\d{{1,9}})\.\d+,(\d{{1,9}})\.\d+ (\d{{1,4}}) (\d{{1,19}})$"
    statements = Count()
    # For each line, how many more blocks begin than end there: of those missed, and of those run.
    changes = [[0] * (line_count + 2), [0] * (line_count + 2)]
    for found in re.finditer(block, text):
        first, last, size, runs = map(int, found.groups())
        if size and first <= last <= line_count and statements.total < 1 << 31:
            statements.total += size
            statements.covered += size * bool(runs)
            changes[bool(runs)][first] += 1
            changes[bool(runs)][last + 1] -= 1
    missed, ran = ({line for line, n in enumerate(accumulate(each)) if n} for each in changes)
    native = NativeCoverage(tool="go cover", statements=statements, covered_lines=sorted(ran))
    return Coverage(native=native, uncovered_lines=sorted(missed - ran))


def _read_untrusted(path: Path) -> str:
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    except OSError:
        return ""
    try:
        is_file = stat.S_ISREG(os.fstat(descriptor).st_mode)
        return os.read(descriptor, _MAX_BYTES).decode(errors="replace") if is_file else ""
    finally:
        os.close(descriptor)
