"""Compiles a task's instrumented source, and has it loaded in place of the file on disk."""

import ast
import builtins
import marshal
import os
import pkgutil
import sys
import warnings
from collections.abc import Mapping, Sequence
from importlib.machinery import SourceFileLoader
from importlib.util import MAGIC_NUMBER, source_hash
from os.path import basename, realpath
from pathlib import Path
from types import CodeType
from typing import Any

from _pytest.assertion import rewrite

from assay_languages.python.worker.channel import Probes, Send
from assay_languages.python.worker.syntax import NOT_COMPILED, TREE_DEPTH, syntax_fault

# Names that no program can spell, so an answer that calls a probe gets its NameError.
_HITS, _HIT = "<hits>", "<hit>"
_PROBE_NAMES = {"__assay_hits__": _HITS, "__assay_hit__": _HIT}
# PEP 552's flags for a .pyc that is used only while its source has the same hash.
_CHECKED_HASH = (0b11).to_bytes(4, "little")


def compile_job(job: dict[str, Any], send: Send) -> None:
    """Turns the files `original` and `instrumented` into `compiled`, and runs neither."""
    path = job["source_path"]
    if diagnostic := syntax_fault(Path("original").read_bytes(), path):
        send("diagnostic", **diagnostic)
    else:
        sys.setrecursionlimit(TREE_DEPTH)
        code = _compile_instrumented(Path("instrumented").read_bytes(), path, job["line_origins"])
        Path("compiled").write_bytes(marshal.dumps(code))
    send("done")


def cache_job(job: dict[str, Any], send: Send) -> None:
    """Makes a .pyc of each file. It is empty if compiling fails or warns, as an import must too."""
    warnings.simplefilter("error")
    for name in job["files"]:
        text = Path(name).read_bytes()
        try:
            code = marshal.dumps(compile(text, name, "exec", dont_inherit=True))
            content = MAGIC_NUMBER + _CHECKED_HASH + source_hash(text) + code
        except NOT_COMPILED:
            content = b""
        Path(f"{name}.pyc").write_bytes(content)
    send("done")


def _compile_instrumented(text: bytes, path: str, line_origins: Sequence[int]) -> CodeType:
    tree = ast.parse(text, path)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = _PROBE_NAMES.get(node.id, node.id)
        if line_origins and hasattr(node, "lineno"):
            _move_back(node, line_origins)
    return compile(tree, path, "exec", dont_inherit=True)


def _move_back(node: Any, line_origins: Sequence[int]) -> None:
    node.lineno = line_origins[node.lineno - 1]
    node.end_lineno = line_origins[node.end_lineno - 1]
    if node.lineno == node.end_lineno:
        node.end_col_offset = max(node.col_offset, node.end_col_offset)


def filed_under(path: str, code: CodeType) -> CodeType:
    """Each sandbox has a folder of its own, so the full path is known only when it runs."""
    inner = (filed_under(path, c) if isinstance(c, CodeType) else c for c in code.co_consts)
    return code.replace(co_filename=path, co_consts=tuple(inner))


def substitute_probed(path: str, compiled_file: str, probes: Probes) -> None:
    with open(compiled_file, "rb") as file:
        code = filed_under(path, marshal.loads(file.read()))
    vars(builtins).update({_HITS: probes.hits, _HIT: probes.hit})
    substitute({path: code})


def substitute(codes: Mapping[str, CodeType]) -> None:
    """Makes each usual way of loading a file in `codes` give the code that it has there by then."""
    names = tuple({*map(basename, codes)})

    def code_of(file: Any) -> CodeType | None:
        path = os.fspath(file)
        return codes.get(realpath(path)) if path.endswith(names) else None

    def intercept(owner: Any, function: str, path_of: Any) -> None:
        original = getattr(owner, function)

        def load(first: Any, *rest: Any) -> Any:
            return code_of(path_of(first)) or original(first, *rest)

        setattr(owner, function, load)

    # An import; an import of a module whose asserts pytest rewrites; runpy.run_path.
    intercept(SourceFileLoader, "get_code", lambda loader: loader.path)
    intercept(rewrite, "_read_pyc", lambda file: file)
    intercept(pkgutil, "read_code", lambda stream: str(getattr(stream, "name", "")))
