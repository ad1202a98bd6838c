"""Profiles turn measurements into points. They run nothing."""

from assay.profiles import default, dqe
from assay.profiles.profile import Profile
from assay_languages.errors import InputError

__all__ = ["Profile", "profile_named"]

_PROFILES = {profile.name: profile for profile in (default.PROFILE, dqe.PROFILE)}


def profile_named(name: str) -> Profile:
    if name not in _PROFILES:
        raise InputError(f"unknown profile {name!r}; Assay knows {', '.join(_PROFILES)}")
    return _PROFILES[name]
