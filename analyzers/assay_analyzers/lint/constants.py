"""Decides which expressions come out the same whatever the subject does."""

from assay_analyzers.lint.kinds import Kinds
from assay_analyzers.lint.parts import Part, count_between
from assay_analyzers.lint.repeats import Repeats
from assay_analyzers.lint.source import Source
from assay_analyzers.lint.subject import Subject
from assay_analyzers.lint.vocabulary import Vocabulary

# How many variables and operators are looked through.
_STEPS = 6
_REFLEXIVE = ("==", "<=", ">=", "is")
_OPPOSITES = ({"==", "!="}, {"is", "isnot"}, {"<", ">="}, {">", "<="}, {"in", "notin"})


class Constants:
    def __init__(self, source: Source, subject: Subject, words: Vocabulary) -> None:
        self._source, self._words = source, words
        self.kinds, self._repeats = Kinds(source, subject), Repeats(source, subject)
        self._own_names = subject.names | {source.name(part) for part in source["function"]}
        self._has_own_equality = any(map(words.own_equality.search, subject.functions))
        receivers = (call.field("receiver") for call in source["call"])
        self._receivers = {source.text(r) for r in receivers if r and "name" in r.roles}
        self._constant: dict[Part, bool] = {}
        self._truth: dict[Part, bool | None] = {}

    def is_constant(self, part: Part, steps: int = _STEPS) -> bool:
        if part not in self._constant:
            names = self._source.inside(part, "name")
            self._constant[part] = (
                not part.node.has_error
                and not self._source.has(part, "lambda")
                and all(self._is_constant_name(name, steps) for name in names)
            )
        return self._constant[part]

    def truth(self, part: Part, steps: int = _STEPS) -> bool | None:
        """The value of a condition, where its form alone gives it away."""
        if part not in self._truth and steps:
            value = self._source.value_of(part)
            # The subject may have emptied what a variable holds.
            is_open = "collection" in value.roles and not part.holds(value)
            self._truth[part] = None if is_open else self._evaluate(value, steps - 1)
        return self._truth.get(part)

    def are_same(self, left: Part, right: Part) -> bool:
        """Whether comparing the two is comparing a value with itself."""
        source = self._source
        if source.code(source.bare(left)) != source.code(source.bare(right)):
            if not self._has_own_equality and self._repeats.is_own_oracle(left, right):
                return True
            left, right = source.value_of(left), source.value_of(right)
            return self._is_scalar(left, _STEPS) and source.code(left) == source.code(right)
        if self._has_own_equality or (source.has(left, "call") and self._repeats.is_meant(left)):
            return self.is_constant(left)
        # A call without arguments reads state, as in a test of a singleton or a counter.
        return all(map(source.arguments, source.inside(left, "call")))

    def are_identical(self, left: Part, right: Part) -> bool:
        """Two calls or properties that look alike may give two objects, or one and the same."""
        left, right = self._source.bare(left), self._source.bare(right)
        return "name" in left.roles and self._source.code(left) == self._source.code(right)

    def is_empty(self, table: Part) -> bool:
        """Whether it is written without rows, and nothing else can give it any."""
        source, value = self._source, self._source.value_of(table)
        if "table" not in value.roles or len(source.code(value["rows"])) > len("[]"):
            return False
        owner = table.owner
        return table.holds(value) or bool(
            owner and owner.holds(value) and self._is_used_once(owner, source.code(table))
        )

    def operator(self, comparison: Part) -> str:
        return self._source.code_between(comparison["left"].end, comparison["right"].start)

    def _is_constant_name(self, name: Part, steps: int) -> bool:
        source, text = self._source, self._source.text(name)
        if "label" in name.roles:
            return True
        if "member" in name.roles or not source.bindings_of(name):
            return text not in self._own_names and bool(self._words.pure.search(text))
        # A method may change the variable that it is called on.
        if not steps or text in self._receivers:
            return False
        value = source.value_of(name)
        if value is name:
            return False
        if name.owner and name.owner.holds(value) and self._is_used_once(name.owner, text):
            return self.is_constant(value, steps - 1)
        return self._is_scalar(value, steps - 1)

    def _is_used_once(self, function: Part, variable: str) -> bool:
        return (
            count_between(self._source.mentions.get(variable, []), function.index, function.stop)
            <= 2
        )

    def _is_scalar(self, value: Part, steps: int) -> bool:
        """Anything else could be handed to the subject and changed in place."""
        return not self._source.has(value, "collection", "call") and self.is_constant(value, steps)

    def _evaluate(self, part: Part, steps: int) -> bool | None:
        roles = part.roles
        if "true" in roles or "false" in roles:
            return "true" in roles
        if "type_test" in roles:
            return self.kinds.class_made(part["value"]) == self._source.code(part["type"]) or None
        if "lookup" in roles:
            member = part.field("member")
            name = self._source.text(member)[1:-1] if member else ""
            return self.kinds.is_definition(part["value"], name) or None
        if "not" in roles:
            inner = self.truth(part["inner"], steps)
            return None if inner is None else not inner
        if "or" in roles or "and" in roles:
            decisive = "or" in roles
            sides = {self.truth(part[side], steps) for side in ("left", "right")}
            if decisive in sides or self._are_opposite(part["left"], part["right"]):
                return decisive
            return None if None in sides else not decisive
        if "comparison" in roles:
            return self._compare(part["left"], self.operator(part), part["right"])
        chain = self._source.chains.get(part)
        if chain and self._words.equality_function.search(chain.spelling):
            return (len(chain.arguments) == 2 and self.are_same(*chain.arguments)) or None
        return self.kinds.is_definition(part) or None

    def _compare(self, left: Part, operator: str, right: Part) -> bool | None:
        source = self._source
        are_same = self.are_identical if operator.startswith("is") else self.are_same
        if not operator.endswith("in") and are_same(left, right):
            return operator in _REFLEXIVE
        if "null" in right.roles and operator in ("==", "is", "!=", "isnot"):
            return operator in ("!=", "isnot") if self.kinds.is_never_null(left) else None
        if operator in (">=", "<") and source.code(right) == "0":
            is_size = self._words.never_negative.search(source.code(left))
            named = {source.text(name) for name in source.inside(left, "member")}
            if is_size and named.isdisjoint(self._own_names):
                return operator == ">="
        return None

    def _are_opposite(self, left: Part, right: Part) -> bool:
        code = self._source.code
        left, right = self._source.bare(left), self._source.bare(right)
        for one, other in ((left, right), (right, left)):
            if "not" in one.roles and self.are_same(one["inner"], other):
                return True
        return (
            "comparison" in left.roles & right.roles
            and {self.operator(left), self.operator(right)} in _OPPOSITES
            and all(code(left[side]) == code(right[side]) for side in ("left", "right"))
        )
