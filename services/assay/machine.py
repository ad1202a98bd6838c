"""What differs between the systems on which Assay is a client."""

import os
import sys

from assay_languages.errors import SetupError


def core_count() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def require_linux(what: str, otherwise: str) -> None:
    if sys.platform != "linux":
        raise SetupError(f"{what} needs Linux. On this system, {otherwise}.")
