"""Tells what kind of thing an expression is, where the test or the subject spells that out."""

from assay_analyzers.lint.parts import Part
from assay_analyzers.lint.source import Source
from assay_analyzers.lint.subject import Subject

_LONGEST_PATH = 8


class Kinds:
    def __init__(self, source: Source, subject: Subject) -> None:
        self._source, self._subject = source, subject

    def is_never_null(self, part: Part) -> bool:
        source = self._source
        value = source.value_of(part)
        if self._is_primitive(source.bare(part)) or self._is_primitive(value):
            return True
        if "name" in value.roles and not source.bindings_of(value):
            return source.text(value) in self._subject.top_level
        if "call" in value.roles:
            return bool(self.class_made(value))
        return not value.roles.isdisjoint(("collection", "string")) or self.is_definition(value)

    def class_made(self, part: Part) -> str:
        """The class of a new object, and nothing for any other value."""
        value = self._source.value_of(part)
        name = self._source.name(value) if "call" in value.roles else ""
        return name if "instance" in value.roles or name in self._subject.classes else ""

    def is_definition(self, part: Part, member: str = "") -> bool:
        """Whether it, or that member of it, is a function or class of the subject."""
        path = self._member(part, member) if member else self._path(part)
        return self._is_among(path, self._subject.definitions)

    def _is_primitive(self, part: Part) -> bool:
        source = self._source
        if "call" in part.roles and (receiver := part.field("receiver")):
            return self._is_among(
                self._member(receiver, source.name(part)), self._subject.primitive
            )
        bindings = source.bindings_of(part) if "name" in part.roles else []
        return len(bindings) == 1 and "primitive" in bindings[0].roles

    def _is_among(self, path: str, names: set[str]) -> bool:
        module = f"{self._subject.path.stem}."
        return path in names or (not self._subject.package and path.removeprefix(module) in names)

    def _member(self, part: Part, name: str) -> str:
        return f"{self.class_made(part) or self._path(part) or '?'}.{name}"

    def _path(self, part: Part) -> str:
        """A dotted name, in which a new object before a dot stands for its class."""
        source = self._source
        value = source.value_of(part)
        names = source.inside(value, "name") if value.stop - value.index <= _LONGEST_PATH else []
        words = list(map(source.text, names))
        if not names or source.code(value) != ".".join(words):
            return ""
        if source.bindings_of(names[0]):
            words[0] = (len(names) > 1 and self.class_made(names[0])) or "?"
        return ".".join(words)
