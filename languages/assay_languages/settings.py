"""Settings that describe the machine rather than a run, read from the environment."""

import os
from pathlib import Path

import platformdirs

from assay_languages.errors import InputError


def cache_folder() -> Path:
    chosen = os.environ.get("ASSAY_CACHE_DIR") or platformdirs.user_cache_dir("assay")
    return Path(chosen).expanduser().resolve()


def uses_system_toolchains() -> bool:
    return _choice("ASSAY_TOOLCHAINS", "pinned", "system") == "system"


def allows_namespaces() -> bool:
    return _choice("ASSAY_NAMESPACES", "auto", "off") == "auto"


def _choice(name: str, default: str, *others: str) -> str:
    value = os.environ.get(name) or default
    if value not in (default, *others):
        raise InputError(f"{name} is {value!r}; it must be one of: {', '.join([default, *others])}")
    return value
