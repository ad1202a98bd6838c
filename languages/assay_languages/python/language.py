"""Python, as the `Language` protocol describes it."""

from contextlib import AbstractAsyncContextManager
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

import tree_sitter_python

from assay_languages.language import Driver
from assay_languages.python import counting, mutation_syntax, probes, workspace
from assay_languages.syntax import Grammar
from assay_languages.workspace import Workspace

if TYPE_CHECKING:
    from assay_languages.sandbox.site import Site

NAME = "python"
ALIASES: tuple[str, ...] = ("py", "py3", "python3")
SUFFIX = ".py"
MANIFEST = "requirements.txt"
COLUMN_ENCODING = "utf-32-le"
GRAMMAR = Grammar(tree_sitter_python.language, Path(__file__).parent / "queries")
PROBES = probes.SYNTAX
MUTATION = mutation_syntax.SYNTAX
COUNTING = counting.COUNTING
WORKSPACE: Workspace = workspace
OPENING_LINE = (
    r"import [\w.]++(?: as \w++)?[ \t]*+(?:$|[,;#])|from [\w.]++ import [\w(*]"
    r"|(?:async )?def \w++ ?[(\[]|class \w++ ?[:(\[]|@[\w.]++(?:\(|$)"
)


def source_path_for(class_name: str) -> str:
    return "solution.py"


def test_path_for(source_path: str) -> str:
    source = PurePosixPath(source_path)
    return str(source.with_name(f"test_{source.name}"))


def is_test_path(path: str) -> bool:
    name = PurePosixPath(path).name
    return name.startswith("test_") or name.endswith("_test.py") or name == "conftest.py"


def open_driver(site: "Site") -> AbstractAsyncContextManager[Driver]:
    # Clients need only the grammar, so they are spared the driver's imports.
    from assay_languages.python import driver

    return driver.open_driver(site)
