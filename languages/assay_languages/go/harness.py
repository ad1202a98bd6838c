"""The file that Assay puts beside a solution, to run a program, calls or the solution's main."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from assay_languages.errors import InputError
from assay_languages.go.cases import HOOK
from assay_languages.go.compiler import CALLS_PACKAGE, WORKER_PACKAGE
from assay_languages.go.fitting import with_imports
from assay_languages.go.sources import BuildError, Facts, Source
from assay_languages.sandbox import folders
from assay_proto.v1.task_pb2 import Case

_ENTRY = "main"
_FUNCTION = "AssayMain_"
_NOT_JSON = re.compile(r'"(?:[^"\\]++|\\.)*+"|(NaN|-?Infinity)')


def program_harness(path: str, folder: Path, program: bytes, facts: Facts) -> Source:
    """`program` has been through `cases.rewrite`."""
    if any(part["kind"] == "func" and part["name"] == "main" for part in facts.get("parts", ())):
        return _write(
            path, folder, program, facts, f"{HOOK}.Main({HOOK}T, main)", {HOOK: WORKER_PACKAGE}
        )
    program += f"\nconst _ = {HOOK}.MaxCases\n".encode()
    return _write(path, folder, program, facts, "", {HOOK: WORKER_PACKAGE})


def streams_harness(path: str, folder: Path, solution: Source) -> Source:
    has_main = any(part["kind"] == "func" and part["name"] == "main" for part in solution.parts)
    if solution.package != "main" or not has_main:
        raise BuildError(solution.fault("function main is undeclared in the main package"))
    return _write_new(path, folder, solution, "main()", {})


def calls_harness(
    path: str, folder: Path, solution: Source, beside: Iterable[Source], entry_point: str
) -> Source:
    owner, _, name = entry_point.rpartition(".")
    named = [part for part in solution.parts if part["name"] == name]
    if found := next((p for p in named if p["kind"] == "method" and p["of"] == owner), None):
        name = f"new({owner}).{name}"
    elif not (found := next((p for p in named if p["kind"] in ("func", "var")), None)):
        raise BuildError(solution.fault(f"undefined: {name}"))
    types = [p for source in (solution, *beside) for p in source.parts if p["kind"] == "type"]
    places = dict(place for part in (found, *types) for place in part.get("spelling", {}).items())
    spelling = f"{HOOK}.Spelling{json.dumps(places, ensure_ascii=False)}"
    call = f"{HOOK}.Run({HOOK}T, {spelling}, func() interface{{}} {{ return {name} }})"
    return _write_new(path, folder, solution, call, {HOOK: CALLS_PACKAGE})


def arguments_of(cases: Iterable[Case]) -> bytes:
    """What worker/calls reads on stdin."""
    inputs = []
    for number, case in enumerate(cases, 1):
        if not case.input.lstrip().startswith("["):
            raise InputError(f"the input of case {number} is not a JSON array of arguments")
        inputs.append(case.input)
    return with_tagged_floats(f"[{','.join(inputs)}]").encode()


def with_tagged_floats(text: str) -> str:
    """Go's JSON has no NaN or infinity."""
    if "NaN" in text or "Infinity" in text:
        text = _NOT_JSON.sub(lambda m: f'{{"$float":"{m[1]}"}}' if m[1] else m[0], text)
    return text


def _write_new(
    path: str, folder: Path, solution: Source, body: str, hooks: dict[str, str]
) -> Source:
    facts: Facts = {"package": solution.package, "line": 1}
    text = f"package {solution.package}".encode()
    return _write(path, folder, text, facts, body, hooks)


def _write(
    path: str, folder: Path, text: bytes, facts: Facts, body: str, hooks: dict[str, str]
) -> Source:
    """`body`, if there is one, is the only test."""
    text, _ = with_imports(text, facts, hooks)
    if body:
        # To name testing.T here would add much to every compile.
        text += f"\nfunc {_FUNCTION}({HOOK}T interface{{}}) {{ {body} }}\n".encode()
        facts = facts.copy()
        facts["entries"] = [
            {
                "kind": "Test",
                "name": _ENTRY,
                "function": _FUNCTION,
                "output": "",
                "unordered": False,
            }
        ]
    folders.write_files(folder, {path: text})
    return Source(path, folder, facts, hooks.values())
