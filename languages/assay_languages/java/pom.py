"""Reads what a task's pom.xml says of libraries and language level, and nothing else.

Maven never sees that file or its parents, since their extensions and plugins could run code.
"""

import posixpath
import re
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from assay_languages.errors import InputError

_MAX_ANCESTORS = 20
_MAX_EXPANSIONS = 50
_MAX_VALUE_LENGTH = 500
_PROPERTY = re.compile(r"\$\{([^${}]*)\}")
_COORDINATE = re.compile(r"[\w*\[(][\w.*+\-\[\](), ]*", re.ASCII)
_FIELDS = ("groupId", "artifactId", "version", "type", "classifier", "scope")
_OLDEST_LEVEL = 8


@dataclass(frozen=True)
class Dependency:
    group: str
    artifact: str
    version: str = ""
    type: str = ""
    classifier: str = ""
    scope: str = ""
    exclusions: tuple[tuple[str, str], ...] = ()

    def xml(self) -> str:
        values = (self.group, self.artifact, self.version, self.type, self.classifier, self.scope)
        fields = "".join(
            f"<{tag}>{value}</{tag}>" for tag, value in zip(_FIELDS, values, strict=True) if value
        )
        exclusions = "".join(
            f"<exclusion><groupId>{group}</groupId><artifactId>{name}</artifactId></exclusion>"
            for group, name in self.exclusions
        )
        return f"<dependency>{fields}<exclusions>{exclusions}</exclusions></dependency>"


@dataclass(frozen=True)
class Level:
    """A language level, and the options that ask javac for it."""

    number: int
    options: tuple[str, ...]


@dataclass(frozen=True)
class Pom:
    dependencies: tuple[Dependency, ...]
    managed: tuple[Dependency, ...] = ()
    main_level: Level | None = None
    test_level: Level | None = None


async def read_pom(
    path: str, files: Mapping[str, bytes], fetch: Callable[[Dependency], Awaitable[bytes]]
) -> Pom:
    """`fetch` gives the text of a parent that is not among the task's files."""
    try:
        model = _Model(await _lineage(path, files, fetch))
        return Pom(
            model.dependencies("dependencies"),
            model.dependencies("dependencyManagement/dependencies"),
            model.level(for_tests=False),
            model.level(for_tests=True),
        )
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"{path}: {error}") from error


async def _lineage(
    path: str, files: Mapping[str, bytes], fetch: Callable[[Dependency], Awaitable[bytes]]
) -> list[Element]:
    """The project, then its parent, and so on."""
    projects = [_parse(files[path])]
    while (parent := projects[-1].find("parent")) is not None:
        if len(projects) > _MAX_ANCESTORS:
            raise ValueError("its parents form a cycle")
        relative = parent.findtext("relativePath", "../pom.xml").strip()
        if relative and not relative.endswith(".xml"):
            relative += "/pom.xml"
        path = path and posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))
        local = _parse(files[path]) if path in files else None
        if local is None or _text(local, "artifactId") != _text(parent, "artifactId"):
            group, name, version = (_checked(_text(parent, tag)) for tag in _FIELDS[:3])
            path, local = "", _parse(await fetch(Dependency(group, name, version)))
        projects.append(local)
    return projects


class _Model:
    """Maven's inheritance: the nearest definition wins."""

    def __init__(self, projects: Sequence[Element]) -> None:
        self._layers = [layer for project in projects for layer in _layers(project)]
        self._properties = {
            entry.tag: (entry.text or "").strip()
            for layer in reversed(self._layers)
            for entry in layer.iterfind("properties/*")
        }
        for tag in _FIELDS[:3]:
            inherited = _text(projects[0], f"parent/{tag}")
            self._properties[f"project.parent.{tag}"] = inherited
            self._properties[f"project.{tag}"] = _text(projects[0], tag) or inherited

    def dependencies(self, section: str) -> tuple[Dependency, ...]:
        found: dict[tuple[str, ...], Dependency] = {}
        for layer in self._layers:
            own = map(self._dependency, layer.iterfind(f"{section}/dependency"))
            keyed = {(d.group, d.artifact, d.type or "jar", d.classifier): d for d in own}
            found |= {key: each for key, each in keyed.items() if key not in found}
        return tuple(found.values())

    def level(self, *, for_tests: bool) -> Level:
        def number(name: str) -> int | None:
            value = (for_tests and self._setting(f"test{name.title()}")) or self._setting(name)
            if value and not re.fullmatch(r"(1\.)?[0-9]{1,3}", value):
                raise ValueError(f"the compiler's {name} is {value!r}, which is no Java version")
            return int(value.removeprefix("1.")) if value else None

        release = number("release")
        level = release or number("source") or _OLDEST_LEVEL  # The plugin's default.
        if level < _OLDEST_LEVEL:
            raise ValueError(f"it asks for Java {level}; the oldest that javac takes is 8")
        target = max(level, number("target") or level)
        options = f"--release {level}" if release else f"-source {level} -target {target}"
        if self._setting("parameters") == "true":
            options += " -parameters"
        return Level(level if release else target, tuple(options.split()))

    def _setting(self, name: str) -> str:
        """A setting of maven-compiler-plugin. Its configuration outranks its property."""
        configured = (
            _text(plugin, f"configuration/{name}")
            for section in ("build/plugins", "build/pluginManagement/plugins")
            for layer in self._layers
            for plugin in layer.iterfind(f"{section}/plugin")
            if _text(plugin, "artifactId") == "maven-compiler-plugin"
        )
        default = self._properties.get(f"maven.compiler.{name}", "")
        return self._expand(next(filter(None, configured), default))

    def _dependency(self, element: Element) -> Dependency:
        group, name, version, kind, classifier, scope = self._values(element, _FIELDS)
        if not (group and name):
            raise ValueError("a dependency lacks its groupId or artifactId")
        if scope == "system":
            raise ValueError(f"{group}:{name} has the scope 'system', which names a local file")
        excluded = (self._values(e, _FIELDS[:2]) for e in element.iterfind("exclusions/exclusion"))
        exclusions = tuple((each[0], each[1]) for each in excluded)
        return Dependency(group, name, version, kind, classifier, scope, exclusions)

    def _values(self, element: Element, tags: Sequence[str]) -> list[str]:
        values = (self._expand(_text(element, tag)) for tag in tags)
        return [value and _checked(value) for value in values]

    def _expand(self, written: str) -> str:
        text = written
        for _ in range(_MAX_EXPANSIONS):
            if len(text) > _MAX_VALUE_LENGTH:
                break
            if not (found := _PROPERTY.search(text)):
                return text
            if found[1] not in self._properties:
                raise ValueError(f"the property {found[0]} is not defined")
            text = text[: found.start()] + self._properties[found[1]] + text[found.end() :]
        raise ValueError(f"{written[:60]!r} is too long, or refers to itself")


def _parse(text: bytes) -> Element:
    project = ElementTree.fromstring(text.lstrip())
    for element in project.iter():
        element.tag = element.tag.rpartition("}")[2]
    if project.tag != "project":
        raise ValueError("its root element is not <project>")
    return project


def _layers(project: Element) -> Iterator[Element]:
    for profile in reversed(project.findall("profiles/profile")):
        if _text(profile, "activation/activeByDefault") == "true":
            yield profile
    yield project


def _text(element: Element, path: str) -> str:
    return element.findtext(path, "").strip()


def _checked(value: str) -> str:
    if not _COORDINATE.fullmatch(value) or ".." in value:
        raise ValueError(f"{value[:60]!r} cannot be part of a library's name or version")
    return value
