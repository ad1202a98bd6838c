"""The neutral form of a program, which is the same for every language."""

from collections.abc import Iterable, Sequence

LOOPS = ("each", "loop")
JUMPS = ("return", "break", "continue")
LEAVES = {"name", "number", "text", "literal", "type"}
_OPAQUE = {*LEAVES, "function"}


class TooLargeError(Exception):
    """The program is past a limit of the analysis."""


class Form:
    """A construct. docs/queries.md lists the kinds and their parts.

    Its parts are the attributes in its `__dict__`, and those that it lacks are ABSENT. What it
    contains is worked out once, so it must not change after it is lowered.
    """

    __slots__ = (
        "__dict__", "_assigned", "_by_kind", "_compounds", "_names", "_within",
        "end_line", "items", "kind", "line", "text", "variable",
    )  # fmt: skip

    at: "Form"
    body: "Form"
    callee: "Form"
    clauses: "Form"
    condition: "Form"
    declared: "Form"
    decorators: "Form"
    each_of: "Form"
    key: "Form"
    left: "Form"
    length: "Form"
    otherwise: "Form"
    over: "Form"
    parameters: "Form"
    passed: "Form"
    receiver: "Form"
    results: "Form"
    right: "Form"
    shape: "Form"
    start: "Form"
    stop: "Form"
    suffix: "Form"
    target: "Form"
    then: "Form"
    update: "Form"
    value: "Form"

    def __init__(
        self,
        kind: str,
        text: str = "",
        line: int = 0,
        parts: "dict[str, Form] | None" = None,
        items: "Sequence[Form]" = (),
    ) -> None:
        self.kind, self.items = kind, items
        self.text = text
        """Its name, operator or spelling."""
        self.line = self.end_line = line
        self.variable = text if kind in ("name", "member") else ""
        """The variable or field that it is, or else nothing."""
        if parts:
            self.__dict__ = parts
        self._within: list[Form] | None = None
        self._compounds: list[Form] | None = None
        self._by_kind: dict[str, list[Form]] | None = None
        self._names: frozenset[str] | None = None
        self._assigned: list[tuple[Form, Form]] | None = None

    @property
    def children(self) -> "Iterable[Form]":
        """A list has items, and any other form has parts."""
        return self.items or self.__dict__.values()

    @property
    def within(self) -> list["Form"]:
        """It and everything in it, short of the bodies of inner functions."""
        if self._within is None:
            found = [self]
            for child in self.items or self.__dict__.values():
                if child.kind in _OPAQUE:
                    found.append(child)
                else:
                    found += child.within
            self._within = found
        return self._within

    def compounds(self) -> list["Form"]:
        """The same without the leaves, which are most of a program."""
        if self._compounds is None:
            found = [self]
            for child in self.items or self.__dict__.values():
                if child.kind not in LEAVES:
                    found += (child,) if child.kind == "function" else child.compounds()
            self._compounds = found
        return self._compounds

    def all(self, kind: str) -> "Sequence[Form]":
        """Its compounds of one kind."""
        if self._by_kind is None:
            by_kind = self._by_kind = {}
            for form in self.compounds():
                by_kind.setdefault(form.kind, []).append(form)
        return self._by_kind.get(kind, ())

    def any_of(self, *kinds: str) -> list["Form"]:
        return [form for kind in kinds for form in self.all(kind)]

    @property
    def assignments(self) -> list[tuple["Form", "Form"]]:
        """Each target within it with its value, `a, b = b, a` being two."""
        if self._assigned is None:
            found: list[tuple[Form, Form]] = []
            self._assigned = found
            for form in self.compounds():
                if form.kind in ("assign", "declare"):
                    targets, values = form.target.listed, form.value.listed
                    if len(targets) == len(values):
                        found += zip(targets, values, strict=True)
                    else:
                        found += [(each, form.value) for each in targets]
        return self._assigned

    @property
    def listed(self) -> "Sequence[Form]":
        """The members of a list of things, which may be of one or none."""
        if self.kind in ("group", "tuple"):
            return self.items
        return () if self is ABSENT else (self,)

    @property
    def arguments(self) -> "Sequence[Form]":
        return self.passed.listed

    @property
    def names(self) -> frozenset[str]:
        if self._names is None:
            self._names = frozenset([form.text for form in self.within if form.variable])
        return self._names

    @property
    def base(self) -> "Form":
        """`a` for `a[i][j]`."""
        return self.receiver.base if self.kind in ("index", "slice") else self

    @property
    def spelling(self) -> str:
        """Equal for equal expressions."""
        return " ".join([form.text or form.kind for form in self.within])


class _Absent(Form):
    def __bool__(self) -> bool:
        return False


ABSENT: Form = _Absent("absent")
for _part in Form.__annotations__:
    setattr(Form, _part, ABSENT)
