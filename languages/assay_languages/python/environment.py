"""Reads a project's own virtual environment, and runs nothing of it."""

import re
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from assay_languages.errors import InputError
from assay_languages.sandbox import paths

_OLDEST_PYTHON = (3, 10)
_LIBRARY = re.compile(r"python3\.(\d+)t?")


@dataclass(frozen=True)
class Interpreter:
    program: Path
    name: str
    """That of its library's folder, such as "python3.12". Equal names load the same extensions."""
    files: tuple[Path, ...]

    @property
    def version(self) -> tuple[int, int]:
        return 3, int(self.name.partition(".")[2].removesuffix("t"))


OWN_INTERPRETER = Interpreter(
    paths.PYTHON, Path(sysconfig.get_path("stdlib")).name, paths.PYTHON_FILES
)


@dataclass(frozen=True)
class Environment:
    folder: Path
    interpreter: Interpreter
    packages: tuple[Path, ...]

    def version_of(self, library: str) -> tuple[int, int] | None:
        for folder in self.packages:
            for record in folder.glob(f"{library}-*.dist-info"):
                if found := re.search(r"-(\d+)\.(\d+)", record.name):
                    return int(found[1]), int(found[2])
        return None

    def editable_roots(self) -> list[str]:
        """Where its editable installs point, from the folder that holds it."""
        lines = (
            Path(line)
            for file in sorted(self.packages[0].glob("*.pth"))
            if file.is_file()
            for line in file.read_text(errors="replace").splitlines()
        )
        project = self.folder.parent
        return [str(line.relative_to(project)) for line in lines if line.is_relative_to(project)]


def read_environment(path: str) -> Environment:
    try:
        return _read(Path(path).resolve())
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"cannot use the environment {path!r}: {error}") from None


def _read(folder: Path) -> Environment:
    settings_file = folder / "pyvenv.cfg"
    if not (settings_file.is_file() or (folder / "conda-meta").is_dir()):
        raise ValueError("it is not a virtual environment, as it has no pyvenv.cfg")
    text = settings_file.read_text(errors="replace") if settings_file.is_file() else ""
    settings = dict(re.findall(r"^([\w-]+) *= *(.*)$", text, re.MULTILINE))
    # conda adds a link named python3.1.
    names = [each.name for each in (folder / "lib").iterdir() if not each.is_symlink()]
    program = (folder / "bin" / "python").resolve()
    for name in sorted(filter(_LIBRARY.fullmatch, names)):
        if "home" in settings and program.is_relative_to(folder):  # It was made with --copies.
            program = Path(settings["home"], name).resolve()
        places = (program.parent.parent / each for each in sorted({"lib", sys.platlibdir}))
        libraries = [each for each in places if (each / name).is_dir()]
        if program.is_file() and any((each / name / "os.py").is_file() for each in libraries):
            break
    else:
        raise ValueError(f"its interpreter, {program}, is missing or of another version")
    interpreter = Interpreter(program, name, (program, *libraries))
    if interpreter.version < _OLDEST_PYTHON:
        raise ValueError(f"it has {name}, and Assay needs 3.10 or later")
    packages = [folder / "lib" / name / "site-packages"]
    if settings.get("include-system-site-packages", "").lower() == "true":
        shared = (f"{name}/site-packages", "python3/dist-packages")
        packages += filter(Path.is_dir, (each / part for each in libraries for part in shared))
    return Environment(folder, interpreter, tuple(packages))
