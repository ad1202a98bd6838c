"""What a project's pyproject.toml says about installing it. No build backend is run."""

import posixpath
import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from packaging.utils import canonicalize_name

from assay_languages.errors import InputError

PYPROJECT = "pyproject.toml"
_TEST_GROUPS = ("test", "tests", "testing")
_NAME_AND_EXTRAS = re.compile(r"\s*([\w.-]*)\s*(?:\[([^\]]*)\])?")


class Pyproject:
    """A value of the wrong type counts as absent: it is the build backend's to reject."""

    def __init__(self, tables: Mapping[str, Any]) -> None:
        self._tables = tables
        self._name = canonicalize_name(self._get(str, "project", "name"))

    @property
    def configures_pytest(self) -> bool:
        return "pytest" in self._get(dict, "tool")

    def requirements(self) -> list[str]:
        """Its dependencies, with the extras and groups named for tests, or else for development."""
        extras = self._lists("project", "optional-dependencies")
        groups = self._lists("dependency-groups")
        chosen = [name for name in _TEST_GROUPS if name in extras or name in groups] or ["dev"]
        waiting = [*self._get(list, "project", "dependencies")]
        for name in chosen:
            waiting += [*extras.pop(name, ()), *groups.pop(name, ())]
        found = []
        for entry in waiting:
            if isinstance(entry, dict):
                waiting += groups.pop(canonicalize_name(str(entry.get("include-group"))), ())
            elif (parts := _NAME_AND_EXTRAS.match(str(entry))) and self._is_itself(parts[1]):
                for name in (parts[2] or "").split(","):
                    waiting += extras.pop(canonicalize_name(name.strip()), ())
            else:
                found.append(str(entry))
        return found

    def package_roots(self) -> list[str]:
        """The folders whose packages an editable install would make importable."""
        return [posixpath.normpath(root) for root in self._roots() if isinstance(root, str)]

    def metadata(self) -> dict[str, bytes]:
        """The file in which `importlib.metadata` finds an installed project's version."""
        if not re.fullmatch(r"[a-z0-9-]{1,100}", self._name):
            return {}
        version = self._get(str, "project", "version") or "0"
        text = f"Metadata-Version: 2.1\nName: {self._name}\nVersion: {version}\n"
        return {f"{self._name.replace('-', '_')}.dist-info/METADATA": text.encode()}

    def _is_itself(self, name: str) -> bool:
        return bool(name) and canonicalize_name(name) == self._name

    def _roots(self) -> Iterator[object]:
        yield self._get(dict, "tool", "setuptools", "package-dir").get("")
        yield from self._get(list, "tool", "setuptools", "packages", "find", "where")
        for table in (("build",), ("build", "targets", "wheel")):
            for package in self._get(list, "tool", "hatch", *table, "packages"):
                yield posixpath.dirname(str(package).rstrip("/"))
        for package in self._get(list, "tool", "poetry", "packages"):
            yield isinstance(package, dict) and package.get("from")
        yield self._get(dict, "tool", "pdm", "build").get("package-dir")
        yield self._get(dict, "tool", "uv", "build-backend").get("module-root")

    def _lists(self, *keys: str) -> dict[str, list[Any]]:
        return {
            canonicalize_name(name): self._get(list, *keys, name) for name in self._get(dict, *keys)
        }

    def _get(self, kind: type, *keys: str) -> Any:
        value: Any = self._tables
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value if isinstance(value, kind) else kind()


def pyproject_of(files: Mapping[str, bytes], path: str = PYPROJECT) -> Pyproject:
    try:
        return _parse(files.get(path, b""))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None


@lru_cache(maxsize=16)
def _parse(text: bytes) -> Pyproject:
    return Pyproject(tomllib.loads(text.decode("utf-8-sig")))
