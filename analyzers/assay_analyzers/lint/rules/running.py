"""Rules on how tests are found and run."""

import re
from collections.abc import Hashable, Iterator

from assay_analyzers.lint.answer import Answer
from assay_analyzers.lint.parts import Part
from assay_analyzers.lint.rule import Objection, rule
from assay_analyzers.lint.vocabulary import Meaning


@rule(
    "test-name",
    finds="""A test or test class that is not named as its language expects, or whose name keeps it
        from running. Where an annotation marks a test, a `test` prefix is unconventional.""",
    reason="Runners and readers find tests by their names.",
)
def test_name(answer: Answer) -> Iterator[Objection]:
    source, naming = answer.source, answer.words.names
    for test in answer.tests:
        name = source.name(test)
        is_excused = "named_by_runner" in test.roles or name in answer.subject.functions
        if not is_excused and not re.search(naming.test, name):
            yield test["name"], f"{name} {naming.test_advice}"
    for function in source.functions:
        name = source.name(function)
        kind = function.enclosing("class")
        if (
            "candidate" in function.roles
            and function.roles.isdisjoint(("test", "fixture"))
            and name not in source.mentions
            and _is_meant_as_test(answer, function)
            and (
                not kind
                or kind in answer.test_classes
                or re.search(naming.test_class, source.name(kind))
            )
        ):
            yield function["name"], f"{name} {naming.uncollected_advice}"
    yield from _misnamed_classes(answer)


def _is_meant_as_test(answer: Answer, function: Part) -> bool:
    name = answer.source.name(function)
    return name.lower().startswith("test") or (
        function in answer.asserting
        and not name.startswith("_")
        and name not in answer.subject.names
        and answer.source.parameter_count(function) <= ("method" in function.roles)
    )


def _misnamed_classes(answer: Answer) -> Iterator[Objection]:
    source, naming = answer.source, answer.words.names
    file = answer.subject.test_path.stem
    pattern = re.compile(naming.test_class.format(file=re.escape(file)))
    classes = [part for part in source["class"] if part in answer.test_classes and not part.parent]
    # Only one class can have the name of the file.
    if "{file}" in naming.test_class and file in map(source.name, classes):
        return
    for part in classes:
        name = source.name(part)
        is_base = "{file}" not in naming.test_class and name in source.mentions
        if "subclass" not in part.roles and not is_base and not pattern.search(name):
            yield part["name"], f"{name} {naming.test_class_advice.format(file=file)}"


@rule(
    "duplicate-test",
    finds="""A test with the name of an earlier one in its class, or with the same code apart from
        layout and comments.""",
    reason="A repeated body checks nothing new, and a repeated name hides a test or is refused.",
)
def duplicate_test(answer: Answer) -> Iterator[Objection]:
    source = answer.source
    first: dict[Hashable, Part] = {}
    for test in answer.tests:
        name, body = source.name(test), test["body"]
        scope = (test.enclosing("class"), source.code(test["parameters"]))
        is_label = answer.words.label_annotation.search
        marks = frozenset(mark for mark in source.annotations(test) if not is_label(mark))
        output = tuple(map(source.text, source.inside(body, "comment")))
        code = (source.code(body), output if "example" in test.roles else ())
        namesake = first.setdefault((scope, name), test)
        twin = first.setdefault((scope, marks, code), test)
        if namesake is not test:
            yield test["name"], f"{name} is already defined on line {namesake['name'].line}"
        elif twin is not test and source.has(body, "call", "assert"):
            yield test["name"], f"{name} repeats {source.name(twin)}"


@rule(
    "skipped-test",
    finds="""A test or class that is always skipped, or whose failure is excused in advance. A skip
        that depends on a condition is fine.""",
    reason="It checks nothing, while the file seems to cover the case.",
)
def skipped_test(answer: Answer) -> Iterator[Objection]:
    for mark, skipped in answer.skips:
        yield mark, f"{answer.source.name(skipped) or 'this subtest'} is turned off"


@rule(
    "sleeping-test",
    finds="A call that sleeps, unless it is for no time, or in a loop that polls for a condition.",
    reason="It slows every run, and a test that depends on timing fails on a busy machine.",
)
def sleeping_test(answer: Answer) -> Iterator[Objection]:
    source = answer.source
    for call, meaning in answer.assertions.meanings.items():
        if meaning is Meaning.SLEEP and list(map(source.code, source.arguments(call))) != ["0"]:
            loop = call.enclosing("poll", "lambda", "function")
            if not loop or "poll" not in loop.roles:
                yield call, "the test sleeps"
