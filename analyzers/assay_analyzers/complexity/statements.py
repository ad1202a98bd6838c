"""What each kind of statement does to the variables."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from assay_analyzers.complexity.form import Form
from assay_analyzers.complexity.growth import ONE, N, greatest, least
from assay_analyzers.complexity.ledger import Repeat
from assay_analyzers.complexity.operators import operate
from assay_analyzers.complexity.regrowth import anticipate
from assay_analyzers.complexity.rounds import visit_each, visit_loop
from assay_analyzers.complexity.values import (
    Value,
    Variable,
    joined,
    number,
    of_type,
    tuple_of,
)

if TYPE_CHECKING:
    from assay_analyzers.complexity.walker import Walker


def _declare(walker: "Walker", form: Form) -> Value | None:
    if form.value:
        return _assign(walker, form)
    for target in form.target.listed:
        if form.shape:
            value = walker.visit(form.shape)
        else:
            value = of_type(walker.dialect, form.declared.text, ONE)
            if value.kind == "unknown":
                value = Value("object")
            walker.ledger.make(value, f"{target.text}, line {form.line}")
        walker.store(target, value, declares=True)
    return None


def _assign(walker: "Walker", form: Form) -> Value:
    target, source = form.target, form.value
    if walker.motions and form.kind == "assign":
        anticipate(walker, target, source)
    if source.kind == "binary" and source.left is target:
        return _update(walker, target, source, source.right)
    if source.kind == "binary" and source.text in ("+", "|") and target.variable:
        for this, other in ((source.left, source.right), (source.right, source.left)):
            if (this.kind, this.text) == (target.kind, target.text):
                return _update(walker, target, source, other)
    if target.variable in walker.program.buffers and _allocates(walker, source):
        return Value("list", ONE)
    may_read = source.kind in ("call", "gather", "list")
    is_record = may_read and walker.program.is_record(target.text, walker.calls.body)
    unpacks = target.items[1:] and source.kind != "tuple" and not target.all("unary")
    has_status = (
        unpacks and walker.dialect.results_have_status and source.text not in walker.program.named
    )
    if has_status:
        is_record = walker.program.is_record(target.items[0].text, walker.calls.body)
    if source.kind == "tuple" and 0 < len(source.items) == len(target.items):
        for item, member in zip(target.items, [*map(walker.visit, source.items)], strict=True):
            walker.store(item, member, declares=form.kind == "declare")
        return number(ONE)
    value = walker.visit_record(source, is_record or bool(unpacks and not has_status))
    if source.kind == "slice" and source.receiver.variable == target.variable != "":
        return value
    if value.kind == "unknown" and form.declared:
        value = replace(of_type(walker.dialect, form.declared.text), size=value.size)
    if has_status and value.kind != "tuple":
        value = tuple_of([value, number(ONE)])
    if value.kind == "list" and _lengthens(source, target) and (old := walker.variable(target)):
        value.size = greatest(value.size, walker.ledger.rounds_since(old.value.born))
    walker.store(target, value, declares=form.kind == "declare")
    return value


def _lengthens(source: Form, target: Form) -> bool:
    """Whether it is made of all of the target and a member more, as in Pascal's triangle."""
    return (
        target.variable in source.names
        and not source.all("slice")
        and any(
            f.text == "+" and "list" in (f.left.kind, f.right.kind) for f in source.all("binary")
        )
    )


def _allocates(walker: "Walker", form: Form) -> bool:
    return form.kind == "array" or walker.dialect.gives(form.text, len(form.arguments)) == "sized"


def _update(walker: "Walker", target: Form, source: Form, operand: Form) -> Value:
    """`x += y` and the like, whose effect adds up over the rounds of a loop."""
    old, amount = walker.visit(target), walker.visit(operand)
    if source.text in ("+", "|") and old.is_container:
        walker.ledger.grow(old, amount.footprint() if old.kind == "text" else amount.size)
        in_place = walker.dialect.appends_text_in_place and operand is source.right
        if old.kind != "text":
            in_place = source.left is target and old.kind != "tuple"
        cost = amount.footprint() if in_place else old.size
        walker.ledger.spend(cost, f"concatenation, line {source.line}")
        walker.ledger.hold(old, f"{target.base.text}, line {source.line}")
        if old.kind != "text":
            old.hold(amount.item())
        return old
    value = operate(walker.ledger, source, old, amount)
    variable = walker.variable(target)
    set_at = variable.set_at if variable else 0
    if value.kind == "number" and source.text in ("+", "-", "*", "<<"):
        rounds = walker.ledger.rounds_since(set_at)
        if source.text in ("*", "<<"):
            rounds = N if walker.ledger.depth else ONE
        value = number(greatest(old.size, least(greatest(rounds, value.size), N), amount.size))
    walker.store(target, value)
    if variable and not walker.motions:
        # A step in a function that a loop calls is no reset.
        variable.set_at = min(variable.set_at, set_at)
    return value


def _outer(walker: "Walker", form: Form) -> None:
    for name in form.names:
        variable = walker.scope.find(name) or Variable(number(ONE))
        walker.scope.variables[name] = variable
        walker.globals.variables.setdefault(name, variable)


def _if(walker: "Walker", form: Form) -> Value:
    walker.visit(form.condition)
    walker.branches += 1
    value = joined(_branch(walker, form.then), _branch(walker, form.otherwise))
    walker.branches -= 1
    return value


def _branch(walker: "Walker", form: Form) -> Value:
    """A branch that ends by leaving loops is taken once, however many rounds they have."""
    last = (form.listed or [form])[-1]
    if last.kind == "call" and walker.dialect.effect(last.text, len(last.arguments)) == "exit":
        since = 0
    elif walker.motions and last.kind == "return":
        since = walker.calls.frames[-1].base if walker.calls.frames else 0
    elif walker.motions and last.kind == "break":
        since = walker.ledger.depth - 1
    else:
        return walker.visit(form)
    left = walker.ledger.loops_since(since)
    with walker.ledger.repeating(Repeat(ONE.over(left), "")):
        return walker.visit(form)


def _return(walker: "Walker", form: Form) -> None:
    if form.value and walker.calls.frames:
        walker.calls.frames[-1].give(walker.visit(form.value))


def _function(walker: "Walker", form: Form) -> Value:
    value = Value("function", ONE, function=(form, walker.scope))
    if form.text and form not in walker.program.owners:
        walker.scope.variables[form.text] = Variable(value)
    return value


def _class(walker: "Walker", form: Form) -> None:
    outer = walker.scope
    walker.scope = walker.fields if outer is walker.globals else outer
    walker.visit(form.body)
    walker.scope = outer


STATEMENTS: dict[str, Callable[["Walker", Form], Value | None]] = {
    "declare": _declare,
    "assign": _assign,
    "outer": _outer,
    "if": _if,
    "return": _return,
    "function": _function,
    "class": _class,
    "each": visit_each,
    "loop": visit_loop,
}
