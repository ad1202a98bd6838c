"""Rules on what a test file has and does not need."""

import re
from collections.abc import Iterator

from assay_analyzers.lint.answer import Answer
from assay_analyzers.lint.parts import Part
from assay_analyzers.lint.rule import Objection, rule

_WORD = re.compile(r"\w+")


@rule(
    "unused-import",
    finds="An import whose name the file never uses.",
    reason="It misleads the reader about what the tests need, and some compilers refuse it.",
)
def unused_import(answer: Answer) -> Iterator[Objection]:
    source, words = answer.source, answer.words
    linked = {name for part in source["comment"] for name in words.link.findall(source.text(part))}
    used = linked | {
        name
        for name, parts in source.mentions.items()
        if any(part.roles.isdisjoint(("member", "label", "string")) for part in parts)
    }
    for part in source["quoted_type"]:
        used.update(_WORD.findall(source.text(part)))
    for part in source["import"]:
        path = source.name(part)
        name = path.rpartition("/")[2]
        # A package need not have the name of its folder.
        is_unsure = not name.isidentifier() or (
            "name" not in part["name"].roles
            and part["name"] is part["module"]
            and (
                words.versioned_import.search(path)
                or (name in answer.subject.path.parts and answer.subject.package in used)
            )
        )
        if not is_unsure and name not in used:
            yield part, f"{name} is imported and never used"


@rule(
    "wildcard-import",
    finds="An import of every name of a module, except of libraries that are made for it.",
    reason="It hides where names come from, and lets a library's new names shadow others.",
)
def wildcard_import(answer: Answer) -> Iterator[Objection]:
    for part in answer.source["wildcard"]:
        yield part, f"import from {answer.source.module(part)} only the names that are used"


@rule(
    "needless-modifier",
    needs="modifier",
    finds="""`public` on a test, fixture or test class where the framework does not ask for it, and
        `async` on a test that awaits nothing.""",
    reason="It is noise that suggests a need which is not there.",
)
def needless_modifier(answer: Answer) -> Iterator[Objection]:
    source = answer.source
    if any(map(answer.words.needs_modifiers.search, source.imported)):
        return
    for modifier in source["modifier"]:
        part = modifier.parent
        # An overriding method takes its modifiers from the one that it overrides.
        if not part or part.roles.issuperset(("method", "annotated")):
            continue
        if part in answer.test_classes or (
            not part.roles.isdisjoint(("test", "fixture"))
            and "named_by_runner" not in part.roles
            and not source.has(part, "modifier_use")
        ):
            yield modifier, f"{source.name(part)} need not be {source.text(modifier)}"


@rule(
    "needless-instance",
    needs="static",
    finds="A static method of the subject that is called on an instance.",
    reason="The object plays no part, but the test reads as if it did.",
)
def needless_instance(answer: Answer) -> Iterator[Objection]:
    source, subject = answer.source, answer.subject

    def is_new(part: Part | None) -> bool:
        return bool(part and "call" in part.roles and source.name(part) in subject.classes)

    instances = {
        source.code(binding["target"])
        for binding in source["binding"]
        if is_new(binding.field("value"))
    }
    reported = set()
    for call in source["call"]:
        receiver, name = call.field("receiver"), source.name(call)
        if not receiver or name not in subject.static or (call.owner, name) in reported:
            continue
        if is_new(source.bare(receiver)) or source.code(receiver) in instances:
            reported.add((call.owner, name))
            yield call, f"{name} is static, and needs no instance"
