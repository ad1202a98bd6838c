"""What samples can import beside the standard library: pytest, and a task's requirements."""

import re
import sys
import sysconfig
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from assay_languages.cache import built_once, digest, shelf
from assay_languages.errors import InputError
from assay_languages.python.language import MANIFEST
from assay_languages.sandbox import paths
from assay_languages.toolchains import run_trusted

RUNNER = {
    "pytest": "9.2.0",
    "pluggy": "1.7.0",
    "iniconfig": "2.3.1",
    "packaging": "26.4",
    "pygments": "2.21.1",
}
RUFF_VERSION = "0.17.8"
_RUNNER_PINS = tuple(f"{name}=={version}" for name, version in RUNNER.items())
_INTERPRETER = (sys.version, str(paths.PYTHON))
# pip takes a name with one of these endings for a local file.
_ARCHIVE = re.compile(r"\.(whl|zip|tar|tgz|tbz|txz|tlz|tar\.\w+)$", re.IGNORECASE)


async def runner_environment() -> Path:
    """A virtual environment of Assay's own interpreter that holds only pytest."""

    async def build(folder: Path) -> None:
        creation = [paths.PYTHON, "-I", "-m", "venv", "--without-pip", str(folder)]
        await run_trusted([*map(str, creation)], purpose="make an environment for pytest")
        packages = sysconfig.get_path("purelib", "venv", {"base": str(folder)})
        await _install(_RUNNER_PINS, Path(packages), cwd=folder, purpose="install pytest")

    return await built_once(shelf("python-runner") / digest(*_INTERPRETER, *_RUNNER_PINS), build)


async def ruff() -> Path:
    """The pinned ruff's program, which is installed if need be."""

    async def build(folder: Path) -> None:
        await _install((f"ruff=={RUFF_VERSION}",), folder, cwd=folder, purpose="install ruff")

    return await built_once(shelf("toolchains") / f"ruff-{RUFF_VERSION}", build) / "bin" / "ruff"


async def fetch_libraries(manifest: bytes) -> list[Path]:
    """The folders to import from for a requirements.txt: none, if it adds nothing to pytest."""
    wanted = read_requirements(manifest)
    if not wanted:
        return []

    async def build(folder: Path) -> None:
        # With the pins, a plugin that cannot work with this pytest is refused here.
        purpose = f"install the wheels that {MANIFEST} names"
        await _install((*wanted, *_RUNNER_PINS), folder, cwd=folder, purpose=purpose)

    key = digest(*_INTERPRETER, *_RUNNER_PINS, *wanted)
    return [await built_once(library_shelf() / key, build)]


def library_shelf() -> Path:
    return shelf("python-libraries")


def has_plugins(folder: Path) -> bool:
    """Whether pytest would load any of the libraries in it by itself."""
    declared = folder.glob("*.dist-info/entry_points.txt")
    return any(b"pytest11" in file.read_bytes() for file in declared)


def read_requirements(manifest: bytes) -> list[str]:
    """Its requirements in a standard form and order, less those that the runner's pins replace."""
    try:
        text = manifest.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{MANIFEST} is not UTF-8 text") from None
    wanted = set()
    for number, line in enumerate(text.splitlines(), 1):
        if entry := re.split(r"(?:^|\s)#", line, maxsplit=1)[0].strip():
            requirement = _parse(entry, f"{MANIFEST}, line {number}")
            if canonicalize_name(requirement.name) not in RUNNER:
                wanted.add(str(requirement))
    return sorted(wanted)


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


async def _install(wanted: tuple[str, ...], target: Path, *, cwd: Path, purpose: str) -> None:
    # Installing a wheel only unpacks and byte-compiles it, so none of its code runs.
    options = ["--only-binary=:all:", "--compile", "--no-input", "--no-user", "--quiet"]
    options += ["--disable-pip-version-check", "--no-warn-conflicts", f"--target={target}"]
    await run_trusted(
        [sys.executable, "-m", "pip", "install", *options, "--", *wanted], purpose=purpose, cwd=cwd
    )
