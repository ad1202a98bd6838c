"""Which of a project's files are no part of it."""

from contextlib import suppress
from functools import lru_cache

from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from assay_languages.workspace import text_of

Rules = tuple[tuple[str, bytes], ...]
"""The folder and text of each .gitignore that applies, the one that outranks the others first."""

_TOOLS = (
    *(".git", ".hg/", ".svn/", ".jj/", ".idea/", ".vscode/", ".DS_Store", "*.swp", "*~", ".#*"),
    *("node_modules/", "__pycache__/", "*.pyc", "*.egg-info/", ".eggs/", ".tox/", ".nox/"),
    *(".*_cache/", ".cache/", ".hypothesis/", ".direnv/", ".pixi/", ".terraform/"),
)
_SECRETS = (
    *(".env", ".env.*", "*.env", ".envrc", ".netrc", ".npmrc", ".pypirc", ".git-credentials"),
    *(".ssh/", ".aws/", ".gnupg/", ".kube/", ".docker/", ".m2/", "*.tfstate", "*.tfvars"),
)
_KEYS = ("*.pem", "*.key", "*.p12", "*.pfx", "*.jks", "id_rsa", "id_ecdsa", "id_ed25519")
# Keys in these folders were made for the tests.
_FIXTURE_FOLDERS = frozenset({"test", "tests", "testdata"})


def built_in_rules(root: str, ignored: tuple[str, ...]) -> Rules:
    return ((root, "\n".join((*ignored, *_TOOLS, *_SECRETS)).encode()),)


@lru_cache(maxsize=1 << 15)
def kept_in(root: str, folder: str, names: tuple[str, ...], rules: Rules) -> list[str]:
    """Those of a folder's entries that count. The name of a folder ends in a slash."""
    if _FIXTURE_FOLDERS.isdisjoint(folder.removeprefix(root).split("/")):
        rules = ((root, "\n".join(_KEYS).encode()), *rules)
    return [name for name in names if not is_ignored(folder + name, rules)]


def is_ignored(path: str, rules: Rules) -> bool:
    """By a line that names the path itself. As in git, an ignored folder is never entered."""
    for folder, text in rules:
        inside = path.removeprefix(folder).removesuffix("/")
        for pattern, only_folders in _patterns_of(text):
            found = (path.endswith("/") or not only_folders) and pattern.match_file(inside)
            # The group marks a match of some folder above the path.
            if found and not found.match.lastgroup:
                return bool(pattern.include)
    return False


@lru_cache(maxsize=1024)
def _patterns_of(text: bytes) -> list[tuple[GitIgnoreSpecPattern, bool]]:
    """The last first. A whole GitIgnoreSpec judges files, and misjudges folders under `a/**`."""
    patterns = []
    for line in reversed(text_of(text).splitlines()):
        only_folders = line.rstrip().endswith("/")
        with suppress(ValueError):  # Git passes over a malformed line.
            pattern = GitIgnoreSpecPattern(line.rstrip()[:-1] if only_folders else line)
            if pattern.include is not None:
                patterns.append((pattern, only_folders))
    return patterns
