"""RACE's demands, and how one is put to a task."""

import re
from collections.abc import Collection, Iterator

from assay.variants.givens import Givens, givens_of
from assay.variants.wording import Wording
from assay_languages.registry import language_named
from assay_proto.v1 import task_pb2 as pb
from assay_proto.v1.task_pb2 import Requirements, Task

DEFAULT_FAMILIES = ("naming", "length", "comments", "functions")
FAMILIES = (*DEFAULT_FAMILIES, "loops")

_STYLES = {"camel": pb.NAMING_STYLE_CAMEL, "snake": pb.NAMING_STYLE_SNAKE}
_LENGTHS = ((60, 20), (70, 30), (79, 40))
_HELPERS = (0, 1, 2)


def variants_of(task: Task, families: Collection[str]) -> Iterator[Task | str]:
    """Each variant or, where it would mean nothing, why it is left out."""
    language = language_named(task.language)
    givens = givens_of(task, language)
    for family, suffix, demand in _demands(givens.functions):
        if family not in families:
            continue
        if any(getattr(task.requirements, field.name) for field, _ in demand.ListFields()):
            yield "the task already states that requirement"
        elif demand.function_names and givens.names_are_fixed:
            yield "the checks fix the functions' names"
        else:
            yield _variant(task, suffix, demand, givens, Wording.beside(language.GRAMMAR.queries))


def _demands(functions: int) -> Iterator[tuple[str, str, Requirements]]:
    for name, style in _STYLES.items():
        yield "naming", f"{name}-functions", Requirements(function_names=style)
        yield "naming", f"{name}-variables", Requirements(variable_names=style)
        yield "naming", f"{name}-both", Requirements(function_names=style, variable_names=style)
    for width, lines in _LENGTHS:
        limits = Requirements(max_line_length=width, max_function_lines=lines)
        yield "length", f"length-{width}-{lines}", limits
    yield "comments", "function-comments", Requirements(comments=pb.COMMENT_STYLE_FUNCTION)
    yield "comments", "line-comments", Requirements(comments=pb.COMMENT_STYLE_LINE)
    for helpers in _HELPERS:
        yield "functions", f"helpers-{helpers}", Requirements(function_count=functions + helpers)
    yield "loops", "for-loops", Requirements(loops=pb.LOOP_STYLE_FOR)
    yield "loops", "while-loops", Requirements(loops=pb.LOOP_STYLE_WHILE)


def _variant(
    task: Task, suffix: str, demand: Requirements, givens: Givens, wording: Wording
) -> Task:
    variant = Task()
    variant.CopyFrom(task)
    variant.task_id += f"@{suffix}"
    variant.requirements.MergeFrom(demand)
    variant.free_name |= bool(demand.function_names and givens.entry_function)
    # A prompt that does not name the function must not begin to.
    is_shown = re.search(rf"\b{re.escape(givens.entry_function)} ?\(", task.prompt)
    named = givens.entry_function if is_shown else ""
    text = " ".join(["Requirement:", *wording.sentences(demand, named, givens.functions)])
    if givens.prompt_is_code:
        # It can still be continued. The blank line keeps this from documenting a function.
        variant.prompt = f"{wording.as_comment(text)}\n\n{task.prompt}"
    else:
        variant.prompt = f"{task.prompt.rstrip()}\n\n{text}\n".lstrip("\n")
    return variant
