"""HumanEval, and the Python rows of MBXP, HumanEval-X, HumanEvalPack and MultiPL-E."""

import ast
import re

from assay.inputs import fields
from assay.inputs.rows import Row
from assay_languages.errors import InputError
from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_CODE, Program, Task

# What the harness of HumanEval-X and HumanEvalPack puts before every sample.
_MODULES = (
    *("math", "re", "sys", "copy", "datetime", "itertools", "collections", "heapq", "statistics"),
    *("functools", "hashlib", "numpy", "numpy as np", "string"),
)
_COMMON_IMPORTS = "".join(f"import {module}\n" for module in _MODULES) + (
    "from typing import *\nfrom collections import *\n"
)
# Decorators that lead to no function match too, so that they are not searched again.
_DEFINITION = re.compile(r"^(?:@.*\n)*+(?:def +(\w+))?", re.MULTILINE)
_CHECK_CALL = re.compile(r"^check\(", re.MULTILINE)


def recognises(row: Row) -> bool:
    if "base_input" in row or "test_list" in row or "prompt" not in row:
        return False
    language = row.get("language")
    if "tests" in row:
        return "name" in row and language == "python"
    if "declaration" in row:
        return "test" in row and str(row.get("task_id")).startswith("Python/")
    return "test" in row and "entry_point" in row and language in (None, "python")


def task(row: Row) -> Task:
    is_multipl_e, is_humaneval_x = "tests" in row, "declaration" in row
    id_field, tests_field = ("name", "tests") if is_multipl_e else ("task_id", "test")
    prompt, tests = (fields.text(fields.required(row, f), f) for f in ("prompt", tests_field))
    definitions = [found for found in _DEFINITION.finditer(prompt) if found[1]]
    entry_point = fields.label(row.get("entry_point"), "entry_point")
    if not (entry_point or definitions):
        raise InputError("the prompt defines no function")
    entry_point = entry_point or definitions[-1][1]
    if not (is_multipl_e or _CHECK_CALL.search(tests)):
        tests += f"\ncheck({entry_point})\n"
    start = next((found.start() for found in definitions if found[1] == entry_point), 0)
    body = fields.text(row.get("canonical_solution") or "", "canonical_solution")
    return Task(
        task_id=fields.label(fields.required(row, id_field), id_field),
        kind=TASK_KIND_WRITE_CODE,
        language="python",
        files={"requirements.txt": b"numpy<2\n"} if is_humaneval_x else {},
        source_path="solution.py",
        prompt=prompt,
        references=[prompt + body] if body else [],
        program=Program(appended=tests),
        entry_point=entry_point,
        prelude=(_COMMON_IMPORTS if is_humaneval_x else "") + _if_whole(prompt[:start]),
    )


def _if_whole(helpers: str) -> str:
    """The prompt's imports and helpers, which a chat answer may leave out."""
    try:
        ast.parse(helpers)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ""
    return helpers.strip() and helpers
