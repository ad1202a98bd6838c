"""Java, as the `Language` protocol describes it."""

from contextlib import AbstractAsyncContextManager
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

import tree_sitter_java

from assay_languages.java import counting, mutation_syntax, probes, workspace
from assay_languages.language import Driver
from assay_languages.syntax import Grammar
from assay_languages.workspace import Workspace

if TYPE_CHECKING:
    from assay_languages.sandbox.site import Site

NAME = "java"
ALIASES: tuple[str, ...] = ()
SUFFIX = ".java"
MANIFEST = "pom.xml"
COLUMN_ENCODING = "utf-16-le"
GRAMMAR = Grammar(tree_sitter_java.language, Path(__file__).parent / "queries")
PROBES = probes.SYNTAX
MUTATION = mutation_syntax.SYNTAX
COUNTING = counting.COUNTING
WORKSPACE: Workspace = workspace
OPENING_LINE = (
    r"(?:package|import(?: static)?) [\w.*]++ ?;|@[A-Z]\w*+(?:[( ]|$)"
    r"|(?:(?:public|private|protected|static|final|abstract) )*+"
    r"(?:(?:class|interface|enum|record) [A-Z]\w*+ ?(?:$|[{(<]|extends|implements)|void \w++ ?\()"
)


def source_path_for(class_name: str) -> str:
    return f"src/main/java/{class_name.replace('.', '/')}.java"


def test_path_for(source_path: str) -> str:
    source = PurePosixPath(source_path.replace("src/main/", "src/test/", 1))
    return str(source.with_stem(f"{source.stem}Test"))


def is_test_path(path: str) -> bool:
    return "/src/test/" in f"/{path}" or PurePosixPath(path).stem.endswith(("Test", "Tests"))


def open_driver(site: "Site") -> AbstractAsyncContextManager[Driver]:
    # Clients need only the grammar, so they are spared the driver's imports.
    from assay_languages.java import driver

    return driver.open_driver(site)
