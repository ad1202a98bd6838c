"""Lowers a syntax tree to the neutral form, by `queries/complexity.scm`."""

from operator import attrgetter

from tree_sitter import Node, QueryCursor

from assay_analyzers.complexity.dialect import Dialect
from assay_analyzers.complexity.form import ABSENT, LEAVES, LOOPS, Form, TooLargeError
from assay_analyzers.complexity.switches import as_branches
from assay_analyzers.parsed import Parsed

_DEEPEST = 100
_MOST_NODES = 30_000
_WIDEST = 2_000
_LONGEST_TEXT = 200
_start = attrgetter("start_byte")

_LISTS = {"group", "tuple", "list", "set", "map", "outer"}
_KINDS = {
    *LEAVES,
    *_LISTS,
    *LOOPS,
    *("binary", "unary", "assign", "declare", "call", "keyword", "member", "index", "slice"),
    *("new", "array", "gather", "if", "return", "yield", "function", "class", "ignored"),
    *("template", "break", "continue", "switch", "reference", "spread"),
}


def lower(parsed: Parsed, dialect: Dialect) -> Form:
    if not parsed.fits(_MOST_NODES, _DEEPEST, _WIDEST):
        raise TooLargeError
    return Form("group", items=_Lowering(parsed, dialect).lower_all(parsed.root.named_children))


class _Lowering:
    def __init__(self, parsed: Parsed, dialect: Dialect) -> None:
        self._source, self._dialect = parsed.source, dialect
        self._matched: dict[int, tuple[str, dict[str, list[Node]]]] = {}
        query = parsed.language.GRAMMAR.query("complexity")
        for _, match in QueryCursor(query).matches(parsed.root):
            (kind,) = _KINDS.intersection(match)
            roles = self._matched.setdefault(match.pop(kind)[0].id, (kind, match))[1]
            if roles is not match:
                for role, nodes in match.items():
                    roles.setdefault(role, []).extend(nodes)

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode()[:_LONGEST_TEXT]

    def lower_all(self, nodes: list[Node]) -> list[Form]:
        return [form for node in nodes if not node.is_extra and (form := self.lower(node))]

    def _lower_as_one(self, nodes: list[Node]) -> Form:
        items = self.lower_all(nodes)
        return items[0] if len(items) == 1 else Form("group", items=items)

    def lower(self, node: Node) -> Form:
        kind, roles = self._matched.get(node.id) or (self._dialect.form_of.get(node.type), None)
        if kind in LEAVES:
            return Form(kind, self._text(node))
        if kind is None:
            children = node.named_children
            is_wrapper = len(children) == 1 and not children[0].is_extra
            return self.lower(children[0]) if is_wrapper else self._lower_as_one(children)
        if kind == "ignored":
            return ABSENT
        line = node.start_point[0] + 1
        if kind in _LISTS:
            return Form(kind, "", line, None, self.lower_all(node.named_children))
        text, parts = "", {}
        for role, nodes in roles.items() if roles else ():
            if role == "label":
                text = self._text(nodes[0])
            elif role in ("declared", "suffix"):
                parts[role] = Form("type", self._text(nodes[0]))
            elif len(nodes) == 1:
                parts[role] = self.lower(nodes[0])
            else:
                parts[role] = self._lower_as_one(sorted(set(nodes), key=_start))
        form = Form(kind, text, line, parts)
        if kind == "function":
            form.end_line = node.end_point[0] + 1
        if kind == "call" and form.text in self._dialect.divisions:
            operands = [*form.receiver.listed, *form.arguments]
            parts = dict(zip(("left", "right"), operands, strict=False))
            return Form("binary", "/", form.line, parts=parts)
        if kind == "switch":
            return as_branches(form, self._dialect.switches_catch_break)
        if kind == "call" and text in self._dialect.mappers and len(form.arguments) == 2:
            function = form.arguments[0]
            if function.variable and not self._dialect.lists(function.text):
                return _mapping(function, form.arguments[1], line)
        if kind == "keyword" and text in self._dialect.callbacks:
            form.value = self._callback(form.value, line)
        elif kind == "call" and text in self._dialect.callbacks and form.arguments[1:]:
            form.passed.items = [self._callback(form.arguments[0], line), *form.arguments[1:]]
        return _SIMPLIFIERS[kind](form) if kind in _SIMPLIFIERS else form

    def _callback(self, form: Form, line: int) -> Form:
        if not form.variable or not self._dialect.is_costly(form.text):
            return form
        return _reference(Form("reference", form.text, line, {"receiver": form.receiver}))


def _reference(form: Form) -> Form:
    """`items.count`, where a function is expected, becomes `x -> items.count(x)`."""
    member = Form("name", "(member)")
    call = Form("call", form.text, form.line, {"receiver": form.receiver, "passed": member})
    return Form("function", "", form.line, {"parameters": member, "body": call})


def _mapping(function: Form, source: Form, line: int) -> Form:
    """`map(f, items)` becomes `(f(x) for x in items)`, so that a recursive `f` is seen."""
    applied = _reference(Form("reference", function.text, line, {"receiver": function.receiver}))
    loop = Form("each", "", line, {"target": applied.parameters, "over": source})
    return _comprehension(Form("gather", "", line, {"value": applied.body, "clauses": loop}))


def _declaration(form: Form) -> Form:
    """`int a, b[]` becomes a declaration of each."""
    for inner in form.each_of.listed:
        inner.declared = Form("type", form.declared.text + inner.suffix.text)
    return form.each_of or form


def _assignment(form: Form) -> Form:
    """`i++` and `i += 1` become `i = i + 1`."""
    operator = form.text.removesuffix("=").removesuffix(":")
    if operator in ("++", "--"):
        operator, form.value = operator[0], Form("number", "1")
    if operator:
        form.value = Form("binary", operator, form.line, {"left": form.target, "right": form.value})
    elif form.text == ":=":
        form.kind = "declare"
    return form


def _index(form: Form) -> Form:
    if form.at.kind == "slice" and not form.at.receiver:
        form.at.receiver = form.receiver
        return form.at
    return form


def _branch(form: Form) -> Form:
    """A flat list of `else if` clauses becomes a chain."""
    clauses, last = form.otherwise, form
    is_loose = clauses.kind == "group" and not clauses.line
    if is_loose and all(clause.kind == "if" for clause in clauses.items[:-1]):
        for clause in clauses.items:
            last.otherwise, last = clause, clause
    return form


def _comprehension(form: Form) -> Form:
    """Its clauses become loops and branches around a `yield`."""
    body = Form("yield", "", form.line, {"value": form.value})
    for clause in reversed(form.clauses.listed):
        setattr(clause, "body" if clause.kind == "each" else "then", body)
        body = clause
    return Form("gather", form.text, form.line, {"body": body})


# One shape for each idea.
_SIMPLIFIERS = {
    "declare": _declaration,
    "assign": _assignment,
    "index": _index,
    "if": _branch,
    "gather": _comprehension,
    "reference": _reference,
}
