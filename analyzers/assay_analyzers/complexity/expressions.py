"""The size and the cost of each kind of expression."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from assay_analyzers.complexity.distances import span
from assay_analyzers.complexity.form import Form
from assay_analyzers.complexity.growth import ONE, N, greatest, least
from assay_analyzers.complexity.library import insert, read_field
from assay_analyzers.complexity.motion import is_spread
from assay_analyzers.complexity.operators import literal, operate
from assay_analyzers.complexity.values import (
    Scope,
    Value,
    number,
    of_type,
    tuple_of,
    widest,
)

if TYPE_CHECKING:
    from assay_analyzers.complexity.walker import Walker


def _name(walker: "Walker", form: Form) -> Value:
    """A name that is not a variable's."""
    if function := walker.program.overload(form.text, 0):
        return Value("function", ONE, function=(function, walker.globals))
    return read_field(walker, form, Value()) or Value()


def _member(walker: "Walker", form: Form) -> Value:
    owner = walker.visit(form.receiver)
    if owner.kind != "object" and (field := read_field(walker, form, owner)):
        return field
    variable = walker.fields.find(form.text)
    if not variable and form.receiver.text in walker.dialect.selves:
        return _name(walker, form)
    value = variable.value if variable else Value()
    driver = walker.ledger.driver(walker.ledger.depth)
    # The children of all the nodes of a tree are as many as the nodes.
    scope = (walker.gathered and walker.scope.parent) or walker.scope
    is_local = any(form.receiver.text in each.variables for each in (walker.scope, scope))
    if driver and driver.visits and is_local:
        return walker.occurrence(value, driver)
    return value


def _number(walker: "Walker", form: Form) -> Value:
    return literal(form.text)


def _text(walker: "Walker", form: Form) -> Value:
    return Value("text", ONE, born=walker.ledger.depth)


def _template(walker: "Walker", form: Form) -> Value:
    parts = [walker.visit(part) for part in form.value.listed]
    size = greatest(*(part.size for part in parts if part.kind == "text"))
    if size.order < N.order:
        return _text(walker, form)
    reason = f"new text, line {form.line}"
    walker.ledger.spend(size, reason)
    return walker.ledger.make(Value("text", size), reason)


def _tuple(walker: "Walker", form: Form) -> Value:
    values = [walker.visit(item) for item in form.items]
    if any(map(is_spread, form.items)):
        return _spread(walker, form, values)
    value = tuple_of(values)
    value.born = walker.ledger.depth
    return value


def _list(walker: "Walker", form: Form) -> Value:
    values = [walker.visit(item) for item in form.items]
    if any(map(is_spread, form.items)):
        return _spread(walker, form, values)
    value = Value(form.kind, ONE, widest(values), fields=values or None)
    return walker.ledger.make(value, f"{form.kind}, line {form.line}")


def _spread(walker: "Walker", form: Form, values: list[Value]) -> Value:
    """`[*items, last]` copies the items."""
    pairs = list(zip(map(is_spread, form.items), values, strict=True))
    size = greatest(*(value.size for spread, value in pairs if spread))
    members = [value.item() if spread else value for spread, value in pairs]
    reason = f"{form.kind}, line {form.line}"
    walker.ledger.spend(size, reason)
    return walker.ledger.make(Value(form.kind, size, widest(members)), reason)


def _gather(walker: "Walker", form: Form) -> Value:
    kind = {"[": "list", "{": "set"}.get(form.text, "view")
    result = Value(kind, ONE, born=walker.ledger.depth)
    if kind != "view":
        walker.ledger.make(result, f"comprehension, line {form.line}")
    walker.gathered.append(result)
    outer, walker.scope = walker.scope, Scope(walker.scope)
    walker.visit(form.body)
    walker.scope = outer
    return walker.gathered.pop()


def _yield(walker: "Walker", form: Form) -> None:
    value = walker.visit(form.value)
    if walker.gathered:
        result = walker.gathered[-1]
        if form.value.kind == "keyword":
            result.kind = "map"
            insert(walker, result, walker.peek(form.value.key), value)
        else:
            insert(walker, result, value, value)
    elif walker.calls.frames:
        walker.calls.frames[-1].give(Value("view", walker.ledger.rounds_since(0), value))


def _keyword(walker: "Walker", form: Form) -> Value:
    walker.visit(form.key)
    return walker.visit(form.value)


def _new(walker: "Walker", form: Form) -> Value:
    given = [walker.visit(argument) for argument in form.arguments]
    if form.shape:
        array = walker.visit(form.shape)
        array.element = given[0].element or array.element
        return array
    spelling = form.declared.text
    if (name := spelling.partition("<")[0]) in walker.program.classes:
        return walker.calls.construct(name, given)
    value = of_type(walker.dialect, spelling, ONE)
    if not value.is_container:
        for task in (*given, *map(walker.visit, form.body.all("function"))):
            walker.calls.apply(task, [])
        return Value("object", born=walker.ledger.depth)
    if value.element:
        value.element.born = walker.ledger.depth
    if form.passed.kind == "list":
        value.element = given[0].element or value.element
    elif source := next((v for v in given if v.is_container), None):
        value.size, value.element = source.size, source.element
        cost = source.size.times(source.size.log() if value.kind == "sorted" else ONE)
        walker.ledger.spend(cost, f"copy, line {form.line}")
    return walker.ledger.make(value, f"{value.kind}, line {form.line}")


def _array(walker: "Walker", form: Form) -> Value:
    value = of_type(walker.dialect, form.declared.text, ONE)
    if form.shape:
        value = walker.peek(form.shape)
    if form.length.kind == "list":
        return walker.visit(form.length)
    for length in reversed(form.length.listed):
        value.born = walker.ledger.depth
        value = Value("list", walker.visit(length).size, value)
    # A template's tables take time only if the program goes on to use them.
    if walker.calls.frames:
        walker.ledger.spend(value.footprint(), f"array, line {form.line}")
    return walker.ledger.make(value, f"array, line {form.line}")


def _index(walker: "Walker", form: Form) -> Value:
    container = walker.visit_record(form.receiver, form.at.kind == "number")
    key = walker.visit(form.at)
    if container.kind == "sorted":
        walker.ledger.spend(container.size.log(), f"look-up, line {form.line}")
    if container.kind == "map" and container.element and container.element.is_container:
        insert(walker, container, key, None)
    return walker.element_of(container, form.at)


def _slice(walker: "Walker", form: Form) -> Value:
    whole = walker.visit(form.receiver)
    start, stop = form.start, form.stop
    size = whole.size
    if stop and stop.text != "-":
        size = least(size, span(walker, start, stop))
    elif start.kind == "unary" and start.text == "-":
        size = least(size, walker.peek(start).size)
    part = Value(whole.kind if whole.is_container else "list", size, whole.element, born=whole.born)
    if walker.dialect.slices_copy:
        walker.ledger.spend(size, f"slice, line {form.line}")
        part.is_copy = True
        walker.ledger.make(part, f"slice, line {form.line}")
    else:
        part.is_input = whole.kind == "text"
    return part


def _unary(walker: "Walker", form: Form) -> Value:
    value = walker.visit(form.value)
    if form.text == "&" and value.kind == "number":
        # Whoever has its address can read the input into it.
        walker.store(form.value, number())
    return number(ONE) if form.text in ("not", "!") else value


def _binary(walker: "Walker", form: Form) -> Value:
    return operate(walker.ledger, form, walker.visit(form.left), walker.visit(form.right))


def _call(walker: "Walker", form: Form) -> Value:
    return walker.calls.call(form)


EXPRESSIONS: dict[str, Callable[["Walker", Form], Value | None]] = {
    "name": _name,
    "member": _member,
    "number": _number,
    "text": _text,
    "template": _template,
    "tuple": _tuple,
    "gather": _gather,
    "yield": _yield,
    "keyword": _keyword,
    "new": _new,
    "array": _array,
    "index": _index,
    "slice": _slice,
    "unary": _unary,
    "binary": _binary,
    "call": _call,
    "list": _list,
    "set": _list,
    "map": _list,
}
