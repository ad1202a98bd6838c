"""Finds a file's assertions, and those among them whose outcome is fixed."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from assay_analyzers.lint.constants import Constants
from assay_analyzers.lint.parts import Part, any_between
from assay_analyzers.lint.source import Chain, Source
from assay_analyzers.lint.subject import Subject
from assay_analyzers.lint.vocabulary import Meaning, Vocabulary

_NO_ASSERTIONS = (None, Meaning.INERT, Meaning.LOG, Meaning.SKIP, Meaning.ASSUMPTION, Meaning.SLEEP)
_ONLY_CONSTANTS = "this assertion checks only constants"
_ALWAYS_HOLDS = "this assertion holds whatever the subject does"
_WITH_ITSELF = "this assertion compares a value with itself"
_GUARDS = ("branch", "fork", "lambda", "handler", "function")


@dataclass(frozen=True)
class Flaw:
    """Why the subject has no say in an assertion."""

    part: Part
    message: str


@dataclass(frozen=True)
class Assertion:
    part: Part
    meaning: Meaning
    flaw: Flaw | None


class Assertions:
    def __init__(self, source: Source, subject: Subject, words: Vocabulary) -> None:
        self._source, self._subject, self._words = source, subject, words
        self.constants = Constants(source, subject, words)
        self._helpers = {source.name(p) for p in source["function"] if "test" not in p.roles}
        self._message_first = any(map(words.message_first.search, source.imported))
        spellings = {chain.spelling for chain in source.chains.values()}
        known = {spelling: words.meaning_of(spelling) for spelling in spellings}
        self.meanings = {
            part: self._meaning_of(chain, known[chain.spelling])
            for part, chain in source.chains.items()
        }
        """What each chain of calls does, by its last call."""
        self.all = sorted(self._find(), key=lambda assertion: assertion.part.index)

    def _meaning_of(self, chain: Chain, meaning: Meaning | None) -> Meaning | None:
        source, first = self._source, chain.calls[0]
        name, receiver = source.name(first), first.field("receiver")
        is_own = not receiver or source.code(receiver) in self._selves
        if name in self._helpers and is_own:
            return None
        if meaning is Meaning.OPENER:
            if len(chain.arguments) < 2:
                return None
            return self._words.meaning_of(chain.spelling.removesuffix(";"))
        if meaning:
            is_subject = name in self._subject.functions and not self._is_library(chain, meaning)
            return None if is_subject else meaning
        # A function from elsewhere that is given the test's handle can fail the test.
        is_local = "name" in first.fields and not receiver and source.bindings_of(first["name"])
        if any(map(self._is_handle, chain.arguments)) and name and not is_local:
            return None if name in self._helpers else Meaning.OTHER
        return None

    @cached_property
    def _selves(self) -> set[str]:
        """The names by which methods refer to their own object."""
        source = self._source
        lists = (method.field("parameters") for method in source["method"])
        firsts = (source.inside(listed, "name")[:1] for listed in lists if listed)
        return {source.text(name) for first in firsts for name in first} - source.handles

    def _is_library(self, chain: Chain, meaning: Meaning) -> bool:
        """For a call that has the name of one of the subject's functions."""
        return (
            chain.spelling.startswith("$")
            or any(map(self._is_handle, chain.arguments))
            or len(chain.calls) > 1
            or (meaning is not Meaning.OTHER and "receiver" in chain.calls[0].fields)
        )

    def _is_handle(self, argument: Part) -> bool:
        code = self._source.code(argument) if self._source.handles else ""
        return code in self._source.handles or bool(self._words.handle_getter.search(code))

    def _find(self) -> Iterator[Assertion]:
        source = self._source
        for part in source["expectation"]:
            yield Assertion(part, Meaning.OTHER, None)
        for part in source["assert"]:
            yield self._judge(part, Meaning.TRUTH, [part["condition"]])
        for part in source["throw"]:
            guard = part.enclosing(*_GUARDS)
            if self._words.assertion_error.search(source.code(part)) or (
                guard and "branch" in guard.roles and not self._is_in_stub(part)
            ):
                yield self._judge(part, Meaning.FAILURE, [])
        for part, meaning in self.meanings.items():
            if meaning and meaning not in _NO_ASSERTIONS:
                yield self._judge(part, meaning, self._operands(source.chains[part], meaning))

    def _is_in_stub(self, part: Part) -> bool:
        function = part.enclosing("function")
        return not function or function is not part.owner

    def _operands(self, chain: Chain, meaning: Meaning) -> list[Part]:
        operands = [part for part in chain.arguments if not self._is_handle(part)]
        wanted = 2 if meaning in (Meaning.EQUALITY, Meaning.IDENTITY) else 1
        if self._message_first and len(operands) > wanted and meaning is not Meaning.VALUE:
            is_delta = wanted == 2 and not self._source.has(operands[0], "string")
            return operands if is_delta or len(chain.calls) > 1 else operands[1:]
        return operands

    def _judge(self, part: Part, meaning: Meaning, operands: list[Part]) -> Assertion:
        if part.owner and part.owner.node.has_error:
            return Assertion(part, meaning, None)
        if flaw := self._unreachable(part):
            return Assertion(part, meaning, flaw)
        if message := self._why_it_holds(part, meaning, operands):
            return Assertion(part, meaning, Flaw(part, message))
        is_fixed = (
            meaning not in (Meaning.OTHER, Meaning.NO_THROW, Meaning.FAILURE)
            and bool(operands)
            and all(map(self.constants.is_constant, self._deciding(meaning, operands)))
        )
        if is_fixed and not self._is_stand_in_for_failure(part, meaning, operands):
            return Assertion(part, meaning, Flaw(part, _ONLY_CONSTANTS))
        if is_fixed or meaning is Meaning.FAILURE:
            return Assertion(part, Meaning.FAILURE, self._fixed_failure(part))
        return Assertion(part, meaning, None)

    @staticmethod
    def _deciding(meaning: Meaning, operands: list[Part]) -> list[Part]:
        """The operands less any message, where that can be told."""
        return operands[:1] if meaning in (Meaning.TRUTH, Meaning.FALSITY) else operands

    def _is_stand_in_for_failure(self, part: Part, meaning: Meaning, operands: list[Part]) -> bool:
        """As `assert False` is, on a path that the test should not take."""
        if meaning in (Meaning.TRUTH, Meaning.FALSITY):
            return self.constants.truth(operands[0]) is not None
        return meaning is Meaning.EQUALITY and bool(part.enclosing("branch", "handler"))

    def _why_it_holds(self, part: Part, meaning: Meaning, operands: list[Part]) -> str | None:
        constants = self.constants
        if not operands:
            return None
        if meaning in (Meaning.TRUTH, Meaning.FALSITY):
            if constants.truth(operands[0]) is (meaning is Meaning.TRUTH):
                return _ALWAYS_HOLDS
        elif meaning is Meaning.VALUE:
            if constants.truth(part):
                return _ALWAYS_HOLDS
        elif meaning is Meaning.IDENTITY:
            if len(operands) > 1 and constants.are_identical(*operands[:2]):
                return _WITH_ITSELF
        elif meaning is Meaning.PRESENCE:
            if constants.kinds.is_never_null(operands[0]):
                return "this value cannot be null"
        elif meaning is Meaning.EQUALITY and len(operands) > 1:
            left, right = map(self._unwrapped, operands[:2])
            if constants.is_constant(left) and constants.are_same(left, right):
                return _ONLY_CONSTANTS
            if constants.are_same(left, right):
                return _WITH_ITSELF
        return None

    def _unwrapped(self, operand: Part) -> Part:
        source = self._source
        while "call" in operand.roles and self._words.matcher.search(source.name(operand)):
            arguments = source.arguments(operand)
            if len(arguments) != 1 or source.name(operand) in self._subject.functions:
                break
            (operand,) = arguments
        return operand

    def _unreachable(self, part: Part) -> Flaw | None:
        for above in part.ancestors():
            if "branch" in above.roles and not (condition := above["condition"]).holds(part):
                truth = self.constants.truth(condition)
                if part.index > condition.index and truth is (not above["then"].holds(part)):
                    return Flaw(condition, "this condition never lets the test fail")
            elif "loop" in above.roles and above["body"].holds(part):
                if self.constants.is_empty(above["table"]):
                    return Flaw(above["table"], "this table is empty, so the loop checks nothing")
            elif above in self._dead_from and self._dead_from[above] <= part.index:
                return Flaw(part, "this assertion is never reached")
        return None

    @cached_property
    def _dead_from(self) -> dict[Part, int]:
        """For a function that is never called or returns early, where its dead code begins."""
        source = self._source
        dead = {
            part: part.index
            for part in source["closure"]
            if part.owner is not part
            and "method" not in part.roles
            and source.name(part) not in source.mentions
        }
        for jump in source["jump"]:
            function = jump.parent and jump.parent.parent
            if function and "function" in function.roles and function["body"] is jump.parent:
                dead.setdefault(function, jump.stop)
        return dead

    def _fixed_failure(self, part: Part) -> Flaw | None:
        guard = part.enclosing(*_GUARDS)
        if guard and "branch" in guard.roles:
            condition = guard["condition"]
            if self.constants.truth(condition) is None and self.constants.is_constant(condition):
                return Flaw(condition, "this condition checks only constants")
        elif guard and "test" in guard.roles:
            ways_out = (self._source[role] for role in ("jump", "lambda", "recovery"))
            if not any(any_between(way, guard["body"].index, part.index) for way in ways_out):
                return (
                    None if self._follows_helper(guard, part) else Flaw(part, "this always fails")
                )
        return None

    def _follows_helper(self, test: Part, part: Part) -> bool:
        """A deferred helper or an expected exception can end the test before the failure."""
        ways_out = self._helper_calls
        return any_between(ways_out, test.index, part.index) or self._source.has(
            test, "expectation"
        )

    @cached_property
    def _helper_calls(self) -> list[Part]:
        return [
            call
            for call in self._source["call"]
            if self._source.name(call) in self._helpers or self.meanings.get(call) is Meaning.OTHER
        ]
