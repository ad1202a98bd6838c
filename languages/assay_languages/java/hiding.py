"""Finds a solution's declarations that would stand in for what its tests judge with.

A class in the tests' package wins over `java.lang` and over any import with a star.
"""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from assay_languages.execution import Execution, Stop
from assay_languages.java import classfile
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


class TrustedNames:
    def __init__(self, task: Task, tests: Iterable[bytes]) -> None:
        self._tests = b"\n".join(tests).decode(errors="replace")
        stub = task.files.get(task.source_path, b"").decode(errors="replace")
        # Where the task declares the types that a solution should have.
        self._asked_for = (task.prompt, stub, f"class {PurePosixPath(task.source_path).stem}")

    def refusal(self, classes: Mapping[str, bytes], *, in_one_file: bool) -> Execution | None:
        if name := self._hidden_by(classes, in_one_file=in_one_file):
            reason = f"the answer declares {name}, which hides the one that the tests use"
            return Execution(stops=[Stop(STATUS_FAILED, reason)])
        return None

    def _hidden_by(self, classes: Mapping[str, bytes], *, in_one_file: bool) -> str | None:
        """In the tests' own file, nested classes and fields can come into their scope too."""
        names = set()
        for name, data in classes.items():
            if name.startswith(_RUNNERS_PACKAGES):
                return name.replace("/", ".")
            simple = name.rpartition("/")[2]
            names.add(simple)
            if in_one_file:
                names.update([simple.rpartition("$")[2], *classfile.parse(data).fields])
        for name in sorted(filter(_TRUSTED.fullmatch, names)):
            declared = (_DECLARED.findall(text) for text in (self._tests, *self._asked_for))
            if name in _TRUSTED.findall(self._tests) and not any(name in d for d in declared):
                return name
        return None
