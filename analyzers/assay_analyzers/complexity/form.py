"""The neutral form of a program, lowered from its syntax tree by `queries/complexity.scm`."""

from dataclasses import dataclass, field
from operator import attrgetter

from tree_sitter import Node, QueryCursor

from assay_analyzers.complexity.dialect import Dialect
from assay_analyzers.parsed import Parsed

# Queries are quadratic on very deep or wide trees, and the analysis recurses.
_DEEPEST = 100
_MOST_NODES = 30_000
_WIDEST = 2_000
_LONGEST_TEXT = 200
_start = attrgetter("start_byte")

LOOPS = ("each", "loop")


class TooLargeError(Exception):
    """The program is past a limit of the analysis."""


@dataclass(slots=True, eq=False)
class Form:
    """A construct. docs/complexity.md lists the kinds and their parts."""

    kind: str
    text: str = ""
    """Its name, operator or spelling."""
    line: int = 0
    end_line: int = 0
    parts: dict[str, "Form"] = field(default_factory=dict)
    items: list["Form"] = field(default_factory=list)
    _within: list["Form"] | None = None

    def __getitem__(self, role: str) -> "Form":
        return self.parts.get(role, ABSENT)

    def __bool__(self) -> bool:
        return self is not ABSENT

    @property
    def children(self) -> list["Form"]:
        return [*self.parts.values(), *self.items]

    @property
    def within(self) -> list["Form"]:
        """It and everything in it, short of the bodies of inner functions."""
        if self._within is None:
            self._within = found = [self]
            for child in (*self.parts.values(), *self.items):
                if child.kind in _OPAQUE:
                    found.append(child)
                else:
                    found += child.within
        return self._within

    def all(self, *kinds: str) -> list["Form"]:
        return [form for form in self.within if form.kind in kinds]

    @property
    def listed(self) -> list["Form"]:
        """The members of a list of things, which may be of one or none."""
        if self.kind in ("group", "tuple"):
            return self.items
        return [self] if self else []

    @property
    def arguments(self) -> list["Form"]:
        return self["arguments"].listed

    @property
    def names(self) -> set[str]:
        if self.kind == "name":
            return {self.text}
        return {form.text for form in self.within if form.kind in ("name", "member")}

    @property
    def variable(self) -> str:
        """The variable or field that it is, or else nothing."""
        return self.text if self.kind in ("name", "member") else ""

    @property
    def base(self) -> "Form":
        """`a` for `a[i][j]`."""
        return self["receiver"].base if self.kind in ("index", "slice") else self

    @property
    def spelling(self) -> str:
        """Equal for equal expressions."""
        return " ".join(form.text or form.kind for form in self.within)


ABSENT = Form("absent")

_LEAVES = {"name", "number", "text", "literal", "type", "break"}
_OPAQUE = {*_LEAVES, "function"}
_LISTS = {"group", "tuple", "list", "set", "map", "outer"}
_KINDS = {
    *_LEAVES,
    *_LISTS,
    *LOOPS,
    *("binary", "unary", "assign", "declare", "call", "keyword", "member", "index", "slice"),
    *("new", "array", "gather", "if", "return", "yield", "function", "class", "ignored"),
}


def lower(parsed: Parsed, dialect: Dialect) -> Form:
    if parsed.root.descendant_count > _MOST_NODES:
        raise TooLargeError
    _check_shape(parsed.root)
    return _Lowering(parsed, dialect).lower(parsed.root)


def _check_shape(root: Node) -> None:
    level = [root]
    for depth in range(_DEEPEST):
        if any(node.child_count > _WIDEST for node in level):
            break
        room = _DEEPEST - depth
        level = [part for node in level if node.descendant_count >= room for part in node.children]
        if not level:
            return
    raise TooLargeError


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
        return self._source[node.start_byte : node.end_byte][:_LONGEST_TEXT].decode(
            errors="replace"
        )

    def _lower_all(self, nodes: list[Node]) -> list[Form]:
        forms = [self.lower(node) for node in nodes if not node.is_extra]
        return [form for form in forms if form is not ABSENT]

    def _lower_as_one(self, nodes: list[Node]) -> Form:
        items = self._lower_all(nodes)
        return items[0] if len(items) == 1 else Form("group", items=items)

    def lower(self, node: Node) -> Form:
        kind, roles = self._matched.get(node.id) or (self._dialect.form_of.get(node.type), {})
        if kind in _LEAVES:
            return Form(kind, self._text(node))
        if kind == "ignored":
            return ABSENT
        if kind is None:
            return self._lower_as_one(node.named_children)
        form = Form(kind, "", node.start_point[0] + 1)
        if kind in _LISTS:
            form.items = self._lower_all(node.named_children)
        elif kind == "function":
            form.end_line = node.end_point[0] + 1
        for role, nodes in roles.items():
            if role == "label":
                form.text = self._text(nodes[0])
            elif role in ("declared", "suffix"):
                form.parts[role] = Form("type", self._text(nodes[0]))
            elif len(nodes) == 1:
                form.parts[role] = self.lower(nodes[0])
            else:
                form.parts[role] = self._lower_as_one(sorted(set(nodes), key=_start))
        if kind == "call" and form.text in self._dialect.divisions:
            operands = form["receiver"].listed + form.arguments
            parts = dict(zip(("left", "right"), operands, strict=False))
            return Form("binary", "/", form.line, parts=parts)
        return _simplified(form)


def _simplified(form: Form) -> Form:
    """One shape for each idea: `i++` becomes `i = i + 1`, and a comprehension becomes loops."""
    if form.kind == "declare" and "declared" in form.parts:
        declared = form["declared"].text
        for inner in form["each_of"].listed:
            inner.parts["declared"] = Form("type", declared + inner["suffix"].text)
        return form["each_of"] or form
    if form.kind == "assign":
        operator = form.text.removesuffix("=").removesuffix(":")
        if operator in ("++", "--"):
            operator, form.parts["value"] = operator[0], Form("number", "1")
        if operator:
            operands = {"left": form["target"], "right": form["value"]}
            form.parts["value"] = Form("binary", operator, form.line, parts=operands)
        elif form.text == ":=":
            form.kind = "declare"
    if form.kind == "index" and form["at"].kind == "slice" and not form["at"]["receiver"]:
        form["at"].parts["receiver"] = form["receiver"]
        return form["at"]
    if form.kind == "if" and form["otherwise"].kind == "group" and not form["otherwise"].line:
        # A flat list of `elif` clauses becomes a chain.
        last = form
        for clause in form["otherwise"].items:
            last.parts["otherwise"], last = clause, clause
    if form.kind == "gather":
        body = Form("yield", line=form.line, parts={"value": form.parts.pop("value")})
        for clause in reversed(form.parts.pop("clauses").listed):
            clause.parts["body" if clause.kind == "each" else "then"] = body
            body = clause
        form.parts["body"] = body
    return form
