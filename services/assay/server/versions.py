"""The versions of Assay's own parts that a result depends on."""

from importlib.metadata import version
from pathlib import Path

import assay_analyzers
import assay_languages
from assay_languages.cache import digest
from assay_languages.language import Language


def own_versions(language: Language) -> dict[str, str]:
    grammar = f"tree-sitter-{language.NAME}"
    return {"assay": f"{version('code-assay')}+{_code_digest()}", grammar: version(grammar)}


def _code_digest() -> str:
    """An install from git keeps its version number while its code changes."""
    roots = (Path(package.__path__[0]) for package in (assay_analyzers, assay_languages))
    files = (path for root in roots for path in sorted(root.rglob("*")) if path.is_file())
    return digest(*(path.read_bytes() for path in files if "__pycache__" not in path.parts))[:12]
