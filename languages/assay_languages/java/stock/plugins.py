"""Fetches what `mvn -o test` needs besides libraries, and runs none of it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from assay_languages.cache import built_once, digest, shelf
from assay_languages.java.libraries import Maven, pom_text
from assay_languages.java.pom import Dependency, Model, Pom, text_of

_DEFAULT_GROUP = "org.apache.maven.plugins"
_OF_THE_LIFECYCLE = ("maven-resources-plugin", "maven-compiler-plugin", "maven-surefire-plugin")
_AFTER_THE_TESTS = {
    *("prepare-package", "package", "pre-integration-test", "integration-test", "verify"),
    *("post-integration-test", "install", "deploy", "clean", "pre-site", "site", "none"),
}


def plugins_pom(model: Model, pom: Pom, libraries: Sequence[Path]) -> str:
    """A pom that names the model's plugins, with nothing for them to do."""
    plugins = {}
    for artifact, declarations in _used(model):
        # What cannot be read is left for Maven to miss, should it need it.
        with suppress(ValueError):
            plugin = _plugin(model, artifact, declarations)
            own = (model.dependency(e) for d in declarations for e in d.iterfind("dependencies/*"))
            plugins[artifact] = _xml(plugin, list({d.key: d for d in reversed([*own])}.values()))
    for element in _fetched_by_plugins(model):
        with suppress(ValueError):
            if (extra := model.dependency(element)).version and not extra.type:
                plugins.setdefault(extra.artifact, _xml(extra, []))
    names = f"<plugins>{' '.join(plugins)}</plugins><providers>{_providers(libraries)}</providers>"
    build = f"<build><plugins>{''.join(plugins.values())}</plugins></build>"
    return boms_pom(pom, f"<properties>{names}</properties>{build}")


def boms_pom(pom: Pom, more: str = "") -> str:
    return pom_text([], [each for each in pom.managed if each.scope == "import"], more)


async def fetch_plugins(maven: Maven, fetcher: Path, pom: str) -> None:
    async def build(folder: Path) -> None:
        goal = ("validate", f"-Dmaven.ext.class.path={fetcher}")
        await maven.run(folder, pom, goal, "fetch the plugins of pom.xml")

    key = digest(pom, str(fetcher), str(maven.repository))
    await built_once(shelf("java") / f"plugins-{key}", build)


def _used(model: Model) -> Iterator[tuple[str, list[Element]]]:
    """Maven loads a plugin only if it has something to do, or to choose its version."""
    declared = (text_of(each, "artifactId") for each in model.find("build/plugins/*"))
    for artifact in dict.fromkeys([*_OF_THE_LIFECYCLE, *declared]):
        declarations = model.plugin(artifact)
        phases = {text_of(e, "phase") for d in declarations for e in d.iterfind("executions/*")}
        has_version = any(text_of(each, "version") for each in declarations)
        if artifact in _OF_THE_LIFECYCLE or phases - _AFTER_THE_TESTS or not has_version:
            yield artifact, declarations


def _plugin(model: Model, artifact: str, declarations: Sequence[Element]) -> Dependency:
    group, version = (
        next(filter(None, (text_of(each, tag) for each in declarations)), "")
        for tag in ("groupId", "version")
    )
    return model.dependency(_named([group or _DEFAULT_GROUP, artifact, version]))


def _named(coordinates: Sequence[str]) -> Element:
    element = Element("dependency")
    for tag, value in zip(("groupId", "artifactId", "version"), coordinates, strict=False):
        SubElement(element, tag).text = value
    return element


def _fetched_by_plugins(model: Model) -> Iterator[Element]:
    """Extensions, and artifacts that a configuration names, such as annotation processors."""
    yield from model.find("build/extensions/*")
    for _, declarations in _used(model):
        for settings in (each for plugin in declarations for each in plugin.iter("configuration")):
            yield from settings.iterfind(".//*[groupId][artifactId][version]")
            for bundle in settings.iter("resourceBundle"):
                yield _named((bundle.text or "").strip().split(":"))


def _providers(libraries: Sequence[Path]) -> str:
    if any(jar.name.startswith("junit-platform-commons") for jar in libraries):
        return "surefire-junit-platform"
    return "surefire-junit4 surefire-junit47"


def _xml(plugin: Dependency, dependencies: Sequence[Dependency]) -> str:
    version = plugin.version and f"<version>{plugin.version}</version>"
    return (
        f"<plugin><groupId>{plugin.group}</groupId><artifactId>{plugin.artifact}</artifactId>"
        f"{version}<dependencies>{''.join(each.xml() for each in dependencies)}</dependencies>"
        "</plugin>"
    )
