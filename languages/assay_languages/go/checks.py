"""Reads a program of checks: which statements can fail it, and what they compare."""

import re
from bisect import bisect_left
from collections import defaultdict
from operator import attrgetter

from tree_sitter import Node

from assay_languages.go.language import GRAMMAR
from assay_languages.go.sources import PREDECLARED

_ENDINGS = re.compile(r"panic|os\.Exit|log\.(Fatal|Panic)\w*")
_FAILING_METHODS = ("Error", "Errorf", "Fatal", "Fatalf", "Fail", "FailNow")
_TESTER = re.compile(r"(\w+) \*?testing\.TB?\b")
_ASSERTER = re.compile(r"(\w+) :?= (?:assert|require)\.New\(")
_EQUALITIES = re.compile(r"\w+\.((Deep)?Equal(Values)?f?|Exactly|InDelta|InEpsilon|ElementsMatch)")
_CHECKS = ("expression_statement", "if_statement", "expression_switch_statement")
_ACTUAL = re.compile(r"(\w+\.)?(actual|got|result)\w*")
_DOTTED_NAME = re.compile(r"(\w+)(\.\w+)*")
_start = attrgetter("start_byte")


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def callee(call: Node) -> str:
    function = call.child(0)
    is_named = function and function.type not in ("func_literal", "call_expression")
    return text_of(function) if is_named else ""


def items(node: Node | None) -> list[Node]:
    """A block's statements, or the members of a list."""
    found = []
    for child in node.named_children if node else ():
        found += child.named_children if child.type == "statement_list" else [child]
    return [each for each in found if each.type != "comment"]


class Checks:
    def __init__(self, root: Node) -> None:
        self.root = root
        self._nodes = {
            kind: sorted(nodes, key=_start)
            for kind, nodes in GRAMMAR.captures("program", root).items()
        }
        self.functions = {
            text_of(node.child_by_field_name("name")): node
            for node in root.named_children
            if node.type == "function_declaration"
        }
        self.testers = set(_TESTER.findall(text_of(root))) - {"_"}
        """The names that a *testing.T goes by."""
        self._asserters = {"assert", "require", *_ASSERTER.findall(text_of(root))}
        self._uses = defaultdict(list)
        for name in self._nodes.get("name", ()):
            self._uses[text_of(name)].append(name.start_byte)
        self._variables = set(map(text_of, self._nodes.get("variable", ())))
        self._assignments = defaultdict(list)
        self._helpers = dict(self.functions)
        for assignment in self._nodes.get("assignment", ()):
            for name in items(assignment.children[0]):
                self._assignments[text_of(name)].append(assignment)
            if self.defines_closure(assignment):
                self._helpers[text_of(assignment.children[0])] = assignment
        checkers, calls = self._find_checkers(), self._nodes.get("call", [])
        self._nodes["check"] = [c for c in calls if callee(c) in checkers or self._signals(c)]
        runs = {f"{tester}.Run" for tester in self.testers}
        self._nodes["subtest"] = [call for call in calls if runs and callee(call) in runs]

    def within(self, kind: str, node: Node) -> list[Node]:
        if not (nodes := self._nodes.get(kind)):
            return []
        start, end = node.byte_range
        inside = nodes[bisect_left(nodes, start, key=_start) : bisect_left(nodes, end, key=_start)]
        return [each for each in inside if each.end_byte <= end]

    def top_level(self, node: Node) -> Node:
        return self.root.child_with_descendant(node) or node

    def can_fail(self, node: Node) -> bool:
        return bool(self.within("check", node))

    def starts_subtests(self, node: Node) -> bool:
        return bool(self.within("subtest", node))

    def may_recover(self, function: Node) -> bool:
        jumps = self._own_jumps(function)
        return "recover" in self._uses and any(each.type == "defer_statement" for each in jumps)

    def defines_closure(self, statement: Node) -> bool:
        values = items(statement.child_by_field_name("right"))
        return [value.type for value in values] == ["func_literal"]

    def group_called_by(self, statement: Node) -> Node | None:
        """The function of a statement like `testSums()`, if its own checks can be the cases."""
        function = self.functions.get(text_of(statement).removesuffix("()"))
        if not function or function.child_by_field_name("result") or self.may_recover(function):
            return None
        return function

    def is_one_check(self, statement: Node) -> bool:
        """Whether it may pass or fail, and means the same in a function of its own."""
        if statement.type not in _CHECKS or self._own_jumps(statement):
            return False
        first = statement.children[0]
        return not (first.type == "call_expression" and _ENDINGS.fullmatch(callee(first)))

    def declares_for_later(self, statement: Node, start: int, end: int) -> bool:
        """Whether a name that it may declare is used between two offsets."""
        if statement.type == "assignment_statement":
            return False
        return self._names_recur(statement.child_by_field_name("left") or statement, start, end)

    def may_redeclare(self, statement: Node, block: Node) -> bool:
        """`b, err := f()` assigns to an earlier `err`, but in a closure would make a new one."""
        left = statement.child_by_field_name("left")
        if statement.type != "short_var_declaration" or not left or len(items(left)) < 2:
            return False
        function = self.top_level(block)  # Its parameters are in the scope of its body.
        scope = function if block.parent == function else block
        return self._names_recur(left, scope.start_byte, statement.start_byte)

    def is_variable(self, node: Node | None) -> bool:
        """One of the program's, or its field. Another name may be a constant too big for int."""
        name = _DOTTED_NAME.fullmatch(text_of(node))
        return name is not None and name[1] in self._variables

    def comparison(self, check: Node) -> tuple[Node | None, Node | None, Node | None]:
        """The call of the solution, the actual value and the expected one, where it shows them."""
        operands = self._operands(check.child_by_field_name("condition") or check.children[0])
        if len(operands) == 2:
            for actual, expected in (operands, operands[::-1]):
                call = self._solution_call(actual)
                if call or _ACTUAL.fullmatch(text_of(actual)):
                    return call, actual, expected
        return self._solution_call(check), None, None

    def _names_recur(self, node: Node, start: int, end: int) -> bool:
        names = set(map(text_of, self.within("name", node))) - {"_"}
        uses = (self._uses[name] for name in names)
        return any(bisect_left(each, start) < bisect_left(each, end) for each in uses)

    def _operands(self, node: Node) -> list[Node]:
        while node.type in ("unary_expression", "parenthesized_expression"):
            node = items(node)[0]
        if node.type == "binary_expression" and node.children[1].type == "!=":
            return items(node)
        if node.type == "call_expression":
            name = callee(node)
            if name in self._helpers or _EQUALITIES.fullmatch(name):
                arguments = items(node.children[-1])
                values = [each for each in arguments if text_of(each) not in self.testers]
                # In `check("name", got, want)`, the first is a label.
                labelled = len(values) == 3 and values[0].type.endswith("string_literal")
                return values[1:] if labelled and name in self._helpers else values[:2]
        return []

    def _solution_call(self, node: Node) -> Node | None:
        """In the node or, if that is a variable, in what was last assigned to it."""
        if node.type == "identifier":
            assignments = self._assignments.get(text_of(node), [])
            if not (before := bisect_left(assignments, node.start_byte, key=_start)):
                return None
            node = assignments[before - 1]
        for call in self.within("call", node):
            name = callee(call)
            if name.isidentifier() and name not in self._helpers and name not in PREDECLARED:
                return call
        return None

    def _signals(self, call: Node) -> bool:
        name = callee(call)
        owner, _, method = name.partition(".")
        if _ENDINGS.fullmatch(name):
            return text_of(call) != "os.Exit(0)"
        if owner in self._asserters:
            return method != "New"
        return owner in self.testers and method in _FAILING_METHODS

    def _find_checkers(self) -> set[str]:
        """The program's own functions that can fail it, directly or through another."""
        callers, fresh = defaultdict(list), []
        for name, helper in self._helpers.items():
            for call in self.within("call", helper):
                callers[callee(call)].append(name)
                if self._signals(call):
                    fresh.append(name)
        checkers = set()
        while fresh:
            checkers.add(name := fresh.pop())
            fresh += callers.pop(name, ())
        return checkers

    def _own_jumps(self, node: Node) -> list[Node]:
        nested = {
            jump.id for each in self.within("closure", node) for jump in self.within("jump", each)
        }
        return [jump for jump in self.within("jump", node) if jump.id not in nested]
