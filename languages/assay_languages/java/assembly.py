"""Puts an answer into one file with what its task has before and after it."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from tree_sitter import Node

from assay_languages.java.checks import CheckedProgram
from assay_languages.java.language import GRAMMAR
from assay_languages.java.nodes import child, is_main, parts, public_keyword, text, top_level_types
from assay_proto.v1.task_pb2 import Task

_NOT_A_LINE_END = re.compile(rb"[^\n]")
_MAX_NAME_BYTES = 200


@dataclass
class Assembled:
    path: str
    text: bytes = b""
    test_lines: range = range(0)
    _origins: list[int] = field(default_factory=lambda: [1])
    _answer_line: int = 1

    def own_line(self, line: int) -> int:
        """Its number in the answer, or 0 if it is not the answer's."""
        return self._origins[line - 1] if 0 < line <= len(self._origins) else 0

    def add_answer(self, code: bytes) -> None:
        first = self._origins[-1] = self._answer_line
        self._answer_line += code.count(b"\n")
        self._origins += range(first + 1, self._answer_line + 1)
        self.text += code

    def add_other(self, code: bytes) -> range:
        """Gives it lines of its own, and returns their numbers."""
        first = len(self._origins) + 1
        self._origins += [0] * (code.count(b"\n") + 2)
        self.text += b"\n%s\n" % code
        return range(first, len(self._origins))


class Answer:
    """`program` is the one to be appended, if any."""

    def __init__(self, task: Task, code: str, program: CheckedProgram | None) -> None:
        # javac also ends a line at a lone carriage return.
        self._code = bytearray(re.sub(r"\r\n?", "\n", code).encode(errors="replace"))
        self._prelude = b"" if task.prelude in code else task.prelude.encode()
        tree = GRAMMAR.parse_untrusted(bytes(self._code))
        top = tree.root_node.children if tree else []
        types = top_level_types(tree.root_node) if tree else {}
        self._prelude_at = next((n.end_byte for n in top if n.type == "package_declaration"), 0)
        self._host_end: int | None = None
        """The last brace of the class that takes the tests in, when the answer has closed it."""
        self.is_open = False
        """It leaves its method and class for the tests to close."""
        path = PurePosixPath(task.source_path)
        if program and program.is_fragment:
            # Around a missing brace, the parser's guess at where a class ends is worthless.
            self.is_open = not tree or not types or tree.root_node.has_error
            if not self.is_open:
                self._make_room(types, path.stem.encode())
        elif program and not (task.prompt and code.startswith(task.prompt)):
            self._give_way(types, program)
        public = program and program.public_type
        public = public or next((n for n, each in types.items() if public_keyword(each)), None)
        # A build tool would hold the answer to the task's path. A bare javac is given any name.
        if public and task.WhichOneof("check") and len(public) < _MAX_NAME_BYTES:
            path = path.with_stem(public.decode(errors="replace"))
        self.path = str(path)

    def assemble(self, tests: bytes = b"") -> Assembled:
        file, code = Assembled(self.path), bytes(self._code)
        start, end = self._prelude_at, self._host_end or len(code)
        if self._prelude:
            file.add_answer(code[:start])
            file.add_other(self._prelude)
        file.add_answer(code[start if self._prelude else 0 : end])
        if tests:
            members = tests.partition(b"}")[2] if self._host_end else tests
            file.test_lines = file.add_other(members)
            file.add_answer(code[end + 1 :])
        return file

    def _make_room(self, types: dict[bytes, Node], asked_for: bytes) -> None:
        """In a whole file, the tests' `main` takes the place of the answer's."""
        host = types.get(asked_for) or next(filter(public_keyword, types.values()), None)
        host = host or next(iter(types.values()))
        self._host_end = host.end_byte - 1
        for main in filter(is_main, parts(child(host, "body"))):
            self._blank(main)

    def _give_way(self, types: dict[bytes, Node], program: CheckedProgram) -> None:
        """A whole file may bring a test class of its own, or a second public class."""
        for name, declaration in list(types.items()):
            if name in program.types and any(map(is_main, parts(child(declaration, "body")))):
                self._blank(types.pop(name))
            elif program.public_type and (keyword := public_keyword(declaration)):
                self._blank(keyword)

    def _blank(self, node: Node) -> None:
        self._code[node.start_byte : node.end_byte] = _NOT_A_LINE_END.sub(b" ", text(node))
