"""Finds a solution's declarations that would stand in for what its tests judge with.

A class in the tests' package wins over `java.lang` and over any import with a star.
"""

import re
from collections.abc import Iterable, Mapping

from assay_languages.java import classfile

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
    """`asked_for` is text in which the task declares the types that a solution should have."""

    def __init__(self, tests: str, asked_for: Iterable[str]) -> None:
        self._tests = tests
        self._asked_for = tuple(asked_for)

    def hidden_by(self, classes: Mapping[str, bytes], *, in_one_file: bool) -> str | None:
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
