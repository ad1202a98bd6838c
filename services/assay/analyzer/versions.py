"""The versions of Assay's own parts that a result depends on."""

import os
from collections.abc import Iterator
from importlib.metadata import version

import assay_analyzers
import assay_languages
from assay_languages.cache import digest
from assay_languages.language import Language


def own_versions(language: Language) -> dict[str, str]:
    # An install from git keeps its version number while its code changes.
    code = digest(*_contents(assay_analyzers.__path__[0]), *_contents(assay_languages.__path__[0]))
    grammar = f"tree-sitter-{language.NAME}"
    return {"assay": f"{version('code-assay')}+{code[:12]}", grammar: version(grammar)}


def _contents(folder: str) -> Iterator[bytes]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.is_file():
            with open(entry, "rb", buffering=0) as file:
                yield file.read()
        elif entry.is_dir() and entry.name != "__pycache__":
            yield from _contents(entry.path)
