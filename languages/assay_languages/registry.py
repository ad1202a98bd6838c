"""The languages that Assay knows."""

from assay_languages.errors import InputError
from assay_languages.go import language as go
from assay_languages.java import language as java
from assay_languages.language import Language
from assay_languages.python import language as python

LANGUAGES: dict[str, Language] = {python.NAME: python, java.NAME: java, go.NAME: go}


def language_named(name: str) -> Language:
    for language in LANGUAGES.values():
        if name.strip().lower() in (language.NAME, *language.ALIASES):
            return language
    raise InputError(f"unknown language {name!r}; Assay knows {', '.join(LANGUAGES)}")
