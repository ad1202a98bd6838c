"""Fits a solution to a task's prelude and checks. No line of the solution moves."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from assay_languages.go.checks import text_of
from assay_languages.go.language import GRAMMAR
from assay_languages.go.sources import PREDECLARED, BuildError, Facts, Part, Source, quoted

PACKAGE_LINE = re.compile(rb"((?:\xef\xbb\xbf|\s|//.*|/\*(?s:.*?)\*/)*+package\s+)([\w\x80-\xff]+)")

_OWN_CHECK = re.compile(r"main$|(Test|Benchmark|Fuzz|Example)(?![a-z])")
# Builtins whose names a solution may well want, and which the checks may then mean to call.
_ORDINARY_NAMES = "cap clear close complex copy delete imag max min new print println real"
_RESERVED = PREDECLARED - set(_ORDINARY_NAMES.split())


@dataclass(frozen=True)
class Prelude:
    package: str
    imports: Mapping[str, str]
    """Paths by local name. Each is imported exactly where it is used."""
    declarations: bytes

    @classmethod
    @lru_cache(maxsize=64)
    def read(cls, text: str) -> Self:
        package, imports, declarations = "", {}, []
        for node in GRAMMAR.parse(f"{text}\n".encode()).root_node.named_children:
            if node.type == "package_clause":
                package = text_of(node.named_children[0])
            elif node.type == "import_declaration":
                for name, path in re.findall(
                    r'(?:import|(\w+)[ \t]+)?"([^"]+)"', text_of(node)[6:]
                ):
                    imports[name or re.sub(r"[./]v\d+$", "", path).rpartition("/")[2]] = path
            else:
                declarations.append(f"\n{text_of(node)}")
        return cls(package, imports, "".join(declarations).encode())


def with_package(code: bytes, package: str) -> bytes:
    if found := PACKAGE_LINE.match(code):
        return found[1] + package.encode() + code[found.end() :]
    return f"package {package}; ".encode() + code.removeprefix(b"\xef\xbb\xbf")


def with_imports(code: bytes, facts: Facts, imports: Mapping[str, str]) -> tuple[bytes, Facts]:
    """`imports` gives paths by local name."""
    found = PACKAGE_LINE.match(code)
    if not (imports and found):
        return code, facts
    added = "".join(f"; import {name} {quoted(path)}" for name, path in sorted(imports.items()))
    changed = facts.copy()
    changed["imports"] = [*facts.get("imports", ())]
    for path in imports.values():
        changed["imports"].append({"text": path, "line": facts["line"], "column": 1})
    return found[0] + added.encode() + code[found.end() :], changed


def imports_of(source: Source) -> dict[str, str]:
    return {part["name"]: part["of"] for part in source.parts if part["kind"] == "import"}


def own_checks(solution: Source, appended: Source, entry_point: str) -> list[Part]:
    """Its main and its tests, whose place the task's take, unless the rest of it needs them."""
    spare = {
        part["name"]: part
        for part in solution.parts
        if part["kind"] == "func"
        and _OWN_CHECK.match(part["name"])
        and (part["name"] == "main" or part["gives"].startswith("*testing.") or not part["gives"])
        and part["name"] != entry_point
        and part["name"] not in appended.free
    }
    kept = [part for part in solution.parts if spare.get(part["name"]) is not part]
    while kept:
        needed = spare.keys() & kept.pop().get("functions", ())
        kept += map(spare.pop, needed - appended.declares)
    return [part for part in solution.parts if part["kind"] == "func" and part["name"] in spare]


def fit(
    code: bytes, solution: Source, prelude: Prelude, dropped: Sequence[Part], shared: Set[str]
) -> tuple[bytes, Facts]:
    """`shared` are the names used by checks that would have been in the solution's file."""
    gone = {part["start"] for part in dropped}
    used = {name for part in solution.parts if part["start"] not in gone for name in part["free"]}
    excused = shared | {name for part in dropped for name in part["free"]}
    edits = [
        (part["start"], part["end"], b"\n" * code.count(b"\n", part["start"], part["end"]))
        for part in dropped
    ]
    for part in solution.parts:
        unused = part["kind"] == "import" and part["name"] not in used
        if unused and (part["name"] in excused or prelude.imports.get(part["name"]) == part["of"]):
            edits.append((part["start"], part["end"], b"_ "))
    pieces, position = [], 0
    for start, end, replacement in sorted(edits):
        pieces += [code[position:start], replacement]
        position = end
    missing = (used & prelude.imports.keys()) - imports_of(solution).keys()
    imports = {name: prelude.imports[name] for name in missing}
    return with_imports(b"".join([*pieces, code[position:]]), solution.facts, imports)


def refuse_meddling(
    solution: Source, checks: Iterable[Source], entry_point: str, packages: Set[str]
) -> None:
    """The checks share the solution's package, so Go would let it change what they mean.

    `packages` are those that the checks may count on the solution to import.
    """
    for source in checks:
        selectors = (name.partition(".") for name in source.free)
        qualifiers = {qualifier for qualifier, _, member in selectors if member[:1].isupper()}
        guarded = (source.free & _RESERVED) | (qualifiers & packages)
        variables = {part["name"] for part in source.parts if part["kind"] == "var"} - {"_"}
        for part in solution.parts:
            name, why = part["name"], ""
            if touched := variables.intersection(part["free"]):
                why = f"a solution may not use {min(touched)}, a variable of the tests"
            elif part["kind"] in ("import", "method") or name == entry_point:
                continue
            elif name in guarded:
                why = f"a solution may not redeclare {name}, which the tests use"
            if why:
                place = solution.fault(why, {"text": "", "line": part["line"], "column": 1})
                raise BuildError(place)
