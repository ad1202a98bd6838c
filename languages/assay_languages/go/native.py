"""Finds the code that only the go command can build: cgo, assembly and object files."""

import platform
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from assay_languages.go.layout import Layout, language_of
from assay_languages.tasks import answer_path, asks_for_tests
from assay_proto.v1.task_pb2 import Task

CGO = "it uses cgo"

_IMPORTS = re.compile(rb"^import\b(?:\s*\((?:[^)/]++|//.*+|/\*(?s:.*?)\*/|/)*+|.*)", re.MULTILINE)
_QUOTED = re.compile(rb'//.*|/\*(?s:.*?)\*/|"([^"\n]*)"')
_IGNORED = re.compile(rb"^//go:build (?:ignore|windows|darwin)\s*$", re.MULTILINE)
_PLATFORMS = """386 aix amd64 android arm arm64 darwin dragonfly freebsd illumos ios js loong64 mips
    mips64 mips64le mipsle netbsd openbsd plan9 ppc64 ppc64le riscv64 s390x solaris wasip1 wasm
    windows zos"""
_ELSEWHERE = set(_PLATFORMS.split()) - {"arm64" if platform.machine() == "aarch64" else "amd64"}
# A library's files are not among the task's, so the usual ones are known by name.
_CGO_LIBRARIES = (
    "github.com/mattn/go-sqlite3",
    "github.com/DataDog/zstd",
    "github.com/confluentinc/confluent-kafka-go",
)


def why_not_warm(task: Task) -> str | None:
    layout = Layout(task.files, answer_path(task))
    reasons = set(_reasons(task, layout))
    if CGO in reasons:
        return CGO
    if (work := layout.work) and (
        work.all("godebug") or language_of(work.first("go")) != language_of(layout.main.first("go"))
    ):
        reasons.add("its go.work sets another GODEBUG than its go.mod")
    return min(reasons, default=None)


def _reasons(task: Task, layout: Layout) -> Iterator[str]:
    """Looks in the packages that the source and the tests can reach."""
    folders = defaultdict(list)
    for path in task.files:
        if path.endswith((".go", ".s", ".syso")) and not _is_for_elsewhere(path):
            folders[posixpath.dirname(path)].append(path)
    packages = {
        layout.package_of(paths[0]): paths
        for paths in folders.values()
        if layout.root_of(paths[0]) is not None
    }
    tested = {layout.package_of(task.test_path)} if task.test_path else set(packages)
    fresh = [*tested, layout.package_of(task.source_path)]
    if asks_for_tests(task):
        fresh += (name for text in task.references for name in _imports(text.encode()))
    while fresh:
        package = fresh.pop()
        if package == "C" or package.startswith(_CGO_LIBRARIES):
            yield CGO
        for path in packages.pop(package, ()):
            if not path.endswith(".go"):
                yield "it has assembly" if path.endswith(".s") else "it links an object file"
            elif package in tested or not path.endswith("_test.go"):
                fresh += _imports(task.files[path])


def _is_for_elsewhere(path: str) -> bool:
    name = posixpath.basename(path)
    suffixes = name.partition(".")[0].removesuffix("_test").split("_")[1:]
    before_it = suffixes[:-1] if suffixes and suffixes[-1] in _PLATFORMS.split() else []
    return name.startswith(("_", ".")) or not _ELSEWHERE.isdisjoint(suffixes[-1:] + before_it[-1:])


def _imports(text: bytes) -> list[str]:
    header = text.partition(b"\nfunc ")[0]
    if _IGNORED.search(header):
        return []
    names = (name for block in _IMPORTS.findall(header) for name in _QUOTED.findall(block))
    return [name.decode(errors="replace") for name in names if name]
