"""Whether an answer obeys what its task demands of its form. See docs/requirements.md."""

from collections.abc import Callable, Iterator

from assay_analyzers.parsed import Parsed
from assay_analyzers.readability.calls import called_functions
from assay_analyzers.readability.comments import comments_of
from assay_analyzers.readability.dictated import dictated
from assay_analyzers.readability.lengths import long_functions, long_lines
from assay_analyzers.readability.names import STYLE_NAMES, Name, function_names, variable_names
from assay_analyzers.readability.outline import Breach, Outline, outline_of, quoted, refusal
from assay_proto.v1.result_pb2 import Finding, RequirementsMet
from assay_proto.v1.task_pb2 import COMMENT_STYLE_FUNCTION, LOOP_STYLE_FOR, NamingStyle, Task

_LEAST_COMMENTED = 0.75
_NO_FUNCTION = (0, "the answer has no function")


def check_requirements(parsed: Parsed, task: Task) -> tuple[RequirementsMet, list[Finding]]:
    """Judges each key that the task states, other than time and space."""
    stated = [field.name for field, _ in task.requirements.ListFields() if field.name in _CHECKS]
    outline = outline_of(parsed) if stated else None
    if outline is None or outline.is_stub(task):
        found = {key: [refusal(key, outline)] for key in stated}
    else:
        found = {key: outline.findings(key, _CHECKS[key](outline, task)) for key in stated}
    met = RequirementsMet(**{key: not findings for key, findings in found.items()})
    return met, [finding for findings in found.values() for finding in findings]


def _function_names(outline: Outline, task: Task) -> Iterator[Breach]:
    if not outline.functions:
        yield _NO_FUNCTION
    yield from _misspelled(outline, task, function_names(outline), task.requirements.function_names)


def _variable_names(outline: Outline, task: Task) -> Iterator[Breach]:
    return _misspelled(outline, task, variable_names(outline), task.requirements.variable_names)


def _misspelled(
    outline: Outline, task: Task, names: list[Name], style: NamingStyle.ValueType
) -> Iterator[Breach]:
    wrong = [name for name in names if not name.is_in(style)]
    excused = dictated(outline, task, {name.text for name in wrong})
    for name in wrong:
        if name.text not in excused:
            yield name.place, f"{quoted(name.text)} is not in {STYLE_NAMES[style]}"


def _max_line_length(outline: Outline, task: Task) -> Iterator[Breach]:
    return long_lines(outline, task.requirements.max_line_length)


def _max_function_lines(outline: Outline, task: Task) -> Iterator[Breach]:
    if not outline.routines:
        yield _NO_FUNCTION
    limit = task.requirements.max_function_lines
    yield from long_functions(outline, limit, with_comments=False)


def _comments(outline: Outline, task: Task) -> Iterator[Breach]:
    comments = comments_of(outline)
    if task.requirements.comments == COMMENT_STYLE_FUNCTION:
        if not outline.functions:
            yield _NO_FUNCTION
        for function in outline.functions:
            if not comments.is_documented(function):
                yield function.place, f"{function.title} has no documentation comment"
        return
    bare, total = comments.uncommented_lines()
    if not total:
        yield 0, "the answer has no statement"
    elif (commented := total - len(bare)) < _LEAST_COMMENTED * total:
        for place in bare:
            yield place, f"no comment here; {commented} of {total} lines have one, and 3 in 4 must"


def _function_count(outline: Outline, task: Task) -> Iterator[Breach]:
    called = called_functions(outline, task)
    if len(called) != (wanted := task.requirements.function_count):
        place = outline.functions[0].place if outline.functions else 0
        yield place, f"the number of functions in use is {len(called)}; it must be {wanted}"
        for function in outline.functions:
            if len(called) < wanted and function not in called:
                yield function.place, f"{function.title} is not in use, so it does not count"


def _loops(outline: Outline, task: Task) -> Iterator[Breach]:
    fors = outline.captured("loop.for").keys()
    loops = {"for": set(fors), "while": outline.captured("loop.while").keys() - fors}
    is_for = task.requirements.loops == LOOP_STYLE_FOR
    wanted, other = ("for", "while") if is_for else ("while", "for")
    for place in sorted(loops[other]):
        yield place, f"this is a {other} loop, and only {wanted} loops are allowed"
    if not loops[other] and not loops[wanted]:
        yield 0, f"the answer has no {wanted} loop"


_CHECKS: dict[str, Callable[[Outline, Task], Iterator[Breach]]] = {
    "function_names": _function_names,
    "variable_names": _variable_names,
    "max_line_length": _max_line_length,
    "max_function_lines": _max_function_lines,
    "comments": _comments,
    "function_count": _function_count,
    "loops": _loops,
}
