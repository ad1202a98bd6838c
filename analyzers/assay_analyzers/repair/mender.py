"""One round of mending. It changes what stands around an answer's logic, and never the logic."""

import re

from tree_sitter import Node

from assay_analyzers.repair.complaints import Complaints
from assay_analyzers.repair.outline import Import
from assay_analyzers.repair.surroundings import Surroundings
from assay_languages.tasks import asks_for_tests, cases_of
from assay_proto.v1.result_pb2 import STATUS_NO_TESTS, Result
from assay_proto.v1.task_pb2 import TASK_KIND_MIGRATE

_MOST_IMPORTS = 100
_SEMICOLON = re.compile(rb"[ \t]*;")


def mend(around: Surroundings, code: str, result: Result) -> tuple[str, list[str]]:
    """The new code, and what was changed in it."""
    mender = _Mender(around, code.removeprefix("\ufeff"), result)
    if mender.answer.was_read and len(mender.answer.imports) <= _MOST_IMPORTS:
        moved = mender.mend_package()
        mender.mend_class_name()
        mender.mend_imports()
        # Names that were out of sight from the wrong package need no import.
        if not moved:
            mender.add_imports()
        if not mender.fixes:
            mender.remove_examples()
    return mender.edited(), mender.fixes


class _Mender:
    def __init__(self, around: Surroundings, code: str, result: Result) -> None:
        self.answer = around.read(code.encode())
        self.fixes: list[str] = []
        self._around = around
        self._dialect = around.dialect
        self._code = code
        self._result = result
        self._said = Complaints(result, around)
        self._edits: set[tuple[int, int, str]] = set()
        self._missing = set(self._said.undefined)
        self._imported = {name for each in self.answer.imports for name in each.names}

    def edited(self) -> str:
        pieces: list[bytes] = []
        done, source = 0, self.answer.source
        for start, end, text in sorted(self._edits):
            if start >= done:
                pieces += (source[done:start], text.encode())
                done = end
        return b"".join([*pieces, source[done:]]).decode()

    def mend_package(self) -> bool:
        if not self._dialect.package_line or self._result.compiled:
            return False
        wanted, present = self._around.package, self.answer.package
        line = self._dialect.package_line.format(name=wanted) if wanted else ""
        node = next(iter(self.answer.nodes("package")), None)
        is_late = node and any(i.node.start_byte < node.start_byte for i in self.answer.imports)
        if not is_late and (present == wanted or self._may_differ()):
            return False
        if node:
            self._replace(node, "" if is_late else line)
        if is_late or not node:
            self._edits.add((0, 0, f"{line}\n"))
        self.fixes.append(f"set the package to {wanted}" if wanted else "removed the package line")
        return True

    def mend_class_name(self) -> None:
        classes = self.answer.names("class")
        chief = self.answer.names("class.chief")
        if len(chief or classes) != 1:
            return
        (present,) = chief or classes
        wanted = [name for name in self._class_names(present) if name not in classes]
        if len(wanted) != 1 or self._around.shows_class(present):
            return
        suffix = re.escape(self._around.path.suffix)
        if (
            (chief and self._result.status == STATUS_NO_TESTS)
            or re.search(self._dialect.misnamed_class, self._said.text)
            or re.search(rf"\b{re.escape(wanted[0])}\b(?!{suffix})", self._said.text)
        ):
            # In a test class that took its subject's name, that name otherwise means the subject.
            everywhere = present not in self._around.subject_names
            nodes = self.answer.mentions[present] if everywhere else self.answer.nodes("class")
            for node in nodes:
                if self.answer.text(node) == present:
                    self._replace(node, wanted[0])
            self.fixes.append(f"renamed class {present} to {wanted[0]}")

    def mend_imports(self) -> None:
        for each in self.answer.imports:
            path = self.answer.text(each.path)
            if path in self._said.unused_imports:
                self._remove(each, f"removed the unused import of {path}")
            elif self._is_refused(each):
                self._mend_import(each, path)
        for name in sorted(self._missing - self._imported):
            self._unqualify(name)

    def add_imports(self) -> None:
        if self._missing and self.answer.nodes("bound"):
            # A run stops at the first undefined name, so the tree must show the others.
            unbound = self.answer.mentions.keys() - self.answer.bound - self._around.prelude.bound
            self._missing |= unbound
        statements = {
            statement: name
            for name in sorted(self._missing - self._imported)
            if (statement := self._around.import_for(name, self._code))
        }
        if statements:
            place = max((node.end_byte for node in self.answer.nodes("preamble")), default=0)
            lines = "\n".join(statements)
            self._edits.add((place, place, f"\n{lines}" if place else f"{lines}\n"))
            self.fixes += (f"imported {name}" for name in statements.values())

    def remove_examples(self) -> None:
        """Lines that try a solution out, if it did not get as far as its first check."""
        task, tests = self._around.task, self._result.tests
        if asks_for_tests(task) or task.HasField("streams") or not self._result.compiled:
            return
        if tests.passed or tests.failed or tests.errored or self._result.status == STATUS_NO_TESTS:
            return
        ends = [node.end_byte for node in self.answer.nodes("example.after")]
        start = max(ends, default=len(self.answer.source))
        if examples := [node for node in self.answer.nodes("example") if node.start_byte >= start]:
            for node in examples:
                self._replace(node, self._dialect.no_statement)
            line = min(node.start_point.row for node in examples) + 1
            self.fixes.append(f"removed the example that begins on line {line}")

    def _may_differ(self) -> bool:
        task = self._around.task
        if task.program.appended or cases_of(task).cases:
            return True  # No other file must find it.
        # Tests may stand outside their subject's package, if they need nothing private to it.
        suffix, names = self._dialect.package_suffix, self._around.subject_names
        if not suffix or self.answer.package != self._around.package + suffix:
            return False
        refused = (each.names for each in self.answer.imports if self._is_refused(each))
        unresolved = self._said.undefined.union(*refused)
        return names.isdisjoint(unresolved) and not any(map(self._is_subject, unresolved))

    def _is_refused(self, each: Import) -> bool:
        path = self.answer.text(each.path)
        return each.node.start_point.row + 1 in self._said.refused_lines or any(
            f"{path}.".startswith(f"{unknown}.") for unknown in self._said.unknown_imports
        )

    def _class_names(self, present: str) -> set[str]:
        around = self._around
        if asks_for_tests(around.task):
            form = self._dialect.test_class
        elif owner := around.task.entry_point.rpartition(".")[0]:
            return {owner}
        elif modelled := next(filter(None, (m.names("class") for m in around.models)), None):
            return modelled
        else:
            form = self._dialect.solution_class
        return {form.format(stem=around.path.stem, name=present)} if form else set()

    def _mend_import(self, each: Import, path: str) -> None:
        around = self._around
        used = each.names & self.answer.mentions.keys()
        module = around.module_of(around.task.source_path)
        if each.taken and around.subject_names and each.taken <= {"*", *around.subject_names}:
            if path != module:
                self._replace(each.path, module)
                self.fixes.append(f"imported from {module} in place of {path}")
            return
        if not used:
            if each.names or around.task.kind != TASK_KIND_MIGRATE:
                self._remove(each, f"removed the import of {path}")
        elif all(map(self._is_subject, used)) and self._dialect.folder_is_package:
            self._remove(each, f"removed the import of {path}")
            self._missing |= used
        elif len(used) == 1 and self._is_subject(name := min(used)) and not around.subject.package:
            self._replace(each.node, self._dialect.import_file.format(module=module, name=name))
            self.fixes.append(f"imported {module} in place of {path}")
        # To exchange one framework's imports for another's is the very task of a migration.
        elif around.task.kind != TASK_KIND_MIGRATE:
            others = {around.import_for(name, self._code) for name in used}
            if others.isdisjoint({None, self.answer.text(each.node)}):
                self._remove(each, f"removed the import of {path}")
                self._missing |= used

    def _is_subject(self, qualifier: str) -> bool:
        """Whether something of the file under test is reached through a name."""
        return not self.answer.members_of(qualifier).isdisjoint(self._around.subject_names)

    def _unqualify(self, name: str) -> None:
        if self._dialect.folder_is_package and self._is_subject(name):
            for qualifier, member in self.answer.qualified[name]:
                self._edits.add((qualifier.start_byte, member.start_byte, ""))
            self._missing.remove(name)
            self.fixes.append(f"dropped the qualifier {name}")

    def _remove(self, each: Import, fix: str) -> None:
        self._replace(each.node, self._dialect.no_statement)
        self._imported -= each.names
        self.fixes.append(fix)

    def _replace(self, node: Node, text: str) -> None:
        # Go allows no empty declaration, so the semicolon after one goes with it.
        semicolon = None if text else _SEMICOLON.match(self.answer.source, node.end_byte)
        self._edits.add((node.start_byte, semicolon.end() if semicolon else node.end_byte, text))
