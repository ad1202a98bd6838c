"""Finds the assertions that only forbid throwing, and the calls of which that says nothing."""

from bisect import bisect_left

from assay_analyzers.lint.assertions import Assertion, Assertions
from assay_analyzers.lint.parts import Part
from assay_analyzers.lint.source import Source
from assay_analyzers.lint.subject import Behaviour, Subject
from assay_analyzers.lint.vocabulary import Meaning


class Throwing:
    def __init__(self, source: Source, subject: Subject, assertions: Assertions) -> None:
        self._source, self._subject, self._assertions = source, subject, assertions

    def is_forbidden_by(self, assertion: Assertion) -> bool:
        """Whether it fails if something is thrown, and only then."""
        if assertion.meaning is not Meaning.FAILURE:
            return assertion.meaning is Meaning.NO_THROW
        guard = assertion.part.enclosing("handler", "branch", "function")
        if guard and "branch" in guard.roles:
            return guard["then"].holds(assertion.part) and self._has_recovered(guard["condition"])
        return bool(guard and guard.field("guarded"))

    def wastes_result(self, mention: Part) -> bool:
        """Whether it calls a function that gives a value and refuses nothing, and drops that."""
        call = mention.enclosing("call")
        if not call or call.field("name") is not mention or not self._is_dropped(call):
            return False
        behaviour = self._subject.functions.get(self._source.text(mention), Behaviour.NOTHING)
        # A function that calls others may leave the refusing to them.
        possible = self._subject.behaviour if Behaviour.ACTS in behaviour else behaviour
        return Behaviour.RETURNS in behaviour and Behaviour.THROWS not in possible

    def _is_dropped(self, call: Part) -> bool:
        if "arguments" in call.fields:
            return not call.roles.isdisjoint(("statement", "dropped"))
        # A reference to a method is called by whatever it is handed to.
        user = call.enclosing("call")
        return user is not None and self._assertions.meanings.get(user) is Meaning.NO_THROW

    def _has_recovered(self, condition: Part) -> bool:
        if "comparison" not in condition.roles or "null" not in condition["right"].roles:
            return False
        value, bindings = condition["left"], self._source.bindings_of(condition["left"])
        if before := bisect_left(bindings, condition.index, key=lambda part: part.index):
            value = bindings[before - 1].field("value") or value
        operator = self._assertions.constants.operator(condition)
        return operator == "!=" and "recovery" in self._source.bare(value).roles
