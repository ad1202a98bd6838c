"""Profiles turn measurements into points. They run nothing."""

from pathlib import Path

from assay.profiles import checklist, default, dqe, race
from assay.profiles.profile import Profile
from assay.profiles.weights import read_weights
from assay_languages.errors import InputError

__all__ = ["Profile", "built_in_profile", "profile_named"]

_PROFILES = {p.name: p for p in (default.PROFILE, dqe.PROFILE, checklist.PROFILE, race.PROFILE)}


def built_in_profile(name: str) -> Profile:
    if name not in _PROFILES:
        raise InputError(f"unknown profile {name!r}; Assay knows {', '.join(_PROFILES)}")
    return _PROFILES[name]


def profile_named(name: str) -> Profile:
    """`name` is a built-in profile, or the path of a file of weights."""
    if name in _PROFILES:
        return _PROFILES[name]
    if not (path := Path(name)).is_file():
        raise InputError(
            f"unknown profile {name!r}; Assay knows {', '.join(_PROFILES)}, "
            "and there is no such TOML file"
        )
    return default.with_weights(path.name, read_weights(path))
