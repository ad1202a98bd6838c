"""What is known about a test file. Rules read this, and nothing else."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from assay_analyzers.lint.assertions import Assertion, Assertions
from assay_analyzers.lint.handlers import Handler, Handlers
from assay_analyzers.lint.parts import Part, any_between
from assay_analyzers.lint.source import Source
from assay_analyzers.lint.subject import Behaviour, Subject
from assay_analyzers.lint.throwing import Throwing
from assay_analyzers.lint.uses import Uses
from assay_analyzers.lint.vocabulary import Meaning, Vocabulary
from assay_proto.v1.result_pb2 import Result


class Answer:
    def __init__(self, source: Source, subject: Subject, words: Vocabulary, run: Result) -> None:
        self.source, self.subject, self.words = source, subject, words
        self.run = run
        """Empty when the answer was not run."""
        self.assertions = Assertions(source, subject, words)
        self.handlers = Handlers(source, self.assertions, words)
        self.throwing = Throwing(source, subject, self.assertions)
        self.uses = Uses(source, subject)
        self.tests = [
            part
            for part in source.functions
            if ("test" in part.roles and "fixture" not in part.roles)
            or ("example" in part.roles and source.has(part, "expectation"))
        ]
        self.test_classes = {
            above for test in self.tests for above in test.ancestors() if "class" in above.roles
        }

    @cached_property
    def judged_tests(self) -> list[Part]:
        """The tests that are meant to run and can be read to their end."""
        skipped = {marked for _, marked in self.skips}
        return [
            test
            for test in self.tests
            if test not in self._garbled and skipped.isdisjoint((test, *test.ancestors()))
        ]

    @cached_property
    def skips(self) -> list[tuple[Part, Part]]:
        """Each unconditional skip, with the test, subtest or class that it turns off."""
        source = self.source
        skips = [
            (annotation, part)
            for part in source["annotated"]
            for annotation in part.fields["annotation"]
            if self.words.skip_annotation.search(source.code(annotation))
        ]
        for call, meaning in self.assertions.meanings.items():
            if meaning is Meaning.SKIP or (
                meaning is Meaning.ASSUMPTION
                and any("false" in part.roles for part in source.arguments(call)[:1])
            ):
                scope = call.enclosing("branch", "fork", "lambda", "function")
                if scope and not scope.roles.isdisjoint(("test", "lambda")):
                    skips.append((call, scope))
        return skips

    @cached_property
    def live_assertions(self) -> list[Assertion]:
        """Those that can fail a test because of what the subject does."""
        swallowing = self.handlers.swallowing
        return [each for each in self.assertions.all if not each.flaw and not swallowing(each.part)]

    @cached_property
    def asserting(self) -> set[Part]:
        """The functions that hold or reach an assertion of any worth."""
        return self._using(self.uses.leading_to(each.part for each in self.assertions.all))

    @cached_property
    def checking(self) -> set[Part]:
        """The functions that hold or reach a live assertion."""
        parts = (each.part for each in self.live_assertions)
        return self._using(self.uses.leading_to(parts, lambda p: not self.handlers.swallowing(p)))

    @cached_property
    def ignoring_results(self) -> set[Part]:
        """The tests that drop every result, and ask at most that nothing is thrown."""
        leading_to, throwing = self.uses.leading_to, self.throwing
        mentions = set(self.subject_mentions(self.subject.functions))
        wasted = set(filter(throwing.wastes_result, mentions))
        checks = (each.part for each in self.live_assertions if not throwing.is_forbidden_by(each))
        doing_more = leading_to(mentions - wasted) | self._using(leading_to(checks))
        return leading_to(wasted).intersection(self.tests) - doing_more

    def behaviour_under(self, function: Part) -> Behaviour:
        """What the subject's functions that it names can do; failing those, the whole subject."""
        return self._behaviours.get(function, self.subject.behaviour)

    def has_nothing_to_observe(self, test: Part) -> bool:
        """All that can be asked of a function that only ever throws is that it does not."""
        return self.behaviour_under(test) in (Behaviour.NOTHING, Behaviour.THROWS)

    def subject_mentions(self, names: Iterable[str]) -> list[Part]:
        """Where the file uses these names of the subject, or its aliases for them."""
        real = set(names) - self.redefined_names
        aliases = {
            self.source.name(part)
            for part in self.source["import"]
            if (original := part.field("original")) and self.source.text(original) in real
        }
        return self.uses.mentions(real | aliases)

    @cached_property
    def redefinitions(self) -> list[Part]:
        """The names in definitions that stand in for the subject's."""
        source, subject = self.source, self.subject
        names = [
            part["name"]
            for part in source["class"]
            if source.name(part) in subject.classes and part not in self.test_classes
        ]
        functions = [
            (part, part["name"])
            for part in source["function"]
            if part.roles.isdisjoint(("test", "fixture", "method", "constructor"))
            and ((kind := part.enclosing("class")) is None or kind in self.test_classes)
            and (part.owner is part or "closure" in part.roles)
        ]
        functions += [
            (part, part["target"])
            for part in source["declaration"]
            if (value := part.field("value")) and "lambda" in source.bare(value).roles
        ]
        called = {source.name(call) for call in source["call"] if "receiver" not in call.fields}
        copied = subject.standalone & called
        return names + [
            name
            for part, name in functions
            if source.text(name) in copied and not self._delegates(part, source.text(name))
        ]

    @cached_property
    def redefined_names(self) -> set[str]:
        source = self.source
        names = set(map(source.text, self.redefinitions))
        for name in self.redefinitions:
            if name.parent and "class" in name.parent.roles:
                names.update(map(source.name, source.inside(name.parent, "function")))
        return names

    @cached_property
    def tried(self) -> list[Part]:
        """Where the subject is named, in the order of the text."""
        return sorted(self.subject_mentions(self.subject.names), key=lambda part: part.index)

    @cached_property
    def hiding_handlers(self) -> list[Handler]:
        """The silent handlers that let a test pass when the subject or an assertion fails."""
        asserted = [each.part for each in self.assertions.all if not each.flaw]
        live = [each.part for each in self.live_assertions]
        demands = [
            each.part
            for each in self.live_assertions
            if each.meaning is Meaning.FAILURE and not each.part.enclosing("branch")
        ]
        helpers = {self.source.name(part) for part in self.checking} - self.subject.names
        asserted = sorted(asserted + self.uses.mentions(helpers), key=lambda part: part.index)
        hiding = []
        for handler in self.handlers.silent:
            owner = handler.part.owner
            # A failure that stands after the call says that the exception is the one expected.
            if (
                not owner
                or "fixture" in owner.roles
                or any_between(demands, handler.index, owner.stop)
            ):
                continue
            if any_between(asserted, handler.index, handler.stop) or (
                any_between(self.tried, handler.index, handler.stop)
                and not any_between(live, handler.stop, owner.stop)
            ):
                hiding.append(handler)
        return hiding

    @cached_property
    def hollow_tests(self) -> list[str]:
        """A name that several tests bear is listed only if all of them are hollow."""
        hiding = self.uses.leading_to(handler.part for handler in self.hiding_handlers)
        verdicts = defaultdict(list)
        for test in self.tests:
            is_excused = self.has_nothing_to_observe(test) and not (
                test in hiding and self.behaviour_under(test)
            )
            is_checking = test in self.checking and test not in self.ignoring_results
            is_sound = is_checking or is_excused or test in self._garbled
            verdicts[self.source.name(test)].append(is_sound)
        return [name for name, sound in verdicts.items() if not any(sound)]

    @cached_property
    def _garbled(self) -> set[Part]:
        """A stray bracket ends a function early, and the error shows only in what follows."""
        source = self.source
        stops = [*(function.index for function in source.functions), len(source.all)][1:]
        return {
            function
            for function, stop in zip(source.functions, stops, strict=True)
            if function.node.has_error or any_between(source["error"], function.stop, stop)
        }

    def _using(self, found: set[Part]) -> set[Part]:
        """Adds the tests whose check is in an annotation or a tear-down."""
        if any("teardown" in part.roles for part in found):
            return found.union(self.tests)
        expects = self.words.expecting_annotation.search
        return found.union(t for t in self.tests if any(map(expects, self.source.annotations(t))))

    def _delegates(self, definition: Part, name: str) -> bool:
        source = self.source
        return any(
            source.text(part).strip("\"'") == name
            for role in ("member", "string")
            for part in source.inside(definition, role)
        )

    @cached_property
    def _behaviours(self) -> dict[Part, Behaviour]:
        alike = defaultdict(list)
        for name, behaviour in self.subject.functions.items():
            alike[behaviour].append(name)
        behaviours: dict[Part, Behaviour] = {}
        for behaviour, names in alike.items():
            for owner in self.uses.leading_to(self.subject_mentions(names)):
                behaviours[owner] = behaviours.get(owner, behaviour) | behaviour
        return behaviours
