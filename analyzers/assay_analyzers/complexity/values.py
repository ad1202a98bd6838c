"""What is known of a value without running the program: its kind and its size."""

from dataclasses import dataclass, field

from assay_analyzers.complexity.dialect import Dialect
from assay_analyzers.complexity.form import Form
from assay_analyzers.complexity.growth import ONE, Growth, N, greatest

# A literal this large is the limit of the input, as in `new int[200005]`.
_SMALLEST_LIMIT = 500
_MOST_FIELDS = 8

KEYED = ("set", "map", "sorted")
CONTAINERS = {"text", "list", "tuple", "heap", "view", *KEYED}


@dataclass(slots=True, eq=False)
class Value:
    kind: str = "unknown"
    """One of CONTAINERS, `number`, `object`, `function` or `unknown`."""
    size: Growth = N
    """The magnitude of a number, or the length of a container."""
    element: "Value | None" = None
    key: "Value | None" = None
    fields: "list[Value] | None" = None
    """The members of a tuple, one by one."""
    exact: float | None = None
    born: int = 0
    """How many loops were running when it was made."""
    ragged: bool = False
    """Its size is the total for all the elements of its container, as with adjacency lists."""
    is_input: bool = False
    """Holding it takes no more than a reference."""
    is_copy: bool = False
    origin: "Value | None" = None
    """The element of which this is one occurrence."""
    function: "tuple[Form, Scope] | None" = None
    class_name: str = ""
    variety: str = ""
    """One of the dialect's, `direct` for a view that finds a member at once, or `window` for a
    range of an ordered container."""

    @property
    def is_container(self) -> bool:
        return self.kind in CONTAINERS

    def item(self) -> "Value":
        if self.kind == "text":
            return number(ONE)
        if self.element is None:
            return Value(born=self.born)
        return self.element

    def member(self) -> "Value":
        """What a loop over it is given."""
        return self.key if self.key and self.kind in KEYED else self.item()

    def search_time(self) -> Growth:
        if self.kind in ("set", "map") or self.variety == "direct":
            return ONE
        return self.size.log() if self.kind == "sorted" else self.size

    def hold(self, element: "Value") -> None:
        element = element.origin or element
        if element is not self:
            self.element = joined(self.element, element) if self.element else element

    def footprint(self, depth: int = 4) -> Growth:
        """The cells in it and in what it holds, which may be itself."""
        # The digits of a number fit in a word.
        if (
            not self.is_container
            or not depth
            or (self.kind == "text" and self.size.order < N.order)
        ):
            return ONE
        inner = self.element.footprint(depth - 1) if self.element else ONE
        if self.element and self.element.is_input:
            return self.size
        if inner.spread or (self.element and self.element.ragged):
            return greatest(self.size, inner).over(self.size.spread)
        return self.size.times(inner)


def number(size: Growth = N) -> Value:
    return Value("number", size)


def constant(exact: float) -> Value:
    return Value("number", N if abs(exact) >= _SMALLEST_LIMIT else ONE, exact=exact)


def tuple_of(fields: list[Value]) -> Value:
    is_simple = len(fields) <= _MOST_FIELDS and not any(
        inner.fields for member in fields for inner in member.fields or ()
    )
    return Value("tuple", ONE, widest(fields), fields=fields if is_simple else None)


def is_few(key: Value) -> bool:
    """Whether it can have only a fixed number of values, as a letter can."""
    if key.kind == "tuple" and key.fields:
        return all(map(is_few, key.fields))
    return not key.size.grows and key.kind in ("number", "text")


def joined(old: Value, new: Value) -> Value:
    """A value that stands for either."""
    if old.is_container != new.is_container:
        return old if old.is_container else new
    if old.kind == new.kind == "number":
        return number(greatest(old.size, new.size))
    if old.is_container:
        return old if old.footprint().order > new.footprint().order else new
    return old if old.size.order > new.size.order else new


def widest(values: list[Value]) -> Value | None:
    result = values[0] if values else None
    for value in values[1:]:
        result = joined(result or value, value)
    return result


def of_type(dialect: Dialect, spelling: str, size: Growth = N) -> Value:
    """Any value of a type. With the default size, it is an input."""
    kind, inner = dialect.read_type(spelling)
    if kind == "optional":
        return of_type(dialect, inner, size)
    if kind == "small":
        return number(ONE)
    value = Value(kind, size, variety=dialect.variety(spelling))
    if inner:
        value.element = of_type(dialect, inner, size)
        value.element.is_input = size.grows
        value.element.ragged = value.element.kind == "text" or kind == "map"
    return value


@dataclass(slots=True)
class Variable:
    value: Value
    set_at: int = 0
    """How many loops were running when it was last set, other than by a step."""


@dataclass(slots=True)
class Scope:
    parent: "Scope | None" = None
    variables: dict[str, Variable] = field(default_factory=dict)

    def find(self, name: str) -> Variable | None:
        scope: Scope | None = self
        while scope:
            if name in scope.variables:
                return scope.variables[name]
            scope = scope.parent
        return None
