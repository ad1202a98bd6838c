"""Rules on whether a test can fail."""

from collections.abc import Iterator

from assay_analyzers.lint.answer import Answer
from assay_analyzers.lint.assertions import Assertion
from assay_analyzers.lint.parts import Part, any_between
from assay_analyzers.lint.rule import Objection, rule
from assay_analyzers.lint.subject import Behaviour
from assay_analyzers.lint.vocabulary import Meaning


@rule(
    "no-assertion",
    finds="""A test with no assertion in its body, in the helpers that it uses or in a tear-down.
        Checks of exceptions, mocks and an example's output count. The rule is silent where the
        functions under test return nothing and do nothing but, at most, throw.""",
    reason="Such a test earns coverage, and passes whatever the subject returns.",
)
def no_assertion(answer: Answer) -> Iterator[Objection]:
    for test in answer.judged_tests:
        if test not in answer.asserting and not answer.has_nothing_to_observe(test):
            yield test["name"], f"{answer.source.name(test)} asserts nothing"


@rule(
    "constant-assertion",
    finds="""An assertion whose outcome is fixed: it checks constants, compares a value with itself,
        is true by its form, or is never reached, as in a loop over an empty table. So is one that
        asks whether a new object is null or of its class, whether a primitive is null, or whether
        a function of the subject exists. `expected = f(1)`, compared at once with `f(1)`, is a
        value compared with itself, unless the test speaks of determinism, caching or the like,
        or the function may keep state.
        `assert False` on a path that the test should not take is a real check.""",
    reason="It looks like a check, but no change to the subject changes its outcome.",
)
def constant_assertion(answer: Answer) -> Iterator[Objection]:
    for assertion in answer.assertions.all:
        if assertion.flaw:
            yield assertion.flaw.part, assertion.flaw.message


@rule(
    "needless-assertion",
    finds="""Any assertion about a subject that does nothing, and an assertion that a call does not
        throw, unless the function has work to do and nothing to return, or the test goes on to
        check more of a function that can throw.""",
    reason="An exception fails a test by itself, so the assertion is padding.",
)
def needless_assertion(answer: Answer) -> Iterator[Objection]:
    live = [assertion.part for assertion in answer.live_assertions]
    checking_more = {
        each.part.owner
        for each in answer.live_assertions
        if not _only_forbids_throwing(answer, each, live)
    }
    for assertion in answer.live_assertions:
        owner = assertion.part.owner
        if not owner or "expectation" in assertion.part.roles:
            continue
        behaviour = answer.behaviour_under(owner)
        if _only_forbids_throwing(answer, assertion, live):
            # Beside other checks of a function that can throw, it marks a boundary.
            is_boundary = Behaviour.THROWS in behaviour and owner in checking_more
            if not behaviour or (Behaviour.RETURNS in behaviour and not is_boundary):
                yield assertion.part, "an exception would fail the test without this assertion"
        elif not answer.subject.behaviour:
            yield assertion.part, "the subject does nothing that an assertion could check"


def _only_forbids_throwing(answer: Answer, assertion: Assertion, live: list[Part]) -> bool:
    part, owner = assertion.part, assertion.part.owner
    if not owner or not answer.throwing.is_forbidden_by(assertion):
        return False
    if assertion.meaning is Meaning.NO_THROW:
        return not any_between(live, part.index + 1, part.stop)
    # A helper does not show what else its callers check.
    if "test" not in owner.roles:
        return False
    return owner in answer.ignoring_results or not (
        any_between(live, owner.index, part.index) or any_between(live, part.stop, owner.stop)
    )


@rule(
    "swallowed-failure",
    finds="""A handler that catches what the subject or an assertion throws and at most logs it,
        unless the test fails when nothing is thrown. Also a mismatch that is only printed.""",
    reason="The test passes when the subject fails.",
)
def swallowed_failure(answer: Answer) -> Iterator[Objection]:
    source = answer.source
    for handler in answer.hiding_handlers:
        yield handler.part, "this handler lets the test pass after a failure"
    logs = [part for part, meaning in answer.assertions.meanings.items() if meaning is Meaning.LOG]
    for test in answer.judged_tests:
        if test in answer.checking:
            continue
        for branch in source.inside(test, "branch"):
            if (
                source.has(branch["condition"], "comparison", "not")
                and any_between(answer.tried, test.index, branch.stop)
                and any_between(logs, branch.index, branch.stop)
                and answer.handlers.is_silent(branch)
                and not source.has(branch, "recovery")
            ):
                yield branch, "a mismatch is printed, and the test still passes"
