"""Finds a solution's declarations that would stand in for what its tests judge with.

A class in the tests' package wins over `java.lang` and over any import with a star. A nested class
or a field wins over every import, but only where it is in scope.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from assay_languages.execution import Execution, Stop
from assay_languages.java import classfile
from assay_languages.java.language import GRAMMAR
from assay_languages.java.nodes import child, parts, text, within
from assay_proto.v1.result_pb2 import STATUS_FAILED
from assay_proto.v1.task_pb2 import Task

_TRUSTED = re.compile(
    r"""(?x)\b(?:java|org|Objects?|Arrays|Collections|Math|String|System|Random|Optional|Collectors
    |Boolean|Byte|Character|Short|Integer|Long|Float|Double|Big(?:Integer|Decimal)
    |(?:Array|Linked)?List|(?:Hash|LinkedHash|Tree)?(?:Set|Map)|(?:Int|Long|Double)?Stream
    |Throwable|Error|AssertionError|(?:Runtime|Illegal(?:Argument|State))?Exception
    |Assert|Assertions|Assumptions|(?:Parameterized|Repeated)?Test|TestFactory|Nested
    |(?:Before|After)(?:Each|All|Class)?|Arguments|(?:Value|Csv|Method|Enum)Source)\b"""
)
_DECLARED = re.compile(r"\b(?:class|interface|enum|record)\s+(\w+)")
_RUNNERS_PACKAGES = ("org/junit/", "org/opentest4j/", "junit/", "assay/worker/", "$assay/")
_DECLARATIONS = {f"{kind}_declaration" for kind in ("class", "interface", "enum", "record")}
_INHERITANCE = ("superclass", "super_interfaces", "extends_interfaces")


class TrustedNames:
    def __init__(self, task: Task, tests: Iterable[bytes]) -> None:
        stub = task.files.get(task.source_path, b"").decode(errors="replace")
        asked_for = (task.prompt, stub, f"class {PurePosixPath(task.source_path).stem}")
        self._allowed = {name for each in asked_for for name in _DECLARED.findall(each)}
        self._bare: set[str] = set()
        self._unimported: set[str] = set()
        """Those bare names that no import in their file spells out."""
        self._qualified: set[str] = set()
        self._extended: set[str] = set()
        for source in tests:
            self._read(source)

    def refusal(
        self, classes: Mapping[str, bytes], own: Sequence[str], host: str = ""
    ) -> Execution | None:
        """`host` is the class with the tests' `main`, if that is in the answer's file."""
        if name := next(self._hidden(classes, own, host), None):
            reason = f"the answer declares {name}, which hides the one that the tests use"
            return Execution(stops=[Stop(STATUS_FAILED, reason)])
        return None

    def _read(self, source: bytes) -> None:
        root = GRAMMAR.parse(source).root_node
        bare, imported = set(), set()
        for node in within(root):
            if node.type in ("identifier", "type_identifier"):
                if not _TRUSTED.fullmatch(name := text(node).decode(errors="replace")):
                    continue
                if node.parent and (dot := node.prev_sibling) and dot.type == ".":
                    self._qualified.add(".".join(_words(text(node.parent))))
                else:
                    bare.add(name)
            elif node.type in _DECLARATIONS or node.type == "variable_declarator":
                self._allowed.update(_words(text(child(node, "name"))))
            elif node.type == "import_declaration" and node.child_count == 3:  # No static or star.
                imported.update(_words(text(node))[-1:])
            elif node.type in _INHERITANCE:
                self._extended.update(_words(text(node)))
            elif node.type == "object_creation_expression" and parts(node)[-1].type == "class_body":
                self._extended.update(_words(text(child(node, "type"))))
        if root.has_error:
            bare.update(_TRUSTED.findall(source.decode(errors="replace")))
        self._bare |= bare
        self._unimported |= bare - imported

    def _hidden(self, classes: Mapping[str, bytes], own: Sequence[str], host: str) -> Iterator[str]:
        scopes = self._scopes(classes, host)
        for name in own:
            simple, dotted = name.rpartition("/")[2], name.replace("/", ".")
            if name.startswith(_RUNNERS_PACKAGES):
                yield dotted
            if simple in self._unimported or dotted in self._qualified:
                yield from {simple} - self._allowed
            outer, _, nested = name.rpartition("$")
            members = {nested} if outer in scopes else set()
            if name in scopes:
                members.update(classfile.parse(classes[name]).fields)
            yield from sorted(members & self._bare - self._allowed)

    def _scopes(self, classes: Mapping[str, bytes], host: str) -> set[str]:
        """The classes whose members the tests can name without a qualifier."""
        if "/" in host:  # In a named package, the answer can import any member into the file.
            return set(classes)
        waiting = [
            name
            for name in classes
            if f"{host}$".startswith(f"{name}$") or re.split(r"[/$]", name)[-1] in self._extended
        ]
        scopes: set[str] = set()
        while waiting:
            if (name := waiting.pop()) in classes and name not in scopes:
                scopes.add(name)
                waiting += classfile.parse(classes[name]).supertypes
        return scopes


def _words(code: bytes) -> list[str]:
    return re.findall(r"\w+", code.decode(errors="replace"))
