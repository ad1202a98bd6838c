"""Rules on whether the real subject is what is tested."""

from collections.abc import Iterator

from assay_analyzers.lint.answer import Answer
from assay_analyzers.lint.reach import tests_missing_the_subject
from assay_analyzers.lint.rule import Objection, rule


@rule(
    "never-calls-subject",
    finds="""A test that never gets to the subject. Coverage decides for a test that ran, whether it
        passed or failed; otherwise the names that it and its helpers use do. Reading the subject's
        constants counts, and so does a call in shared set-up.""",
    reason="Whatever it checks, it is not the code that was to be tested.",
)
def never_calls_subject(answer: Answer) -> Iterator[Objection]:
    for test in tests_missing_the_subject(answer):
        name = answer.source.name(test)
        yield test["name"], f"{name} never calls {answer.subject.path.name}"


@rule(
    "redefines-subject",
    finds="""A function or class of the subject that the test file defines again. Stubs, subclasses
        and wrappers that call the original are fine.""",
    reason="The tests then check their own copy, or the two collide.",
)
def redefines_subject(answer: Answer) -> Iterator[Objection]:
    for name in answer.redefinitions:
        yield name, f"{answer.source.text(name)} is already defined in {answer.subject.path.name}"


@rule(
    "wrong-package",
    finds="""A package clause that is missing or is not the subject's, and an import of the subject
        from a module that the task does not have. An external test package is fine.""",
    reason="The file does not compile, or cannot see what it should test.",
)
def wrong_package(answer: Answer) -> Iterator[Objection]:
    source, subject = answer.source, answer.subject
    allowed = (subject.package, subject.package + answer.words.package_suffix)
    if subject.is_tested_in_place and source.package not in allowed:
        wanted = f"package {subject.package}" if subject.package else "no package"
        yield (
            next(iter(source["package"]), None),
            f"the tests should be in {wanted}, as the subject is",
        )
    modules = {part: source.module(part).lstrip(".") for part in source["import"]}
    # Beside the real one, a namesake from a library is there to be compared with.
    if any(m in subject.modules and m.endswith(subject.path.stem) for m in modules.values()):
        return
    for part, module in modules.items():
        name = source.text(original) if (original := part.field("original")) else None
        if name in subject.top_level and module and module not in subject.modules:
            yield part["module"], f"the subject is in {subject.path}, not in {module}"
