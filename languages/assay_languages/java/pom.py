"""Reads a task's pom.xml and its parents.

Outside the sandbox Maven never sees them, since their extensions and plugins could run code.
"""

import posixpath
import re
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from assay_languages.errors import InputError
from assay_languages.java.profiles import Surroundings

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
    optional: bool = False

    @property
    def key(self) -> tuple[str, ...]:
        return self.group, self.artifact, self.type or "jar", self.classifier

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


Fetch = Callable[[Dependency], Awaitable[bytes]]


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


async def read_pom(path: str, files: Mapping[str, bytes], fetch: Fetch) -> Pom:
    return (await read_model(path, files, fetch)).pom()


async def read_model(path: str, files: Mapping[str, bytes], fetch: Fetch, java: int = 0) -> "Model":
    """`fetch` gives the text of a parent that is not among the task's files.

    `java` is the version of the JDK, which can activate profiles.
    """
    with _blaming(path):
        projects = local_lineage(path, files)
        while (parent := projects[-1].find("parent")) is not None:
            _check_depth(projects)
            group, name, version = (_checked(text_of(parent, tag)) for tag in _FIELDS[:3])
            projects.append(parse(await fetch(Dependency(group, name, version))))
        return Model(path, projects, Surroundings(java, posixpath.dirname(path), files))


def local_lineage(path: str, files: Mapping[str, bytes]) -> list[Element]:
    """The project, then its parent, and so on for as long as they are among `files`."""
    with _blaming(path):
        projects = [parse(files[path])]
        while (parent := projects[-1].find("parent")) is not None:
            _check_depth(projects)
            relative = parent.findtext("relativePath", "../pom.xml").strip()
            path = manifest_at(path, relative)
            local = parse(files[path]) if relative and path in files else None
            if local is None or text_of(local, "artifactId") != text_of(parent, "artifactId"):
                break
            projects.append(local)
        return projects


def manifest_at(origin: str, relative: str) -> str:
    """The pom that the one at `origin` means by a parent's or a module's path."""
    name = "" if relative.endswith(".xml") else "pom.xml"
    return posixpath.normpath(posixpath.join(posixpath.dirname(origin), relative, name))


class Model:
    """Maven's inheritance: the nearest definition wins."""

    def __init__(self, path: str, projects: Sequence[Element], around: Surroundings) -> None:
        self.path = path
        self.packaging = text_of(projects[0], "packaging")
        self._layers = [
            layer for project in projects for layer in (*around.active_profiles(project), project)
        ]
        self._properties = {
            entry.tag: (entry.text or "").strip()
            for layer in reversed(self._layers)
            for entry in layer.iterfind("properties/*")
        }
        for tag in _FIELDS[:3]:
            inherited = text_of(projects[0], f"parent/{tag}")
            self._properties[f"project.parent.{tag}"] = inherited
            self._properties[f"project.{tag}"] = text_of(projects[0], tag) or inherited

    def pom(self) -> Pom:
        with _blaming(self.path):
            return Pom(
                self._dependencies("dependencies"),
                self._dependencies("dependencyManagement/dependencies"),
                self._level(for_tests=False),
                self._level(for_tests=True),
            )

    def find(self, path: str) -> list[Element]:
        """The nearest come first."""
        return [found for layer in self._layers for found in layer.iterfind(path)]

    def plugin(self, artifact: str) -> list[Element]:
        """Every declaration of it, the nearest first."""
        declared = self.find("build/plugins/*") + self.find("build/pluginManagement/plugins/*")
        return [each for each in declared if text_of(each, "artifactId") == artifact]

    def value_of(self, name: str) -> str:
        return self._properties.get(name, "")

    def _dependencies(self, section: str) -> tuple[Dependency, ...]:
        found: dict[tuple[str, ...], Dependency] = {}
        for layer in self._layers:
            own = map(self.dependency, layer.iterfind(f"{section}/dependency"))
            keyed = {each.key: each for each in own}
            found |= {key: each for key, each in keyed.items() if key not in found}
        return tuple(found.values())

    def _level(self, *, for_tests: bool) -> Level:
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
        plugins = self.plugin("maven-compiler-plugin")
        configured = (text_of(plugin, f"configuration/{name}") for plugin in plugins)
        return self.expand(next(filter(None, configured), self.value_of(f"maven.compiler.{name}")))

    def dependency(self, element: Element) -> Dependency:
        group, name, version, kind, classifier, scope = self._values(element, _FIELDS)
        if not (group and name):
            raise ValueError("a dependency lacks its groupId or artifactId")
        if scope == "system":
            raise ValueError(f"{group}:{name} has the scope 'system', which names a local file")
        excluded = (self._values(e, _FIELDS[:2]) for e in element.iterfind("exclusions/exclusion"))
        exclusions = tuple((each[0], each[1]) for each in excluded)
        optional = text_of(element, "optional") == "true"
        return Dependency(group, name, version, kind, classifier, scope, exclusions, optional)

    def _values(self, element: Element, tags: Sequence[str]) -> list[str]:
        values = (self.expand(text_of(element, tag)) for tag in tags)
        return [value and _checked(value) for value in values]

    def expand(self, written: str) -> str:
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


def parse(text: bytes) -> Element:
    project = ElementTree.fromstring(text.lstrip())
    for element in project.iter():
        element.tag = element.tag.rpartition("}")[2]
    if project.tag != "project":
        raise ValueError("its root element is not <project>")
    return project


@contextmanager
def _blaming(path: str) -> Iterator[None]:
    try:
        yield
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"{path}: {error}") from error


def _check_depth(projects: Sequence[Element]) -> None:
    if len(projects) > _MAX_ANCESTORS:
        raise ValueError("its parents form a cycle")


def text_of(element: Element, path: str) -> str:
    return element.findtext(path, "").strip()


def _checked(value: str) -> str:
    if not _COORDINATE.fullmatch(value) or ".." in value:
        raise ValueError(f"{value[:60]!r} cannot be part of a library's name or version")
    return value
