"""Which calls of a function are recursive, and how many of them one path makes."""

from assay_analyzers.complexity.form import LEAVES, LOOPS, Form
from assay_analyzers.complexity.program import Program

MANY = 100
_NO_PATH = float("-inf")


def own_names(program: Program, function: Form) -> set[str | None]:
    """What a method calls its own object and its class."""
    return {*program.dialect.selves, program.owners.get(function), *function.receiver.names}


def recursive_calls(program: Program, function: Form) -> list[Form]:
    """Its calls of itself, and of the functions that lead back to it."""
    body, partners = function.body, program.partners(function)
    if not partners and all(call.text != function.text for call in body.all("call")):
        return []
    peers = {name for loop in body.all("each") for name in loop.target.names}
    peers |= program.typed.get(program.owners.get(function, ""), set())

    def calls_itself(call: Form) -> bool:
        owner = call.receiver
        if len(program.named.get(function.text, ())) > 1:
            # With nothing to stop it, it can only be calling a namesake.
            has_arity = len(call.arguments) == len(program.parameters(function))
            if not has_arity or not body.any_of("if", *LOOPS):
                return False
        is_method = function in program.owners or bool(function.receiver)
        if not owner:
            return not (is_method and program.dialect.constructor)
        is_own = owner.text in own_names(program, function)
        is_library = program.dialect.routine(call.text, len(call.arguments), "list")
        is_peer = owner.kind == "member" or owner.variable in peers
        return is_method and (is_own or (is_peer and not is_library))

    return [
        call
        for call in body.all("call")
        if (call.text == function.text != "" and calls_itself(call))
        or (partners and program.callee(call, function) in partners)
    ]


def fan_out_of(form: Form, calls: set[Form]) -> int:
    """The most recursive calls on one path."""
    return int(max(_fan_outs(form, calls)))


def _fan_outs(form: Form, calls: set[Form]) -> tuple[float, float]:
    """On the paths that go on past it, and on those that return."""
    if form.kind in LEAVES or form.kind == "function":
        return 0, _NO_PATH
    if calls.isdisjoint(form.compounds()):
        return (_NO_PATH, 0) if (form.listed or [form])[-1].kind == "return" else (0, _NO_PATH)
    if form.kind in LOOPS:
        return MANY, _NO_PATH
    if form.kind == "if":
        tested = fan_out_of(form.condition, calls)
        taken, other = _fan_outs(form.then, calls), _fan_outs(form.otherwise, calls)
        return tested + max(taken[0], other[0]), tested + max(taken[1], other[1])
    going, returned = float(form in calls), _NO_PATH
    for child in form.children:
        past, out = _fan_outs(child, calls)
        going, returned = going + past, max(returned, going + out)
    return (_NO_PATH, going) if form.kind == "return" else (going, returned)
