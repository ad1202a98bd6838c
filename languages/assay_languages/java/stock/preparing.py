"""Makes a task ready for an offline Maven."""

import asyncio
import posixpath
import re
from xml.sax.saxutils import escape

import structlog

from assay_languages.errors import InputError, SetupError
from assay_languages.java.jdk import Jdk
from assay_languages.java.language import MANIFEST
from assay_languages.java.layout import Layout, module_folder
from assay_languages.java.libraries import Maven
from assay_languages.java.manifests import Manifests
from assay_languages.java.modules import Module, aggregator_of, modules_beside
from assay_languages.java.pom import Model
from assay_languages.java.stock.kit import Kit, make_kit, plain_pom
from assay_languages.java.stock.plugins import boms_pom, fetch_plugins, plugins_pom
from assay_languages.sandbox.site import Site
from assay_proto.v1.task_pb2 import Task

log = structlog.get_logger()


class Stock:
    def __init__(self, site: Site, jdk: Jdk, maven: Maven, manifests: Manifests) -> None:
        self._site = site
        self._jdk = jdk
        self._maven = maven
        self._manifests = manifests
        self._kit: Kit | None = None
        self._making = asyncio.Lock()
        self._tried: set[str] = set()

    async def kit(self) -> Kit:
        async with self._making:
            self._kit = self._kit or await make_kit(self._site, self._jdk, self._maven)
        return self._kit

    async def fetch(self, task: Task, module: Module) -> list[str]:
        """Returns the options with which Maven tests this module, where Assay can see it."""
        manifest, script = module.model.path, (await self.kit()).java_script
        jvm = [f"-D{name}={script}" for name in jvm_properties(module.model)]
        for each in module.and_upstream():
            libraries = await self._manifests.libraries(each.pom)
            await self._fetch_plugins(plugins_pom(each.model, each.pom, libraries.test))
        if not module.needs:
            return [*jvm, "--file", f"./{manifest}"]
        for path in modules_beside(manifest, task.files).values():
            # Maven reads every pom of the project, and builds the parents that are among them.
            other = await self._manifests.module(task, path)
            is_parent = other.model.packaging == "pom"
            await self._fetch_plugins(
                plugins_pom(other.model, other.pom, []) if is_parent else boms_pom(other.pom)
            )
        top = aggregator_of(manifest, task.files)
        own = posixpath.relpath(f"/{manifest}", posixpath.dirname(f"/{top}"))
        return [*jvm, "--file", f"./{top}", "--projects", f"./{own}", "--also-make"]

    async def close(self) -> None:
        if self._kit:
            await self._kit.jacoco.close()

    async def _fetch_plugins(self, pom: str) -> None:
        if pom not in self._tried:
            fetcher = (await self.kit()).fetcher
            # Maven may do without one that cannot be had. If not, it names it when it runs.
            try:
                await fetch_plugins(self._maven, fetcher, pom)
            except SetupError as error:
                log.warning("a plugin is missing", cause=str(error))
            self._tried.add(pom)


def jvm_properties(model: Model) -> list[str]:
    """Those that choose Surefire's `java`. Under any other, tests would run unseen."""
    plugins = model.plugin("maven-surefire-plugin")
    jvms, forks = (
        [(each.text or "").strip() for plugin in plugins for each in plugin.iter(tag)]
        for tag in ("jvm", "forkCount")
    )
    named = [re.fullmatch(r"\$\{([\w.-]+)\}", jvm) for jvm in jvms if jvm]
    if not all(named) or "0" in forks:
        raise InputError(f"{model.path}: Surefire's jvm is fixed, or its forkCount is 0")
    return ["jvm", *(found[1] for found in named if found)]


def default_manifest(task: Task, layout: Layout, level: int) -> tuple[str, bytes]:
    """The path and text of a pom for a task that has none."""
    if (folder := module_folder(task)) is not None:
        return posixpath.join(folder, MANIFEST), plain_pom(level).encode()
    main, test = (
        "".join(f"<path>{escape(path)}</path>" for path in (own, *tree.sources) if path)
        for own, tree in ((task.source_path, layout.main), (task.test_path, layout.test))
    )
    folders = "<sourceDirectory>.</sourceDirectory><testSourceDirectory>.</testSourceDirectory>"
    settings = f"<includes>{main}</includes><testIncludes>{test}</testIncludes>"
    return MANIFEST, plain_pom(level, folders, settings).encode()
