"""Functions of a few operations, such as `lowest_bit(i)`, written out where they are called."""

from collections.abc import Mapping

from assay_analyzers.complexity.form import Form

_MOST_OPERATIONS = 4


def formula_of(function: Form, parameters: list[str]) -> Form | None:
    """Its result, if that is only arithmetic on its one parameter."""
    statements = function.body.listed
    if len(statements) != 1 or len(parameters) != 1:
        return None
    result = statements[0].value if statements[0].kind == "return" else statements[0]
    operations = result.compounds()
    is_arithmetic = all(form.kind in ("binary", "unary") for form in operations)
    is_short = len(operations) <= _MOST_OPERATIONS
    return result if is_arithmetic and is_short and result.names == {*parameters} else None


def expanded(form: Form, formulas: Mapping[str, Form]) -> Form:
    if form.kind == "binary":
        operands = {role: expanded(part, formulas) for role, part in vars(form).items()}
        return Form("binary", form.text, form.line, operands)
    if form.kind == "call" and form.text in formulas and len(form.arguments) == 1:
        return _applied(formulas[form.text], form.arguments[0])
    return form


def _applied(formula: Form, argument: Form) -> Form:
    if formula.variable:
        return argument
    parts = {role: _applied(part, argument) for role, part in vars(formula).items()}
    return Form(formula.kind, formula.text, formula.line, parts)
