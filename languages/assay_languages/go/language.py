"""Go, as the `Language` protocol describes it."""

from contextlib import AbstractAsyncContextManager
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

import tree_sitter_go

from assay_languages.go import counting, mutation_syntax, probes, workspace
from assay_languages.language import Driver
from assay_languages.syntax import Grammar
from assay_languages.workspace import Workspace

if TYPE_CHECKING:
    from assay_languages.sandbox.site import Site

NAME = "go"
ALIASES: tuple[str, ...] = ("golang", "go_test.go")
SUFFIX = ".go"
MANIFEST = "go.mod"
COLUMN_ENCODING = "utf-8"
GRAMMAR = Grammar(tree_sitter_go.language, Path(__file__).parent / "queries")
PROBES = probes.SYNTAX
MUTATION = mutation_syntax.SYNTAX
COUNTING = counting.COUNTING
WORKSPACE: Workspace = workspace
OPENING_LINE = (
    r"package \w++[ \t]*+(?:$|[;/]|import)|import ?(?:\(|(?:[\w.]++ )?\")|func ?(?:\w++ ?[(\[]|\()"
    r"|type \w++ (?:struct|interface)"
)


def source_path_for(class_name: str) -> str:
    return "solution.go"


def test_path_for(source_path: str) -> str:
    source = PurePosixPath(source_path)
    return str(source.with_stem(f"{source.stem}_test"))


def is_test_path(path: str) -> bool:
    return path.endswith("_test.go")


def open_driver(site: "Site") -> AbstractAsyncContextManager[Driver]:
    # Clients need only the grammar, so they are spared the driver's imports.
    from assay_languages.go import driver

    return driver.open_driver(site)
