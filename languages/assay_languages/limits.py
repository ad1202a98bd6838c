"""What a response may consume, and how large inputs may be."""

import math

from assay_languages.errors import InputError
from assay_proto.v1.task_pb2 import Limits

MIB = 1 << 20

MAX_RESPONSE_BYTES = MIB
MAX_TASK_BYTES = 32 * MIB
MAX_TASK_FILES = 5000

_DEFAULTS = Limits(cpu_seconds=10, memory_bytes=1024 * MIB, output_bytes=8 * MIB, processes=256)
_WALL_PER_CPU_SECOND = 3

STALLED = "the machine kept it waiting"
"""In the reason of a timeout that may not be the code's own doing."""

# Compilers have their own allowance, so that tight limits on tests cause no compile errors.
COMPILER_LIMITS = Limits(
    cpu_seconds=60, wall_seconds=120, memory_bytes=2048 * MIB, output_bytes=8 * MIB, processes=512
)
LINTER_LIMITS = Limits(
    cpu_seconds=20, wall_seconds=120, memory_bytes=1024 * MIB, output_bytes=8 * MIB, processes=512
)

# For a reference that supplies the expected values, which it does once for every run's limits.
REFERENCE_LIMITS = COMPILER_LIMITS


def with_defaults(given: Limits | None = None) -> Limits:
    limits = Limits()
    limits.CopyFrom(_DEFAULTS)
    limits.MergeFrom(given or Limits())
    if not limits.HasField("wall_seconds"):
        limits.wall_seconds = limits.cpu_seconds * _WALL_PER_CPU_SECOND
    for field, value in limits.ListFields():
        if not 0 < value < math.inf:
            raise InputError(f"The limit {field.name} is {value:g}; it must be a positive number")
    return limits
