"""Decides which tests never get to the subject: by their own coverage, or else by names."""

from collections.abc import Callable

from assay_analyzers.lint.answer import Answer
from assay_analyzers.lint.parts import Part
from assay_proto.v1.result_pb2 import OUTCOME_FAILED, OUTCOME_PASSED, TestResult


def tests_missing_the_subject(answer: Answer) -> list[Part]:
    source, subject, run = answer.source, answer.subject, answer.run

    def functions(having: Callable[[TestResult], object]) -> set[str]:
        return {answer.words.function_of(each.name) for each in run.tests.results if having(each)}

    reached = functions(lambda result: result.coverage.functions or result.coverage.statements)
    # One that crashed may have been on its way there.
    finished = functions(lambda result: result.outcome in (OUTCOME_PASSED, OUTCOME_FAILED))
    finished &= functions(lambda result: result.HasField("coverage"))
    parents = functions(lambda result: answer.words.subtest.search(result.name))
    modules = [subject.path.stem] if not subject.package else []
    named = answer.subject_mentions([*subject.names, *modules, *_aliases_of_module(answer)])
    naming = answer.uses.leading_to(named)
    is_shared = _is_called_in_set_up(answer)
    unprobed = _using_what_has_no_probe(answer)
    reading = answer.uses.leading_to(answer.subject_mentions(subject.variables))

    def misses(test: Part) -> bool:
        name = source.name(test)
        if name in reached:
            return False
        if name not in finished:
            return test not in naming and not is_shared
        if run.coverage.functions.total and not run.coverage.functions.covered:
            return test not in reading
        # What a test runs before its subtests counts towards none of them.
        has_subtests = source.has(test, "lambda") and name in parents
        return not (is_shared or test in unprobed or (has_subtests and test in naming))

    return list(filter(misses, answer.judged_tests))


def _aliases_of_module(answer: Answer) -> list[str]:
    source = answer.source
    return [
        source.name(part)
        for part in source["import"]
        if "original" not in part.fields
        and source.module(part).rpartition(".")[2] == answer.subject.path.stem
    ]


def _is_called_in_set_up(answer: Answer) -> bool:
    calls = [p for p in answer.subject_mentions(answer.subject.functions) if "name" in p.roles]
    owners = answer.uses.leading_to(calls)
    # A value that is thrown away was made for its effect, such as to register specs.
    unnamed = {part.owner for part in answer.uses.mentions(["_"])}
    return any(not part.owner for part in calls) or any(
        "fixture" in owner.roles or ("binding" in owner.roles and owner in unnamed)
        for owner in owners
    )


def _using_what_has_no_probe(answer: Answer) -> set[Part]:
    """Tests that can use the subject without entering a function of it while they run."""
    source, subject = answer.source, answer.subject
    parts = answer.subject_mentions(subject.variables | subject.cached)
    parts += answer.uses.mentions(filter(answer.words.wrong_arguments.search, source.mentions))
    for part in answer.subject_mentions(subject.classes | subject.functions.keys()):
        call, owner = part.parent, part.owner
        is_made = source.text(part) in subject.classes and not (
            call and call.field("receiver") is part
        )
        is_made_ahead = owner and ("function" not in owner.roles or "static" in owner.roles)
        if is_made or is_made_ahead:
            parts.append(part)
    return answer.uses.leading_to(parts)
