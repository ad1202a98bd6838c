"""What samples can import beside the standard library: pytest, and a task's libraries."""

import re
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from assay_languages.cache import built_once, digest, shelf
from assay_languages.errors import InputError
from assay_languages.python.environment import (
    OWN_INTERPRETER,
    Environment,
    Interpreter,
    read_environment,
)
from assay_languages.python.language import MANIFEST
from assay_languages.python.pyproject import PYPROJECT, pyproject_of
from assay_languages.sandbox import paths
from assay_languages.toolchains import run_trusted
from assay_proto.v1.task_pb2 import Task

RUNNER = {
    "pytest": "9.2.0",
    "pluggy": "1.7.0",
    "iniconfig": "2.3.1",
    "packaging": "26.4",
    "pygments": "2.21.1",
}
COVERAGE_VERSION = "7.18.0"
_PROGRAM_NAMES = ("python", "python3")
RUFF_VERSION = "0.17.8"
_RUNNER_PINS = tuple(f"{name}=={version}" for name, version in RUNNER.items())
_INTERPRETER = (sys.version, str(paths.PYTHON))
# pip takes a name with one of these endings for a local file.
_ARCHIVE = re.compile(r"\.(whl|zip|tar|tgz|tbz|txz|tlz|tar\.\w+)$", re.IGNORECASE)


@dataclass(frozen=True)
class Installed:
    """A task's libraries: its own environment, or else what was fetched for its manifests."""

    folders: tuple[Path, ...] = ()
    environment: Environment | None = None
    metadata: Mapping[str, bytes] = field(default_factory=dict)
    """Files to put beside the task's, so that the project itself seems installed."""

    @property
    def interpreter(self) -> Interpreter:
        return self.environment.interpreter if self.environment else OWN_INTERPRETER

    @property
    def mounts(self) -> tuple[Path, ...]:
        """What a sandbox must see, besides Assay's cache."""
        return (self.environment.folder, *self.interpreter.files) if self.environment else ()

    @property
    def read(self) -> tuple[Path, ...]:
        return self.mounts or self.folders

    def has_plugins(self) -> bool:
        """Whether pytest would load any of them by itself."""
        pattern = "*.dist-info/entry_points.txt"
        declared = (file for folder in self.folders for file in folder.glob(pattern))
        return any(file.is_file() and b"pytest11" in file.read_bytes() for file in declared)


async def installed_for(task: Task) -> Installed:
    if task.environment:
        environment = read_environment(task.environment)
        return Installed(environment.packages, environment)
    pyproject = pyproject_of(task.files)
    folders = await fetch_libraries(task.files.get(MANIFEST, b""), pyproject.requirements())
    return Installed(folders, metadata=pyproject.metadata())


async def runner_environment() -> Path:
    """A virtual environment of Assay's own interpreter that holds only pytest."""
    return await _environment(OWN_INTERPRETER, _RUNNER_PINS)


async def stock_environment(interpreter: Interpreter) -> Path:
    """One that holds pytest and coverage.py."""
    pins = (*_RUNNER_PINS, f"coverage=={COVERAGE_VERSION}")
    if interpreter.version < (3, 11):
        # pip reads markers for its own Python, and the newest releases may not support this one.
        pins = (*(pin.replace("==", "<=") for pin in pins), "exceptiongroup", "tomli")
    return await _environment(interpreter, pins)


async def _environment(interpreter: Interpreter, pins: tuple[str, ...]) -> Path:
    async def build(folder: Path) -> None:
        # Made without `venv`, since a project's interpreter may run only in the sandbox.
        (folder / "pyvenv.cfg").write_text(
            f"home = {interpreter.program.parent}\ninclude-system-site-packages = false\n"
        )
        (folder / "bin").mkdir()
        for name in _PROGRAM_NAMES:
            (folder / "bin" / name).symlink_to(interpreter.program)
        packages = folder / "lib" / interpreter.name / "site-packages"
        version = f"--python-version=3.{interpreter.version[1]}"
        await _install(pins, packages, version, cwd=folder, purpose="install pytest")

    key = digest(sys.version, str(interpreter.program), *_PROGRAM_NAMES, *pins)
    return await built_once(shelf("python-runner") / key, build)


async def ruff() -> Path:
    """The pinned ruff's program, which is installed if need be."""

    async def build(folder: Path) -> None:
        await _install((f"ruff=={RUFF_VERSION}",), folder, cwd=folder, purpose="install ruff")

    return await built_once(shelf("toolchains") / f"ruff-{RUFF_VERSION}", build) / "bin" / "ruff"


async def fetch_libraries(manifest: bytes, of_pyproject: Iterable[str] = ()) -> tuple[Path, ...]:
    """The folders to import from: none, if the project adds nothing to pytest."""
    named = {
        MANIFEST: read_requirements(manifest),
        PYPROJECT: _standardised((entry, PYPROJECT) for entry in of_pyproject),
    }
    wanted = sorted({entry for entries in named.values() for entry in entries})
    if not wanted:
        return ()
    manifests = " or ".join(filter(named.__getitem__, named))

    async def build(folder: Path) -> None:
        # With the pins, a plugin that cannot work with this pytest is refused here.
        purpose = f"install the wheels that {manifests} names"
        await _install((*wanted, *_RUNNER_PINS), folder, cwd=folder, purpose=purpose)

    key = digest(*_INTERPRETER, *_RUNNER_PINS, *wanted)
    return (await built_once(library_shelf() / key, build),)


def library_shelf() -> Path:
    return shelf("python-libraries")


def read_requirements(manifest: bytes) -> list[str]:
    try:
        text = manifest.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{MANIFEST} is not UTF-8 text; save it as UTF-8") from None
    return _standardised(
        (entry, f"{MANIFEST}, line {number}")
        for number, line in enumerate(text.splitlines(), 1)
        if (entry := re.split(r"(?:^|\s)#", line, maxsplit=1)[0].strip())
    )


def _standardised(entries: Iterable[tuple[str, str]]) -> list[str]:
    """In a standard form and order, less those that the runner's pins replace."""
    wanted = (_parse(entry, place) for entry, place in entries)
    return sorted({str(each) for each in wanted if canonicalize_name(each.name) not in RUNNER})


def _parse(entry: str, place: str) -> Requirement:
    refusal = InputError(
        f"{place}: {entry[:100]!r} is not a package name with optional versions, such as "
        "'attrs>=24'. Options, URLs and local paths are refused."
    )
    try:
        requirement = Requirement(entry)
    except (InvalidRequirement, RecursionError):
        raise refusal from None
    name_and_versions = f"{requirement.name}{requirement.specifier}"
    if (
        requirement.url
        or "/" in entry
        or any(_ARCHIVE.search(text) for text in (requirement.name, name_and_versions))
    ):
        raise refusal
    return requirement


async def _install(
    wanted: tuple[str, ...], target: Path, *more: str, cwd: Path, purpose: str
) -> None:
    # Installing a wheel only unpacks and byte-compiles it, so none of its code runs.
    options = ["--only-binary=:all:", "--compile", "--no-input", "--no-user", "--quiet"]
    options += ["--disable-pip-version-check", "--no-warn-conflicts", f"--target={target}", *more]
    await run_trusted(
        [sys.executable, "-m", "pip", "install", *options, "--", *wanted], purpose=purpose, cwd=cwd
    )
