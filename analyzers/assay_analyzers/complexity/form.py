"""The neutral form of a program, which is the same for every language."""

from collections.abc import Iterable, Sequence

LOOPS = ("each", "loop")
LEAVES = {"name", "number", "text", "literal", "type", "break"}
_OPAQUE = {*LEAVES, "function"}


class TooLargeError(Exception):
    """The program is past a limit of the analysis."""


class Form:
    """A construct. docs/complexity.md lists the kinds and their parts.

    What it contains is worked out once, so it must not change after it is lowered.
    """

    __slots__ = (
        "_assigned", "_compounds", "_names", "_within",
        "end_line", "items", "kind", "line", "parts", "text", "variable",
    )  # fmt: skip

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
        self.parts = parts or {}
        self.variable = text if kind in ("name", "member") else ""
        """The variable or field that it is, or else nothing."""
        self._within: list[Form] | None = None
        self._compounds: list[Form] | None = None
        self._names: frozenset[str] | None = None
        self._assigned: list[tuple[Form, Form]] | None = None

    def __getitem__(self, role: str) -> "Form":
        return self.parts.get(role, ABSENT)

    @property
    def children(self) -> "Iterable[Form]":
        """A list has items, and any other form has parts."""
        return self.items or self.parts.values()

    @property
    def within(self) -> list["Form"]:
        """It and everything in it, short of the bodies of inner functions."""
        if self._within is None:
            self._within = self._gather([])
        return self._within

    def _gather(self, found: list["Form"]) -> list["Form"]:
        found.append(self)
        for child in self.items or self.parts.values():
            if child.kind in _OPAQUE:
                found.append(child)
            elif child._within:
                found += child._within
            else:
                child._gather(found)
        return found

    def all(self, *kinds: str) -> list["Form"]:
        if not LEAVES.isdisjoint(kinds):
            return [form for form in self.within if form.kind in kinds]
        if self._compounds is None:
            self._compounds = [form for form in self.within if form.kind not in LEAVES]
        return [form for form in self._compounds if form.kind in kinds]

    @property
    def assignments(self) -> list[tuple["Form", "Form"]]:
        """Each target within it with its value, `a, b = b, a` being two."""
        if self._assigned is None:
            found: list[tuple[Form, Form]] = []
            self._assigned = found
            for assignment in self.all("assign", "declare"):
                target, value = assignment["target"], assignment["value"]
                targets, values = target.listed, value.listed
                if len(targets) == len(values):
                    found += zip(targets, values, strict=True)
                else:
                    found += [(each, value) for each in targets]
        return self._assigned

    @property
    def listed(self) -> "Sequence[Form]":
        """The members of a list of things, which may be of one or none."""
        if self.kind in ("group", "tuple"):
            return self.items
        return (self,) if self else ()

    @property
    def arguments(self) -> "Sequence[Form]":
        return self.parts.get("arguments", ABSENT).listed

    @property
    def names(self) -> frozenset[str]:
        if self._names is None:
            self._names = frozenset([form.text for form in self.within if form.variable])
        return self._names

    @property
    def base(self) -> "Form":
        """`a` for `a[i][j]`."""
        return self["receiver"].base if self.kind in ("index", "slice") else self

    @property
    def spelling(self) -> str:
        """Equal for equal expressions."""
        return " ".join([form.text or form.kind for form in self.within])


class _Absent(Form):
    def __bool__(self) -> bool:
        return False


ABSENT: Form = _Absent("absent")
