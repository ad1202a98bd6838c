"""Rewrites a test program, so that each check in its `main` is a case and the next still runs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tree_sitter import Node

from assay_languages.errors import InputError
from assay_languages.java import exits
from assay_languages.java.language import GRAMMAR
from assay_languages.java.nodes import (
    child,
    is_main,
    parts,
    public_keyword,
    text,
    top_level_types,
    within,
)

MAIN = b"$assay$main"
"""Stands for `main`'s new name, which is chosen for each answer so that none can declare it."""

_OPEN_METHOD = b"class Open { void open() {"
_BEGIN = b"try { $checks.begin(); "
# The rethrow never runs. It keeps javac's complaints about checked exceptions.
_END = (
    b" $checks.pass(); }"
    b" catch (Throwable $thrown) { $checks.fail($thrown); if (false) throw $thrown; }"
)
_WORD = re.compile(rb"[\w$]+")
_SIGNAL = re.compile(rb"\b(?:throw|assert\w*|fail)\b|" + re.escape(exits.CALLEE))
_PRINTING = re.compile(rb'System\.\w+\.print\w*\("[^"]*"\);|' + exits.SUCCESS.pattern)
_LOOPS = ("for_statement", "enhanced_for_statement", "while_statement", "do_statement")
_SHOWN_CHARACTERS = 300

_Edit = tuple[int, int, bytes]


@dataclass(frozen=True)
class Check:
    input: str = ""
    wanted: bool | None = None
    """Set when the check is only that a call is true, or false."""


@dataclass
class Rewritten:
    text: bytes
    checks: list[Check] = field(default_factory=list)
    """Empty when the whole program is one case."""
    lumped: bool = True


class CheckedProgram:
    """With `has_var`, the language level lets a check's operands be kept for showing."""

    def __init__(self, source: bytes, *, has_var: bool) -> None:
        self.is_fragment = source.lstrip().startswith(b"}")
        """It begins by closing the answer's method, and goes on inside the answer's class."""
        self._start = len(_OPEN_METHOD) if self.is_fragment else 0
        self.parsable = _OPEN_METHOD[: self._start] + source
        self._source = exits.redirected(self.parsable)
        self._has_var = has_var
        root = GRAMMAR.parse(self._source).root_node
        types = top_level_types(root)
        self.types = set() if self.is_fragment else set(types)
        self.public_type = next((n for n, each in types.items() if public_keyword(each)), None)
        members = [m for each in types.values() for m in parts(child(each, "body"))]
        main = next(filter(is_main, members), None)
        if main is None:
            raise InputError("the test program has no method main(String[] args)")
        self._helpers = {
            text(child(member, "name"))
            for member in members
            if member.type == "method_declaration" and _SIGNAL.search(text(member))
        }
        name, first = child(main, "name"), child(main, "parameters").start_byte + 1
        signature = [(*name.byte_range, MAIN), (first, first, b"$assay.Checks $checks, ")]
        self.whole = Rewritten(self._edited(signature))
        self.by_case = Rewritten(b"", lumped=False)
        body = child(main, "body")
        only_prints = all(_PRINTING.fullmatch(text(each)) for each in parts(body))
        self.is_idle = only_prints and not any(map(_may_run_on_loading, members))
        """All that it runs is a `main` that does no more than print."""
        returns = b"return" in text(body) and any(
            node.type == "return_statement" for node in within(body, skip="lambda_expression")
        )
        edits = [] if returns else list(self._split(parts(body)))
        self.by_case.text = self._edited(signature + edits)
        self.by_case.lumped |= not edits or (exits.EXIT in self._source and _sums_up(root, body))

    def _edited(self, edits: Sequence[_Edit]) -> bytes:
        pieces, at = [], self._start
        for start, end, replacement in edits:
            pieces += [self._source[at:start], replacement]
            at = end
        ending = exits.EXIT_CLASS if exits.EXIT in self._source else b""
        return b"".join([*pieces, self._source[at:], ending])

    def _split(self, statements: Sequence[Node]) -> Iterator[_Edit]:
        """A case takes in the statements before its check, unless later ones need them."""
        last_use = {w: i for i, each in enumerate(statements) for w in _WORD.findall(text(each))}
        first = 0
        for index, statement in enumerate(statements):
            if not self._is_check(statement):
                continue
            before, first = statements[first:index], index + 1
            listed = _listed_booleans(before[-1], statement) if before else []
            if listed and all(last_use[name] == index for name in _declared(before[-1])):
                cases = (_BEGIN + self._assertion(each) + _END for each in listed)
                yield before[-1].start_byte, statement.end_byte, b"\n".join(cases)
                continue
            own: list[Node] = []
            for each in before:
                is_shared = any(last_use.get(name, index) > index for name in _declared(each))
                own = [] if is_shared else [*own, each]
            start = (own[0] if own else statement).start_byte
            yield start, start, _BEGIN
            yield *statement.byte_range, self._check(statement, own) + _END

    def _is_check(self, statement: Node) -> bool:
        if statement.type in ("local_variable_declaration", "class_declaration"):
            return False
        code = text(statement)
        if exits.SUCCESS.fullmatch(code):
            return False
        if not _SIGNAL.search(code) and self._helpers.isdisjoint(_WORD.findall(code)):
            return False
        return any(map(self._signals, within(statement)))

    def _signals(self, node: Node) -> bool:
        if node.type == "method_invocation":
            name = text(child(node, "name"))
            return name in self._helpers or bool(_SIGNAL.fullmatch(name)) or exits.is_exit(node)
        return node.type in ("throw_statement", "assert_statement")

    def _assertion(self, condition: Node) -> bytes:
        before, shown = self._show(condition, condition, [], wanted=True)
        return b"%sassert %s;" % (before, shown)

    def _check(self, statement: Node, own: Sequence[Node]) -> bytes:
        if statement.type == "assert_statement":
            return b"".join(self._show(statement, parts(statement)[0], own, wanted=True))
        if _only_throws(statement):
            return b"".join(self._show(statement, child(statement, "condition"), own, wanted=False))
        self.by_case.checks.append(Check())
        self.by_case.lumped |= any(node.type in _LOOPS for node in within(statement))
        return text(statement)

    def _show(
        self, whole: Node, condition: Node, own: Sequence[Node], *, wanted: bool
    ) -> tuple[bytes, bytes]:
        """Statements that note the condition's operands, and `whole` as it reads after them."""
        while condition.type == "parenthesized_expression" or _operator(condition) == b"!":
            wanted ^= _operator(condition) == b"!"
            condition = parts(condition)[0]
        operands = _operands(condition)
        if not operands or wanted == (_operator(condition) == b"!="):
            is_call = condition.type == "method_invocation" and not operands
            self.by_case.checks.append(Check(_shown(condition), wanted if is_call else None))
            return b"", text(whole)
        flipped = _is_literal(operands[0])
        self.by_case.checks.append(Check(_shown(_value_of(operands[flipped], own))))
        names, before, pieces, at = [], b"", [], whole.start_byte
        for number, operand in enumerate(operands):
            name = text(operand)
            if operand.type != "identifier" and not _is_literal(operand):
                if not self._has_var:
                    return b"", text(whole)
                before += b"var $%d = %s; " % (number, name)
                name = b"$%d" % number
            names.append(name)
            pieces += [self._source[at : operand.start_byte], name]
            at = operand.end_byte
        before += b"$checks.compare(%s, %s); " % (names[flipped], names[not flipped])
        return before, b"".join([*pieces, self._source[at : whole.end_byte]])


def _operator(node: Node) -> bytes:
    operator = node.child_by_field_name("operator")
    return text(operator) if operator else b""


def _operands(condition: Node) -> list[Node]:
    """Those of a test for equality."""
    if _operator(condition) in (b"==", b"!="):
        return [child(condition, "left"), child(condition, "right")]
    if condition.type != "method_invocation":
        return []
    name, arguments = text(child(condition, "name")), parts(child(condition, "arguments"))
    receiver = condition.child_by_field_name("object")
    if name == b"equals" and receiver and len(arguments) == 1:
        return [receiver, *arguments]
    is_library = receiver is not None and text(receiver).endswith((b"Objects", b"Arrays"))
    is_helper = name == b"compare" and all(each.type == "identifier" for each in arguments)
    is_equality = name in (b"equals", b"deepEquals") if is_library else is_helper and not receiver
    return arguments if is_equality and len(arguments) == 2 else []


def _is_literal(node: Node) -> bool:
    while node.type == "parenthesized_expression":
        node = parts(node)[0]
    return node.type.endswith("_literal") or node.type in ("true", "false")


def _only_throws(statement: Node) -> bool:
    if statement.type != "if_statement" or statement.child_by_field_name("alternative"):
        return False
    consequence = child(statement, "consequence")
    body = parts(consequence) if consequence.type == "block" else [consequence]
    return bool(body) and (body[-1].type == "throw_statement" or exits.is_failure(body[-1]))


def _sums_up(root: Node, main_body: Node) -> bool:
    """Whether some exit may give one verdict for several checks."""
    return any(
        exits.is_exit(node) and not exits.is_failure(node)
        for statement in within(root)
        if not (exits.SUCCESS.fullmatch(text(statement)) and statement.parent == main_body)
        for node in parts(statement)
    )


def _listed_booleans(declaration: Node, check: Node) -> list[Node]:
    """The items of `all = Arrays.asList(...); if (all.contains(false)) throw ...`."""
    names = _declared(declaration)
    if len(names) != 1 or not _only_throws(check):
        return []
    value = child(declaration, "declarator").child_by_field_name("value")
    condition = b"".join(text(child(check, "condition")).split())
    if not value or condition != b"(%s.contains(false))" % names[0]:
        return []
    if value.type != "method_invocation" or text(child(value, "name")) not in (b"asList", b"of"):
        return []
    return parts(child(value, "arguments"))


def _declared(statement: Node) -> list[bytes]:
    named = statement.children_by_field_name("declarator") or [statement]
    return [text(name) for each in named if (name := each.child_by_field_name("name"))]


def _value_of(operand: Node, own: Sequence[Node]) -> Node:
    """What a variable of the case was set to, or else the operand itself."""
    for statement in own:
        for declarator in statement.children_by_field_name("declarator"):
            if text(child(declarator, "name")) == text(operand):
                return declarator.child_by_field_name("value") or operand
    return operand


def _shown(node: Node) -> str:
    return text(node).decode(errors="replace")[:_SHOWN_CHARACTERS]


def _may_run_on_loading(member: Node) -> bool:
    is_field = member.type in ("field_declaration", "constant_declaration")
    return member.type == "static_initializer" or (is_field and b"(" in text(member))
