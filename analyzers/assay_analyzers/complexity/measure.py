"""The bounds of a file and of each of its functions."""

from contextlib import suppress
from typing import TypeVar

from assay_analyzers.complexity.dialect import Dialect
from assay_analyzers.complexity.form import Form, TooLargeError
from assay_analyzers.complexity.growth import UNKNOWN
from assay_analyzers.complexity.ledger import Cost, costliest
from assay_analyzers.complexity.lowering import lower
from assay_analyzers.complexity.program import Program
from assay_analyzers.complexity.walker import Walker
from assay_analyzers.parsed import Parsed
from assay_proto.v1.result_pb2 import Complexity, FunctionComplexity

Message = TypeVar("Message", Complexity, FunctionComplexity)

_NO_TIME = "nothing repeats more often as the input grows"
_NO_SPACE = "nothing is kept that grows with the input"


def complexity_of(parsed: Parsed, entry_point: str) -> Complexity:
    """With no entry point, the bounds are the program's, or else its costliest function's."""
    dialect = Dialect.beside(parsed.language.GRAMMAR.queries)
    try:
        program = Program(lower(parsed, dialect), dialect)
        walker = Walker(program)
        time, space = _whole(walker, entry_point)
    # Nested code and nested calls each have a limit, but together they can fill the stack.
    except (TooLargeError, RecursionError):
        beyond = Cost(UNKNOWN, "the code is too large or too deeply nested")
        return _described(Complexity(), beyond, beyond)
    with suppress(TooLargeError, RecursionError):
        for function in program.functions:
            if function not in walker.calls.costs and function not in program.inner:
                walker.calls.enter(function, walker.globals, [])
    result = _described(Complexity(), time, space)
    for function in sorted(program.functions, key=lambda form: form.line):
        if costs := walker.calls.costs.get(function):
            entry = result.functions.add(
                name=function.text, line=function.line, end_line=function.end_line
            )
            _described(entry, *costs)
    return result


def _whole(walker: Walker, entry_point: str) -> tuple[Cost, Cost]:
    program, calls = walker.program, walker.calls
    with walker.ledger.account() as top_level:
        walker.visit(program.root)
        for function in program.named.get(program.dialect.initialiser, ()):
            if not function.receiver:
                calls.enter(function, walker.globals, [])
    name = entry_point.rpartition(".")[2]
    entries = [f for f in program.named.get(name, ()) if f not in program.inner]
    costs, is_program = [], False
    if not entries:
        entries = [] if walker.reads else _starts(program)
        is_program = not entries or "read" in program.effects(entries[0].body)
    reads = walker.reads
    owners = sorted({program.owners[f] for f in entries if f in program.owners})
    with walker.ledger.unrecorded():
        for owner in owners:
            calls.construct(owner, [])
    if calls.costs.keys() & program.owners.keys():
        walker.assume_used()
    for function in entries:
        # What a demonstration passes to it says nothing of its growth.
        calls.costs.pop(function, None)
        walker.reads = reads
        calls.enter(function, walker.globals, [])
        costs.append(calls.costs[function])
    if is_program:  # Last, since its functions fill the containers of the top level.
        costs.append((top_level.time, top_level.space(None)))
    return costliest(*(time for time, _ in costs)), costliest(*(space for _, space in costs))


def _starts(program: Program) -> list[Form]:
    """Main, if it reads the input. Otherwise it is a demonstration of the functions it calls."""
    mains = [main for name in program.dialect.starts for main in program.named.get(name, ())]
    if readers := [main for main in mains if "read" in program.effects(main.body)]:
        return readers
    uncalled = program.uncalled(besides=mains)
    return [f for f in uncalled if {"read", "write"} <= program.effects(f.body)] or uncalled


def _described(message: Message, time: Cost, space: Cost) -> Message:
    message.time, message.time_reason = time.growth.bound(), time.reason or _NO_TIME
    message.space, message.space_reason = space.growth.bound(), space.reason or _NO_SPACE
    return message
