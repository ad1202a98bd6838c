"""Rewrites a program of checks so that each check is a case, and the rest go on after it fails.

No line moves. The code that is put in calls worker/testlog/assay_solution.go.
"""

import re
from dataclasses import dataclass

from tree_sitter import Node

from assay_languages.go.checks import Checks, callee, items, text_of
from assay_languages.go.language import GRAMMAR
from assay_languages.go.sources import quoted

HOOK = "_assay"

_OWN_T = "_assayT"
_SHOWN_CHARACTERS = 300
_MAX_DEPTH = 20
_TEST = re.compile(r"Test(?![a-z])")
_PRINTING = re.compile(r'(fmt\.P|p)rint\w*\("[^"]*"\)')
_STAND_INS = {
    "os.Exit": "Exit",
    "log.Fatal": "Fatal",
    "log.Fatalln": "Fatal",
    "log.Fatalf": "Fatalf",
}
_SET_UP = ("short_var_declaration", "var_declaration", "assignment_statement")
_UNTYPED_ROWS = re.compile(r"\bactual\s+(interface\s*\{\s*\}|any)\s")
_ROW = re.compile(r"\b(\w+)\.actual\b.*\b\1\.expected\b")


@dataclass(frozen=True)
class Rewritten:
    text: bytes
    told_apart: bool
    is_idle: bool = False
    """All that it runs is a `main` that does no more than print."""


def rewrite(program: bytes, *, generics: bool, split: bool = True) -> Rewritten:
    """Without `split`, only the program's exits change."""
    tree = GRAMMAR.parse_untrusted(program)
    if tree is None or tree.root_node.has_error:
        return Rewritten(program, told_apart=False)
    checks = Checks(tree.root_node)
    if _is_idle(checks):
        return Rewritten(program, told_apart=False, is_idle=True)
    rewriter = _Rewriter(checks, generics)
    if split:
        rewriter.split_all()
    if "main" in checks.functions:
        rewriter.replace_exits()
    pieces, position = [], 0
    for offset, _, code in sorted(rewriter.insertions):
        pieces += [program[position:offset], code.encode()]
        position = offset
    told_apart = rewriter.cases > 1 and not rewriter.left_whole
    return Rewritten(b"".join([*pieces, program[position:]]), told_apart)


def _is_idle(checks: Checks) -> bool:
    functions = checks.functions
    if "main" not in functions or "init" in functions or any(map(_TEST.match, functions)):
        return False
    variables = (node for node in checks.root.named_children if node.type == "var_declaration")
    if any(checks.within("call", node) for node in variables):
        return False
    statements = items(functions["main"].child_by_field_name("body"))
    return all(_PRINTING.fullmatch(text_of(each)) for each in statements)


class _Rewriter:
    def __init__(self, checks: Checks, generics: bool) -> None:
        self.insertions: list[tuple[int, int, str]] = []
        self.cases = 0
        """Anything that repeats counts as two."""
        self.left_whole = False
        self._checks = checks
        self._generics = generics
        self._split: set[str] = set()

    def split_all(self) -> None:
        functions = self._checks.functions
        tests = [node for name, node in functions.items() if _TEST.match(name)]
        if "main" in functions:
            self._split_function(functions["main"], "nil", 0)
            return
        for test in tests:
            before = self.cases
            parameters = items(test.child_by_field_name("parameters"))
            t = text_of(parameters[0].child_by_field_name("name")) if parameters else ""
            if (body := test.child_by_field_name("body")) and t in self._checks.testers:
                self._insert(body.start_byte + 1, f"{_OWN_T} := {t}; _ = {_OWN_T};")
                self._split_function(test, _OWN_T, 0)
            self.cases = max(self.cases, before + 1)

    def replace_exits(self) -> None:
        for call in self._checks.within("call", self._checks.root):
            if stand_in := _STAND_INS.get(callee(call)):
                # `os.Exit(1)` becomes `_assay.Exit(os.Exit)(1)`.
                self._insert(call.start_byte, f"{HOOK}.{stand_in}(")
                self._insert(call.children[-1].start_byte, ")")

    def _insert(self, offset: int, code: str) -> None:
        self.insertions.append((offset, len(self.insertions), code))

    def _split_function(self, function: Node, t: str, depth: int) -> None:
        self._split.add(text_of(function.child_by_field_name("name")))
        if self._checks.may_recover(function):  # A case would catch the panic that it waits for.
            self.left_whole = True
        else:
            self._split_block(function.child_by_field_name("body"), t, depth, repeats=False)

    def _split_block(self, block: Node | None, t: str, depth: int, *, repeats: bool) -> None:
        checks, statements = self._checks, items(block)
        if block is None or depth > _MAX_DEPTH:
            self.left_whole = True
            return
        set_up: list[Node] = []
        for statement in statements:
            if checks.starts_subtests(statement):
                self.cases += 2
                self._guard_rows(statement)
            elif not checks.can_fail(statement):
                if statement.type in _SET_UP:
                    set_up.append(statement)
                    continue
            elif statement.type == "for_statement":
                self._split_block(statement.child_by_field_name("body"), t, depth + 1, repeats=True)
            elif statement.type == "block":
                self._split_block(statement, t, depth + 1, repeats=repeats)
            elif t == "nil" and (group := checks.group_called_by(statement)):
                if text_of(group.child_by_field_name("name")) not in self._split:
                    self._split_function(group, t, depth + 1)
            elif checks.is_one_check(statement):
                self.cases += 1 + repeats
                self._wrap(self._first_of_case(set_up, statement, block), statement, t)
            elif not checks.defines_closure(statement):
                self.left_whole = True
            set_up = []

    def _first_of_case(self, set_up: list[Node], check: Node, block: Node) -> Node:
        """A case takes in the statements before it, as far back as their names are its own."""
        checks, first = self._checks, check
        for statement in reversed(set_up):
            needed = checks.declares_for_later(statement, check.end_byte, block.end_byte)
            if needed or checks.may_redeclare(statement, block):
                break
            first = statement
        return first

    def _wrap(self, first: Node, check: Node, t: str) -> None:
        call, actual, expected = self._checks.comparison(check)
        shows = "".join(
            f'{HOOK}.Show("{field}", {text_of(value)}); '
            for field, value in (("actual", actual), ("expected", expected))
            if self._checks.is_variable(value)
        )
        literal = None if self._checks.is_variable(expected) else expected
        texts = ", ".join(quoted(text_of(node)[:_SHOWN_CHARACTERS]) for node in (call, literal))
        self._insert(first.start_byte, f'{HOOK}.Case({t}, "", {texts}, func() {{ ')
        consequence = check.child_by_field_name("consequence")
        if not consequence:
            self._insert(check.start_byte, shows)
        if actual and actual.type == "call_expression" and self._generics:
            self._insert(actual.start_byte, f"{HOOK}.Actual(")
            self._insert(actual.end_byte, ")")
        if consequence:
            self._insert(consequence.start_byte + 1, shows)
        self._insert(check.end_byte, " })")

    def _guard_rows(self, loop: Node) -> None:
        """A table that is filled with results before any is compared would end at one panic."""
        checks = self._checks
        subtests, function = checks.within("closure", loop), checks.top_level(loop)
        row = _ROW.search(text_of(subtests[0])) if len(subtests) == 1 else None
        # Nothing else may read a result, or it could meet the stand-in for a panic.
        elsewhere = text_of(function).count(".actual") - text_of(loop).count(".actual")
        ranged = row and re.match(rf"for \w+, {row[1]} := range ", text_of(loop))
        if row and ranged and not elsewhere and _UNTYPED_ROWS.search(text_of(function)):
            body = subtests[0].children[-1]
            self._insert(body.start_byte + 1, f"{HOOK}.Row({row[1]}.actual, {row[1]}.expected);")
            for call in checks.within("row", function):
                shown = quoted(text_of(call)[:_SHOWN_CHARACTERS])
                self._insert(
                    call.start_byte, f"{HOOK}.Try({shown}, func() interface{{}} {{ return "
                )
                self._insert(call.end_byte, " })")
