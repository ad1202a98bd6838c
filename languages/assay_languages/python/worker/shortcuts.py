"""Spares pytest work that finds nothing new, or only longer messages. No outcome depends on it."""

import ast
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

import pytest
from _pytest import fixtures, nodes
from _pytest._code.code import Code, ExceptionInfoFormatter
from _pytest.assertion import rewrite, util
from _pytest.fixtures import FixtureFunctionDefinition, FixtureManager

from assay_languages.python.worker.faults import message_of

_LEFT, _RIGHT = "@py_left", "@py_right"


def take() -> None:
    _skip_tracebacks()
    _rewrite_comparisons_briefly()
    _seek_fixtures_briefly()
    _read_parameters_briefly()
    _locate_files_once()


def _skip_tracebacks() -> None:
    """Rendering one parses every file in it, which takes longer than most tests."""
    _replace(pytest.Function, "_repr_failure_py", lambda _, info, style: message_of(info.value))
    # Errors in collection are rendered where no hook can step in.
    _replace(ExceptionInfoFormatter, "_getentrysource", lambda _, entry: None)


def _rewrite_comparisons_briefly() -> None:
    """pytest expands an assert into some hundred nodes, to say where each value came from.

    Most are a lone comparison, whose first line of explanation needs only its two sides.
    """
    in_full = rewrite.AssertionRewriter.visit_Assert

    def visit(rewriter: rewrite.AssertionRewriter, node: ast.Assert) -> list[ast.stmt]:
        test = node.test
        is_lone = isinstance(test, ast.Compare) and len(test.ops) == 1 and not node.msg
        if is_lone and not rewriter.enable_assertion_pass_hook:
            return _checked_comparison(node, test)
        return in_full(rewriter, node)

    _replace(rewrite.AssertionRewriter, "visit_Assert", visit)
    # Rewritten modules know this module as `@pytest_ar`.
    _replace(rewrite, "_failed_comparison", _failed_comparison)


def _seek_fixtures_briefly() -> None:
    """Each new session inspects every name in pytest's own plugins, though few hold a fixture."""
    in_full: Any = FixtureManager.parsefactories

    def parse(manager: FixtureManager, *given: Any, **named: Any) -> None:
        if not _is_own_and_bare(named.get("holder")):
            in_full(manager, *given, **named)

    _replace(FixtureManager, "parsefactories", parse)
    unwrap = FixtureManager._check_for_wrapped_fixture

    # It would also try to unwrap each of the hundred methods that a TestCase inherits.
    def check(manager: FixtureManager, name: str, member: object) -> None:
        if not _is_plain_function(member):
            unwrap(manager, name, member)

    _replace(FixtureManager, "_check_for_wrapped_fixture", check)


def _read_parameters_briefly() -> None:
    """`inspect.signature` takes as long as a small test, and few tests need it."""
    in_full = vars(fixtures)["getfuncargnames"]

    def names(function: Any, *, name: str = "", cls: type | None = None) -> Any:
        is_simple = not cls and _is_plain_function(function)
        if not is_simple or function.__defaults__ or function.__kwdefaults__:
            return in_full(function, name=name, cls=cls)
        code = function.__code__
        return code.co_varnames[code.co_posonlyargcount : code.co_argcount + code.co_kwonlyargcount]

    _replace(fixtures, "getfuncargnames", names)


def _locate_files_once() -> None:
    """For its report, each test would resolve its file's path twice, and look for it on disk."""
    in_full, known = vars(Code)["path"].fget, dict[str, object]()

    def path(code: Code) -> object:
        if (name := code.raw.co_filename) not in known:
            known[name] = in_full(code)
        return known[name]

    _replace(Code, "path", property(path))
    _replace(nodes, "absolutepath", cache(vars(nodes)["absolutepath"]))


def _is_plain_function(thing: object) -> bool:
    """It wraps nothing, and claims no other signature than that of its code."""
    return type(thing) is FunctionType and vars(thing).keys() <= {"pytestmark"}


def _is_own_and_bare(plugin: object) -> bool:
    holder = plugin if isinstance(plugin, ModuleType | type) else type(plugin)
    module = holder.__name__ if isinstance(holder, ModuleType) else holder.__module__
    kinds = map(type, vars(holder).values())
    return module.startswith("_pytest.") and FixtureFunctionDefinition not in kinds


def _replace(owner: object, name: str, function: object) -> None:
    setattr(owner, name, function)


def _checked_comparison(node: ast.Assert, test: Any) -> list[ast.stmt]:
    """`left = ...; right = ...; assert left OP right, explain(...); left = right = None`"""
    at: dict[str, Any] = {field: getattr(node, field) for field in node._attributes}
    sides: list[ast.expr] = [ast.Name(name, ast.Load(), **at) for name in (_LEFT, _RIGHT)]
    stores: list[ast.expr] = [ast.Name(name, ast.Store(), **at) for name in (_LEFT, _RIGHT)]
    module = ast.Name("@pytest_ar", ast.Load(), **at)
    explain = ast.Attribute(module, "_failed_comparison", ast.Load(), **at)
    symbol = ast.Constant(rewrite.BINOP_MAP[type(test.ops[0])], **at)
    return [
        ast.Assign(stores[:1], test.left, **at),
        ast.Assign(stores[1:], test.comparators[0], **at),
        ast.Assert(
            ast.Compare(sides[0], test.ops, sides[1:], **at),
            ast.Call(explain, [symbol, *sides], [], **at),
            **at,
        ),
        ast.Assign(stores, ast.Constant(None, **at), **at),
    ]


def _failed_comparison(symbol: str, left: object, right: object) -> str:
    plain = f"{rewrite._saferepr(left)} {symbol} {rewrite._saferepr(right)}"
    detailed = util._reprcompare and util._reprcompare(symbol, left, right)
    # The detailed text comes escaped for a %-format.
    return util.format_explanation(f"assert {detailed % () if detailed else plain}")
