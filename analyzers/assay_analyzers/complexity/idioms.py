"""Shapes of loop whose rounds follow from an argument that sizes alone cannot make."""

from collections.abc import Set

from assay_analyzers.complexity.dialect import Dialect
from assay_analyzers.complexity.form import LOOPS, Form
from assay_analyzers.complexity.motion import COMPARISONS, DIVISIONS
from assay_analyzers.complexity.program import Program


def permutes(program: Program, test: Form) -> bool:
    """Whether it calls for the next order of a list, by scans that compare and move its members."""
    call = test.value if test.kind == "unary" else test
    function = program.overload(call.text, 1) if len(call.arguments) == 1 else None
    if not function or len(function.body.any_of(*LOOPS)) < 2:
        return False
    body, given = function.body, {name for name, _ in program.parameters(function)}
    return _stores_in(body, given) and any(
        {form.left.base.variable, form.right.base.variable} == given
        for form in body.all("binary")
        if form.text in COMPARISONS
    )


def compresses(program: Program, body: Form, clause: Form) -> bool:
    """Whether it climbs `while parent[x] != x`, in a forest that is kept shallow."""
    tables = {index.base.variable for index in clause.all("index")}
    # The other custom is a negative size at the root.
    climbs = clause.left.names & clause.right.names or (clause.text, clause.right.text) == (
        ">=",
        "0",
    )
    return bool(climbs) and (_stores_in(body, tables) or unites_by_weight(program, tables))


def unites_by_weight(program: Program, tables: Set[str]) -> bool:
    """Whether some code compares `size[a] < size[b]`, and sets `parent[a] = b`."""
    for body in (program.root, *(function.body for function in program.functions)):
        links = [
            {target.at.variable, value.variable}
            for target, value in body.assignments
            if target.receiver.variable in tables and target.at.variable and value.variable
        ]
        for test in body.all("binary") if links else ():
            is_weighing = test.text in ("<", "<=", ">", ">=") and test.left.kind == "index"
            if is_weighing and {test.left.at.variable, test.right.at.variable} in links:
                return True
    return False


def _stores_in(body: Form, tables: Set[str]) -> bool:
    return any(t.kind == "index" and t.base.variable in tables for t, _ in body.assignments)


def divides_cell(loop: Form) -> bool:
    """Whether it tests `a[i]`, and changes it only by `a[i] /= k`."""
    tested = {index.spelling for index in loop.condition.all("index")}
    changes = [(t, v) for t, v in loop.assignments if t.names & loop.condition.names]
    return bool(changes) and all(
        value.text in DIVISIONS and value.left.spelling == target.spelling in tested
        for target, value in changes
    )


def falls_back(body: Form, loop: Form, stepped: Set[str]) -> bool:
    """`k = table[k - 1]`, where the loop around it adds one to k and stores it in the table."""
    stored = {(t.base.variable, v.variable) for t, v in body.assignments}
    return any(
        v.kind == "index" and t.variable in stepped and (v.base.variable, t.variable) in stored
        for t, v in loop.assignments
    )


def extends_match(dialect: Dialect, body: Form, loop: Form) -> bool:
    """Whether it lengthens a match that began at `min(right - i, table[j])`, past the last one."""
    if len(loop.assignments) != 1 or not loop.condition.any_of("index", "call"):
        return False
    length = loop.assignments[0][0].spelling
    return any(
        {"index", "binary"} == {argument.kind for argument in call.arguments}
        and dialect.gives(call.text, 2, "number") == "least"
        and target.spelling == length
        for target, value in body.assignments
        for call in value.all("call")
    )


def walks_run(body: Form, loop: Form, members: str) -> bool:
    """Whether it counts along a set, but only from members whose neighbour is not in the set."""
    return any(
        members in branch.condition.names
        and any(
            (form.left.variable, form.right.text) == (outer.target.variable, "1")
            for form in branch.condition.all("binary")
        )
        for outer in body.all("each")
        if members in outer.over.names and loop in outer.body.all("loop")
        for branch in outer.body.all("if")
    )


def skips_equal_quotients(loop: Form, names: Set[str]) -> bool:
    """`n / (n / i)`, the last i with the same quotient. There are 2√n quotients."""
    values = {target.variable: value for target, value in loop.assignments}
    return any(
        outer.text in DIVISIONS
        and (inner := values.get(outer.right.variable, outer.right)).text in DIVISIONS
        and inner.right.variable in names
        and inner.left.variable == outer.left.variable != ""
        for outer in loop.body.all("binary")
    )


def factor_beside(product: Form, names: Set[str]) -> Form | None:
    """`i` in `i * j` or `i * primes[j]`, if `j` is one of the names."""
    if product.kind == "binary" and product.text == "*":
        for this, other in ((product.left, product.right), (product.right, product.left)):
            if this.names & names and other.variable and other.variable not in names:
                return other
    return None


def has_exponent(dialect: Dialect, form: Form, names: Set[str]) -> bool:
    exponents = [power.right for power in form.all("binary") if power.text in ("<<", "**")]
    for call in form.all("call"):
        if dialect.gives(call.text, len(call.arguments)) == "power":
            exponents += call.arguments[-1:]
    return any(exponent.names & names for exponent in exponents)


def is_square(form: Form) -> bool:
    return any(
        (power.text == "*" and power.left.names & power.right.names)
        or (power.text == "**" and power.right.text == "2")
        for power in form.all("binary")
    )


def passes_root(test: Form, counter: Form) -> bool:
    """`i * i > n`"""
    return test.text in (">", ">=") and test.left.names == counter.names and is_square(test.left)
