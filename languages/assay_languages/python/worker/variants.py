"""Compiles a source and its mutants with steps in them, and runs none."""

import ast
import marshal
import sys
import warnings
from pathlib import Path
from types import CodeType
from typing import Any

from assay_languages.python.worker.channel import Send
from assay_languages.python.worker.syntax import NOT_COMPILED, TREE_DEPTH

# A name that no program can spell. Calling it gives None.
STEP = "<step>"


def compile_job(job: dict[str, Any], send: Send) -> None:
    """Compiles each of the job's edits to the file `original`, into a file of its number."""
    sys.setrecursionlimit(TREE_DEPTH)
    warnings.simplefilter("ignore")
    source, path = Path("original").read_bytes(), job["source_path"]
    original = _compile(source, path)
    Path("control").write_bytes(marshal.dumps(original))
    parts = flatten(original)
    for number, start, stop, replacement in job["edits"]:
        try:
            code = _compile(source[:start] + replacement.encode("latin-1") + source[stop:], path)
        except NOT_COMPILED:
            continue
        Path(str(number)).write_bytes(marshal.dumps(code))
        send("compiled", mutant=number, changed=_changed(parts, flatten(code)))
    send("done")


def flatten(module: CodeType) -> list[CodeType]:
    """A module's code, as part 0, and then that of each class and function in it."""
    parts = [module]
    for part in parts:
        parts += [inner for inner in part.co_consts if isinstance(inner, CodeType)]
    return parts


def _changed(old: list[CodeType], new: list[CodeType]) -> list[int]:
    """The parts that differ. If they cannot be exchanged one for one, the module itself does."""
    if [*map(_shape, old)] != [*map(_shape, new)]:
        return [0]
    return [number for number, part in enumerate(old) if _own(part) != _own(new[number])]


def _shape(code: CodeType) -> tuple[object, ...]:
    return code.co_qualname, code.co_freevars, code.co_flags


def _own(code: CodeType) -> CodeType:
    """Without the code inside it, and without positions."""
    constants = tuple(None if isinstance(each, CodeType) else each for each in code.co_consts)
    return code.replace(co_consts=constants, co_linetable=b"")


def _compile(text: bytes, path: str) -> CodeType:
    tree = ast.parse(text, path)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            after_docstring = int(ast.get_docstring(node, clean=False) is not None)
            node.body.insert(after_docstring, ast.Expr(_step(node), **_place(node)))
        elif isinstance(node, ast.For | ast.AsyncFor | ast.While):
            node.body.insert(0, ast.Expr(_step(node), **_place(node)))
        elif isinstance(node, ast.Lambda):
            node.body = ast.BoolOp(ast.Or(), [_step(node), node.body], **_place(node))
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, ast.UnaryOp(ast.Not(), _step(node.iter), **_place(node.iter)))
    return compile(tree, path, "exec", dont_inherit=True)


def _step(beside: ast.expr | ast.stmt) -> ast.Call:
    return ast.Call(ast.Name(STEP, ast.Load(), **_place(beside)), [], [], **_place(beside))


def _place(node: ast.expr | ast.stmt) -> dict[str, Any]:
    return {"lineno": node.lineno, "col_offset": node.col_offset}
