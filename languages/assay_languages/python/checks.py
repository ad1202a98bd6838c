"""Rewrites a task's tests, once, so that each check is seen and what it compares is screened.

Only the task's own text is parsed here. `worker.checks` has the functions that the result calls.
"""

import ast
import re
from dataclasses import dataclass
from types import CodeType
from typing import Any

_SYMBOLS = {
    ast.Eq: "",
    ast.Is: "",
    ast.NotEq: "not ",
    ast.IsNot: "not ",
    ast.Lt: "< ",
    ast.LtE: "<= ",
    ast.Gt: "> ",
    ast.GtE: ">= ",
    ast.In: "in ",
    ast.NotIn: "not in ",
}
_COMPARING_CALL = re.compile(r"assert_\w+|\w*close|array_equal|eq")
_PATCHING = re.compile(r"patch|setattr|mock|freez|travel|settrace|profile", re.IGNORECASE)
_PATCHED_BUILTIN = re.compile(rb"""\bbuiltins(?:\.|, *["'])(\w+)""")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_SHOWN_CHARACTERS = 300


@dataclass(frozen=True)
class Tests:
    code: CodeType
    read: set[str]
    """Names that it reads."""
    bound: set[str]
    """Names that it defines, assigns or imports, in any scope."""
    definitions: set[str]
    """Those of `bound` that it never assigns, and so never rebinds."""
    attributes: set[str]
    imports: set[str]
    starred: set[str]
    """The last part of each module's name from which it imports everything."""
    signal_lines: list[int]
    """Where it raises or exits of its own accord."""
    patches: bool
    """It may itself replace a part of some module."""
    patched_builtins: set[str]
    acts: bool
    """It does more than define things and print."""
    starts_unittest: bool


def rewrite(text: bytes, path: str, *, is_program: bool) -> Tests:
    """Raises what `compile` raises. In a program, a run of checks goes on after a failure."""
    tree = ast.parse(text, path)
    survey = _Survey(tree)
    acts = not all(map(_is_idle, tree.body))
    _Rewriter(text, survey, is_program).visit(tree)
    if is_program:
        _share_globals(tree)
    return Tests(
        code=compile(tree, path, "exec", dont_inherit=True),
        read=survey.read,
        bound=survey.bound,
        definitions=survey.bound - survey.assigned,
        attributes=survey.attributes,
        imports=survey.imports,
        starred=survey.starred,
        signal_lines=survey.signal_lines,
        patches=survey.patches or any(map(_PATCHING.search, survey.read | survey.attributes)),
        patched_builtins={name.decode() for name in _PATCHED_BUILTIN.findall(text)},
        acts=acts,
        starts_unittest=survey.starts_unittest,
    )


class _Survey:
    def __init__(self, tree: ast.Module) -> None:
        self.read: set[str] = set()
        self.bound: set[str] = set()
        self.assigned: set[str] = set()
        self.attributes: set[str] = set()
        self.imports: set[str] = set()
        self.starred: set[str] = set()
        self.signal_lines: list[int] = []
        self.patches = False
        self._has_unittests_main = self.starts_unittest = False
        self._functions: set[str] = set()
        self._classes: list[ast.ClassDef] = []
        self._catching: list[ast.stmt] = []
        for node in ast.walk(tree):
            if type(node) not in (ast.Constant, ast.Load):
                self._note(node)
        self.bound |= self.assigned
        caught = {inner for block in self._catching for inner in ast.walk(block)}
        # Python itself catches what special methods raise, such as `__getitem__`.
        special = (part for each in self._classes for part in each.body if _is_special(part))
        self.caught = caught.union(*map(ast.walk, special))
        self.catches_own_calls = any(
            _name_of(node.func) in self._functions for node in caught if isinstance(node, ast.Call)
        )

    def _exits(self, function: ast.expr) -> bool:
        name = _name_of(function)
        if isinstance(function, ast.Attribute):
            return (_name_of(function.value), name) in (("sys", "exit"), ("unittest", "main"))
        return name in ("exit", "quit") or (name == "main" and self._has_unittests_main)

    def _note(self, node: ast.AST) -> None:
        match node:
            case ast.Name(id=name, ctx=context):
                (self.read if isinstance(context, ast.Load) else self.assigned).add(name)
            case ast.Attribute(value=owner, attr=name, ctx=context):
                self.attributes.add(name)
                self.patches |= isinstance(context, ast.Store) and _name_of(owner) in self.bound
            case ast.Call(func=function) if self._exits(function):
                self.starts_unittest |= _name_of(function) == "main"
                self.signal_lines += range(node.lineno, (node.end_lineno or 0) + 1)
            case ast.Raise():
                self.signal_lines.append(node.lineno)
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
                self.bound.add(name)
                self._functions.add(name)
            case ast.arg(arg=name):
                self.assigned.add(name)
            case ast.ClassDef(name=name):
                self.bound.add(name)
                self._classes.append(node)
            case ast.Import(names=names):
                self.imports.update(alias.name for alias in names)
                self.bound.update(alias.asname or alias.name.partition(".")[0] for alias in names)
            case ast.ImportFrom(module=module, names=names):
                if module and not node.level:
                    self.imports.add(module)
                if module == "unittest":
                    self._has_unittests_main |= any(alias.name == "main" for alias in names)
                if module and names[0].name == "*":
                    self.starred.add(module.rpartition(".")[2])
                self.attributes.update(alias.name for alias in names)
                self.bound.update(alias.asname or alias.name for alias in names)
            case ast.Try(handlers=[_, *_]) | ast.TryStar() | ast.With() | ast.AsyncWith():
                self._catching += node.body


class _Rewriter(ast.NodeTransformer):
    def __init__(self, text: bytes, survey: _Survey, is_program: bool) -> None:
        self._lines = text.removeprefix(b"\xef\xbb\xbf").splitlines()
        self._survey = survey
        self._is_program = is_program

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        node.left = _screened(node.left)
        node.comparators = [
            _screened(side, isinstance(op, ast.In | ast.NotIn))
            for op, side in zip(node.ops, node.comparators, strict=True)
        ]
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Sub):
            node.left, node.right = _screened(node.left), _screened(node.right)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if _COMPARING_CALL.fullmatch(_name_of(node.func)):
            node.args = [*map(_screened, node.args)]
        return node

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        if isinstance(node.test, ast.Constant) and node.test.value:
            return node
        return self._case(node, wanted=True)

    def visit_If(self, node: ast.If) -> ast.AST:
        """`if got != wanted: raise ...` is a check too."""
        match node:
            case ast.If(test=ast.Name()) | ast.If(test=ast.Compare(left=ast.Name(id="__name__"))):
                pass
            case ast.If(body=[*_, ast.Raise(exc=ast.expr() as error)], orelse=[]):
                exits = _name_of(getattr(error, "func", error)) == "SystemExit"
                if not exits and self._stands_alone(node):
                    return self._case(node, wanted=False)
        return self.generic_visit(node)

    def _stands_alone(self, node: ast.stmt) -> bool:
        """Whether nothing in the tests may be waiting for what it raises."""
        survey = self._survey
        is_caught = node in survey.caught or (survey.catches_own_calls and node.col_offset)
        return self._is_program and not is_caught

    def _case(self, node: ast.Assert | ast.If, *, wanted: bool) -> ast.With:
        holder: Any = node
        field, test = "test", node.test
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            holder, field, test, wanted = test, "operand", test.operand, not wanted
        symbol = _expectation(test, wanted)
        if symbol is not None and isinstance(test, ast.Compare):
            left, right = test.left, test.comparators[0]
            swapped = symbol in ("", "not ") and _liveliness(right) > _liveliness(left)
            subject = right if swapped else left
            shown = self._text(subject)
            test.left = _call("@seen", left, self.visit(left))
            test.comparators = [_call("@seen", right, self.visit(right), symbol.endswith("in "))]
        else:
            symbol, swapped = ("a true value" if wanted else "a false value"), False
            shown = self._text(test)
            setattr(holder, field, _call("@seen", test, self.visit(test)))
        opening = _call(
            "@case", node, node.lineno, shown, symbol, swapped, self._stands_alone(node)
        )
        return ast.copy_location(ast.With([ast.withitem(opening)], [node]), node)

    def _text(self, node: ast.expr) -> str:
        lines = self._lines[node.lineno - 1 : node.end_lineno]
        # Offsets count UTF-8 bytes. A slice of a long line must not copy all of it.
        if len(lines) == 1:
            lines = [lines[0][node.col_offset : node.end_col_offset]]
        elif lines:
            lines[0], lines[-1] = lines[0][node.col_offset :], lines[-1][: node.end_col_offset]
        return b" ".join(map(bytes.strip, lines))[:_SHOWN_CHARACTERS].decode(errors="replace")


def _expectation(test: ast.expr, wanted: bool) -> str | None:
    """What goes before the expected value, if the test is a lone comparison."""
    if not isinstance(test, ast.Compare) or len(test.ops) > 1:
        return None
    symbol = _SYMBOLS[type(test.ops[0])]
    if wanted:
        return symbol
    return symbol.removeprefix("not ") if symbol.startswith("not ") else f"not {symbol}"


def _liveliness(side: ast.expr) -> int:
    """Of two sides, the livelier is taken for the solution's."""
    if isinstance(side, ast.Name):
        return 0 if side.id.startswith(("exp", "want")) else 1
    return int(not isinstance(side, ast.Constant | ast.List | ast.Tuple | ast.Dict | ast.Set))


def _screened(node: ast.expr, is_searched: bool = False) -> ast.expr:
    if isinstance(node, ast.Constant | ast.Starred):
        return node
    return _call("@screen", node, node, is_searched)


def _call(name: str, place: ast.expr | ast.stmt, *arguments: Any) -> ast.Call:
    at: dict[str, Any] = {field: getattr(place, field) for field in place._attributes}
    given = [a if isinstance(a, ast.expr) else ast.Constant(a, **at) for a in arguments]
    return ast.Call(ast.Name(name, ast.Load(), **at), given, [], **at)


def _share_globals(tree: ast.Module) -> None:
    """In one file with the tests, a solution would see each name that they define."""
    functions = (node for node in ast.walk(tree) if isinstance(node, _FUNCTIONS))
    binders = [f for f in functions if any(isinstance(each, ast.Global) for each in f.body)]
    for block in (tree, *binders):
        block.body = [each for statement in block.body for each in _shared(statement)]


def _shared(statement: ast.stmt) -> list[ast.stmt]:
    is_future = isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
    if is_future or isinstance(statement, ast.With | ast.Expr):
        return [statement]
    return [statement, ast.copy_location(ast.Expr(_call("@share", statement)), statement)]


def _is_idle(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign | ast.AnnAssign | ast.Expr):
        calls = (node for node in ast.walk(statement) if isinstance(node, ast.Call))
        return all(_name_of(call.func) == "print" for call in calls)
    match statement:
        case ast.If(test=ast.Compare(left=ast.Name(id="__name__")), orelse=[]):
            return all(map(_is_idle, statement.body))
    return isinstance(statement, (*_FUNCTIONS, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Pass))


def _is_special(member: ast.stmt) -> bool:
    return isinstance(member, _FUNCTIONS) and member.name.startswith("__")


def _name_of(node: ast.expr) -> str:
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")
