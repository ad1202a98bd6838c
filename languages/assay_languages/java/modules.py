"""A Maven module, with the other modules of its project that it depends on."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from assay_languages.errors import InputError
from assay_languages.java.language import MANIFEST
from assay_languages.java.pom import (
    Dependency,
    Fetch,
    Model,
    Pom,
    local_lineage,
    manifest_at,
    read_model,
    text_of,
)

_MAX_DEPTH = 100


@dataclass(frozen=True)
class Module:
    model: Model
    pom: Pom
    """Where it named another module, this has the libraries which that module passes on."""
    needs: Mapping[str, tuple["Module", str]]
    """The modules on its class paths and their scopes, by the paths of their poms."""

    def and_upstream(self) -> list["Module"]:
        """Each module that Maven builds for this one, once, and this one last."""
        found: dict[str, Module] = {}

        def visit(module: Module) -> None:
            if module.model.path not in found:
                for needed, _ in module.needs.values():
                    visit(needed)
                found[module.model.path] = module

        visit(self)
        return list(found.values())


class Reactor:
    """The modules of the project that holds the pom at `manifest`."""

    def __init__(self, manifest: str, files: Mapping[str, bytes], fetch: Fetch, java: int) -> None:
        self._files = files
        self._fetch = fetch
        self._java = java
        self._read: dict[str, Module] = {}
        self._by_artifact = modules_beside(manifest, files)

    async def module(self, path: str, depth: int = 0) -> Module:
        if depth > _MAX_DEPTH:
            raise InputError(f"{path}: its modules depend on each other in a cycle")
        if path not in self._read:
            self._read[path] = await self._module(path, depth + 1)
        return self._read[path]

    async def _module(self, path: str, depth: int) -> Module:
        model = await read_model(path, self._files, self._fetch, self._java)
        pom = model.pom()
        managed: list[Dependency] = []
        for entry in pom.managed:
            bom = await self._sibling(entry, depth) if entry.scope == "import" else None
            managed += bom.pom.managed if bom else [entry]
        libraries: list[Dependency] = []
        passed_on: list[Dependency] = []
        needs: dict[str, tuple[Module, str]] = {}
        for declared in pom.dependencies:
            entry = _managed(declared, managed)
            if not (sibling := await self._sibling(entry, depth)):
                libraries.append(declared)
                continue
            needs[sibling.model.path] = sibling, entry.scope or "compile"
            for further, (module, scope) in sibling.needs.items():
                if through := _scope_through(entry, scope):
                    needs.setdefault(further, (module, through))
            passed_on += _passed_on(sibling.pom, entry)
            managed += [each for each in sibling.pom.managed if each.scope == "import"]
        flat = replace(pom, dependencies=_firsts(libraries + passed_on), managed=_firsts(managed))
        return Module(model, flat, needs)

    async def _sibling(self, wanted: Dependency, depth: int) -> Module | None:
        if not (path := self._by_artifact.get(wanted.artifact)):
            return None
        model = await read_model(path, self._files, self._fetch, self._java)
        with suppress(ValueError):
            group, version = (model.expand(f"${{project.{tag}}}") for tag in ("groupId", "version"))
            if (group, version) == (wanted.group, wanted.version):
                return await self.module(path, depth)
        return None


def aggregator_of(manifest: str, files: Mapping[str, bytes]) -> str:
    """The highest pom that lists this one among its modules, at any depth, or else itself."""
    poms = sorted((path for path in files if f"/{path}".endswith(f"/{MANIFEST}")), key=len)
    return next((path for path in poms if manifest in _listed(path, files)), manifest)


def modules_beside(manifest: str, files: Mapping[str, bytes]) -> dict[str, str]:
    """The poms of the whole project, by their artifacts' names."""
    listed = _listed(aggregator_of(manifest, files), files)
    return {artifact: path for path, artifact in listed.items()}


def _listed(top: str, files: Mapping[str, bytes]) -> dict[str, str]:
    artifacts, waiting = {}, [top]
    while waiting:
        if (path := waiting.pop()) in files and path not in artifacts:
            with suppress(InputError):  # It is reported if it turns out to be needed.
                project = local_lineage(path, files)[0]
                artifacts[path] = text_of(project, "artifactId")
                modules = project.iterfind(".//modules/module")
                waiting += (manifest_at(path, (each.text or "").strip()) for each in modules)
    return artifacts


def _passed_on(pom: Pom, through: Dependency) -> Iterator[Dependency]:
    for each in (_managed(declared, pom.managed) for declared in pom.dependencies):
        excluded = any(
            group in ("*", each.group) and artifact in ("*", each.artifact)
            for group, artifact in through.exclusions
        )
        if (scope := _scope_through(through, each.scope)) and not (excluded or each.optional):
            yield replace(each, scope=scope, exclusions=each.exclusions + through.exclusions)


def _scope_through(direct: Dependency, transitive: str) -> str | None:
    if transitive in ("test", "provided"):
        return None
    return (transitive or "compile") if direct.scope in ("", "compile") else direct.scope


def _managed(declared: Dependency, managed: Sequence[Dependency]) -> Dependency:
    rule = next((each for each in managed if each.key == declared.key), declared)
    return replace(
        declared, version=declared.version or rule.version, scope=declared.scope or rule.scope
    )


def _firsts(entries: list[Dependency]) -> tuple[Dependency, ...]:
    found: dict[tuple[str, ...], Dependency] = {}
    for each in entries:
        found.setdefault(each.key, each)
    return tuple(found.values())
