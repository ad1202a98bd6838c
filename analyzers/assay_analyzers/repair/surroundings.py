"""What a task expects of an answer's outline, and what it offers for import."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import PurePosixPath

from assay_analyzers.repair.dialect import Dialect
from assay_analyzers.repair.outline import Outline
from assay_languages.language import Language
from assay_languages.tasks import answer_path, asks_for_tests
from assay_proto.v1.task_pb2 import Task


class Surroundings:
    def __init__(self, language: Language, task: Task) -> None:
        self.task = task
        self.dialect = Dialect.beside(language.GRAMMAR.queries)
        self.path = PurePosixPath(answer_path(task))
        self._language = language
        self._file = cache(lambda path: self.read(task.files.get(path, b"")))

    def read(self, source: bytes) -> Outline:
        return Outline(self._language.GRAMMAR, source)

    @cached_property
    def subject(self) -> Outline:
        """The file under test. Empty if the answer is a solution."""
        return self._file(self.task.source_path if asks_for_tests(self.task) else "")

    @cached_property
    def subject_names(self) -> set[str]:
        return set().union(*map(self.subject.names, ("definition", "member", "nested")))

    @cached_property
    def prelude(self) -> Outline:
        return self.read(self.task.prelude.encode())

    @cached_property
    def models(self) -> list[Outline]:
        """Texts that show what a solution should look like."""
        task = self.task
        if asks_for_tests(task):
            return []
        stub = task.files.get(task.source_path, b"")
        texts = (stub, *(text.encode() for text in task.references[:1]))
        return [self.read(text) for text in texts if text]

    @cached_property
    def package(self) -> str:
        """The answer's. It is empty for none."""
        return next(filter(None, self._packages()), self.dialect.default_package)

    def shows_class(self, name: str) -> bool:
        """Whether the task itself gives a solution a class of this name."""
        prompted = not asks_for_tests(self.task) and name in re.findall(r"\w+", self.task.prompt)
        return prompted or any(name in model.names("class") for model in self.models)

    def module_of(self, path: str) -> str:
        return re.sub(self.dialect.outside_module, "", path).replace("/", ".")

    def import_for(self, name: str, code: str) -> str | None:
        """A statement that gives a name its meaning."""
        if name in self._owed:
            return None
        if own := next(filter(None, self._own_imports(name)), None):
            return own
        for library in self.dialect.libraries:
            if (
                name in library.names
                and re.search(library.needs, self._manifest)
                and re.search(library.when, code)
            ):
                statement = library.statement.format(name=name)
                if statement == f"import {name}" and _is_only_called(name, code):
                    # A module cannot be called, so `random()` means its function of that name.
                    return self.dialect.import_definition.format(module=name, name=name)
                return statement
        return None

    @cached_property
    def _owed(self) -> set[str]:
        """What a solution must write itself. To import `gcd` would be to solve the task."""
        defined = (model.names("definition") for model in self.models)
        return set(self.task.entry_point.split(".")).union(*defined)

    @cached_property
    def _root(self) -> PurePosixPath:
        """The nearest folder that has a manifest."""
        name, files = self._language.MANIFEST, self.task.files
        return next((f for f in self.path.parents if str(f / name) in files), PurePosixPath())

    @cached_property
    def _manifest(self) -> str:
        text = self.task.files.get(str(self._root / self._language.MANIFEST), b"")
        return text.decode("utf-8-sig", errors="replace")

    @cached_property
    def _sources(self) -> list[PurePosixPath]:
        paths = sorted(self.task.files.keys() - {str(self.path)})
        return [PurePosixPath(path) for path in paths if path.endswith(self._language.SUFFIX)]

    @cached_property
    def _importable(self) -> dict[str, list[PurePosixPath]]:
        """The task's files other than tests, by the name under which each would be imported."""
        named = defaultdict(list)
        for path in self._sources:
            if str(path) != self.task.test_path and not self._language.is_test_path(str(path)):
                if not self.dialect.folder_is_package:
                    named[path.stem].append(path)
                elif path.parent != self.path.parent:
                    named[path.parent.name].append(path)
        return dict(named)

    def _packages(self) -> Iterator[str]:
        yield from (model.package for model in self.models)
        neighbours = [path for path in self._sources if path.parent == self.path.parent]
        for path in sorted(neighbours, key=lambda path: str(path) != self.task.source_path)[:1]:
            yield self._file(str(path)).package.removesuffix(self.dialect.package_suffix)
        if not asks_for_tests(self.task):
            yield self.read(self.task.prompt.encode()).package
        if in_path := re.search(self.dialect.package_in_path, str(self.path)):
            yield in_path[1].replace("/", ".")
        yield self.subject.package

    def _own_imports(self, name: str) -> Iterator[str]:
        dialect = self.dialect
        forms = {
            "definition": dialect.import_definition,
            "member": dialect.import_member,
            "nested": dialect.import_nested,
        }
        for capture, form in forms.items():
            if name in self.subject_names and name in self.subject.names(capture):
                yield self._fill(form, name, self.task.source_path)
        for path in self._importable.get(name, ())[:1]:
            yield self._fill(dialect.import_file, name, str(path))

    def _fill(self, form: str, name: str, path: str) -> str:
        """Empty if the file lacks something that the form needs."""
        project = re.search(self.dialect.project_name, self._manifest)
        fields = {
            "name": name,
            "module": self.module_of(path),
            "package": self._file(path).package,
            "folder": posixpath.relpath(posixpath.dirname(path) or ".", self._root),
            "stem": PurePosixPath(path).stem,
            "project": project[1] if project else "",
        }
        lacking = any(f"{{{key}}}" in form for key, value in fields.items() if not value)
        return "" if lacking else form.format(**fields)


def _is_only_called(name: str, code: str) -> bool:
    return set(re.findall(rf"(?<![\w.]){name}(\(|\.(?=\w))", code)) == {"("}
