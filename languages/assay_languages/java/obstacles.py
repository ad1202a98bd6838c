"""Finds what only Maven itself would get right, from a task's poms and module descriptors."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache

from assay_languages.errors import InputError
from assay_languages.java.language import MANIFEST
from assay_languages.java.layout import manifest_above
from assay_languages.java.modules import modules_beside
from assay_languages.java.pom import Model, local_lineage, text_of
from assay_languages.java.profiles import Surroundings
from assay_proto.v1.task_pb2 import Task

_PROCESSOR = re.compile(
    r"lombok|auto-(value|factory|service)|value|record-builder.*|hibernate-jpamodelgen"
    r"|.*-(processor|apt)|(dagger|hilt)-compiler|micronaut-inject-java"
)
_GENERATOR = re.compile(
    r"protobuf|protoc|antlr|javacc|jflex|jaxb|xjc|avro|thrift|openapi|swagger-codegen|jooq|cxf"
    r"|templating|modello|jsonschema2pojo|kotlin|groovy|gmaven|scala|aspectj|byte-buddy|quarkus"
)
_SOURCE_PHASE = re.compile(r"(generate|process)-(test-)?(sources|classes)")
_ADDING_GOAL = re.compile(r"add-(test-)?(source|resource)")
_CHECKER = re.compile(r"checkstyle|spotless|format|fmt|impsort|license|sniffer|bundle|bnd|enforcer")
_HARMLESS_COMPILER_OPTION = re.compile(r"-Xlint.*|-g|-deprecation|-proc:none|-nowarn|-verbose")
_MATTERING_JVM_OPTION = re.compile(r"-D|--add-|--enable-preview|-da\b|-Xss")
_SUREFIRE_SETTINGS = (
    *("systemPropertyVariables", "systemProperties", "systemPropertiesFile", "properties"),
    *("environmentVariables", "workingDirectory", "groups", "excludedGroups", "enableAssertions"),
    *("additionalClasspathElements", "classpathDependencyExcludes"),
)
_DESCRIPTOR = "src/main/java/module-info.java"
_COMMENT = re.compile(rb"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_PROVIDES = re.compile(rb"[{;]\s*provides\s")
_FOLDERS = {
    "sourceDirectory": "src/main/java",
    "testSourceDirectory": "src/test/java",
    "resources/*/directory": "src/main/resources",
    "testResources/*/directory": "src/test/resources",
}


def obstacle_in(task: Task, java: int) -> str | None:
    if not (manifest := manifest_above(task.source_path, task.files)):
        return None
    if task.test_path and manifest_above(task.test_path, task.files) not in (manifest, None):
        return "its tests are in another module"
    read = (MANIFEST, _DESCRIPTOR)
    files = ((p, task.files[p] if p.endswith(read) else b"") for p in sorted(task.files))
    return _obstacle(manifest, tuple(files), java)


@lru_cache(maxsize=8)
def _obstacle(manifest: str, entries: tuple[tuple[str, bytes], ...], java: int) -> str | None:
    files = dict(entries)
    modules, paths = modules_beside(manifest, files), [manifest]
    with suppress(InputError):  # Preparing the task will report it.
        for path in paths:
            around = Surroundings(java, posixpath.dirname(path), files)
            model = Model(path, local_lineage(path, files), around)
            found = [*_in_libraries(model, modules), *_in_build(model)]
            if found := found + ([*_in_surefire(model)] if path == manifest else []):
                return found[0]
            # A module without a descriptor has the others on the class path, where theirs are idle.
            if _descriptor(manifest, files) and _PROVIDES.search(_descriptor(path, files)):
                return "a module-info.java provides a service"
            needed = (modules.get(text_of(d, "artifactId")) for d in model.find("dependencies/*"))
            paths += [each for each in needed if each and each not in paths]
    return None


def _descriptor(manifest: str, files: Mapping[str, bytes]) -> bytes:
    path = posixpath.join(posixpath.dirname(manifest), _DESCRIPTOR)
    return _COMMENT.sub(b" ", files.get(path, b""))


def _in_libraries(model: Model, modules: Mapping[str, str]) -> Iterator[str]:
    for entry in model.find("parent") + model.find("dependencies/*"):
        group, artifact = text_of(entry, "groupId"), text_of(entry, "artifactId")
        if group.startswith("org.springframework"):
            yield "it uses Spring"
        elif artifact in modules:
            if text_of(entry, "type") == "test-jar" or text_of(entry, "classifier") == "tests":
                yield f"it uses the tests of the module {artifact}"
        elif _PROCESSOR.fullmatch(artifact):
            yield f"it uses the annotation processor {artifact}"


def _in_build(model: Model) -> Iterator[str]:
    for plugin in model.plugin("maven-compiler-plugin"):
        settings = {each.tag: each for part in plugin.iter("configuration") for each in part}
        if settings.keys() & {"annotationProcessorPaths", "annotationProcessors"}:
            yield "it uses an annotation processor"
        if settings.keys() & {"includes", "excludes", "testIncludes", "testExcludes"}:
            yield "it compiles only some of its sources"
        for tag in ("compilerArgs", "compilerArgument"):
            options = " ".join(settings[tag].itertext()).split() if tag in settings else []
            unusual = (each for each in options if not _HARMLESS_COMPILER_OPTION.fullmatch(each))
            yield from (f"it gives javac the option {option[:40]}" for option in unusual)
    for name, option in (("failOnWarning", "-Werror"), ("enablePreview", "--enable-preview")):
        configured = model.find(f"build//configuration/{name}")
        if "true" in (model.value_of(f"maven.compiler.{name}"), *(e.text for e in configured)):
            yield f"it gives javac the option {option}"
    for artifact in (text_of(each, "artifactId") for each in model.find("build/plugins/*")):
        runs = [e for each in model.plugin(artifact) for e in each.iterfind("executions/*")]
        adds = any(_ADDING_GOAL.fullmatch(goal.text or "") for e in runs for goal in e.iter("goal"))
        is_early = any(_SOURCE_PHASE.fullmatch(text_of(each, "phase")) for each in runs)
        if _GENERATOR.search(artifact) or adds or (is_early and not _CHECKER.search(artifact)):
            yield f"its build runs {artifact}"
    if any(each.text == "true" for each in model.find("build/*/*/filtering")):
        yield "it filters resources"
    moved = model.find("build/*/*/targetPath")
    for tag, usual in _FOLDERS.items():
        written = ((each.text or "").strip().rstrip("/") for each in model.find(f"build/{tag}"))
        if moved or not all(folder.endswith(usual) for folder in written):
            yield "it has folders of its own for sources or resources"


def _in_surefire(model: Model) -> Iterator[str]:
    plugins = model.plugin("maven-surefire-plugin")
    settings = [each for p in plugins for part in p.iter("configuration") for each in part]
    yield from (f"it sets Surefire's {e.tag}" for e in settings if e.tag in _SUREFIRE_SETTINGS)
    lines = [model.value_of("argLine"), *(e.text or "" for e in settings if e.tag == "argLine")]
    if any(map(_MATTERING_JVM_OPTION.search, lines)):
        yield "it sets Surefire's argLine"
