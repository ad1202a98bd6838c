"""Runs the rules on the answers to one task, and joins their findings with the real linters'."""

from collections.abc import Iterable, Iterator
from itertools import islice

from tree_sitter import Tree

from assay_analyzers.credit import Tests
from assay_analyzers.lint.answer import Answer
from assay_analyzers.lint.rule import Rule
from assay_analyzers.lint.rules import RULES
from assay_analyzers.lint.source import Source
from assay_analyzers.lint.subject import Subject
from assay_analyzers.lint.vocabulary import Vocabulary
from assay_languages.language import Language
from assay_proto.v1.result_pb2 import Finding, Lint, Result
from assay_proto.v1.task_pb2 import Task

MOST_PER_RULE = 50
_MESSAGE_CHARACTERS = 200


def rules_for(language: Language) -> list[Rule]:
    query = language.GRAMMAR.query("lint")
    captures = {None, *map(query.capture_name, range(query.capture_count))}
    return [rule for rule in RULES if rule.needs in captures]


class Linter:
    def __init__(self, language: Language, task: Task, tree: Tree | None = None) -> None:
        """Here and in `lint`, a caller that has parsed the file already gives its `tree`."""
        self._grammar = language.GRAMMAR
        self._words = Vocabulary.beside(language.GRAMMAR.queries)
        self.subject = Subject(language, task, tree)
        self._rules = rules_for(language)

    def lint(
        self, code: str, run: Result, from_tools: Iterable[Finding] = (), tree: Tree | None = None
    ) -> Result:
        """A result with `lint` and `findings`. `run` is empty if the answer was not run."""
        source = Source.of_untrusted(self._grammar, code.encode(), tree)
        result = self._apply(source, run) if source else self._give_up(run)
        taken = {(finding.rule, finding.line) for finding in result.findings}
        result.findings.extend(each for each in from_tools if (each.rule, each.line) not in taken)
        result.findings.sort(key=lambda finding: (finding.line, finding.column, finding.rule))
        return result

    def checking(self, tests: Tests, lint: Lint) -> Tests:
        """Those of the tests that are not hollow."""
        hollow, words = set(lint.hollow_tests), self._words
        # The methods of a suite are reported as subtests of the function that runs it.
        return {
            name: probes
            for name, probes in tests.items()
            if hollow.isdisjoint(map(words.function_of, words.subtest.split(name)))
        }

    def _apply(self, source: Source, run: Result) -> Result:
        answer = Answer(source, self.subject, self._words, run)
        findings = [
            finding
            for rule in self._rules
            for finding in islice(_findings(rule, answer), MOST_PER_RULE)
        ]
        notes = map(source.text, (*source["comment"], *source["annotation"]))
        lint = Lint(
            rules=[rule.id for rule in self._rules],
            hollow_tests=answer.hollow_tests,
            suppressions=sum(bool(self._words.suppression.search(note)) for note in notes),
        )
        return Result(lint=lint, findings=findings)

    def _give_up(self, run: Result) -> Result:
        """Text that cannot be read passes no rule, and none of its tests is known to check."""
        names = dict.fromkeys(self._words.function_of(test.name) for test in run.tests.results)
        finding = Finding(rule="assay/gave-up", line=1, column=1, message="too costly to read")
        return Result(lint=Lint(hollow_tests=names), findings=[finding])


def _findings(rule: Rule, answer: Answer) -> Iterator[Finding]:
    seen = set()
    for part, objection in rule.check(answer):
        line, message = part.line if part else 1, objection[:_MESSAGE_CHARACTERS]
        if (line, message) not in seen:
            seen.add((line, message))
            column = answer.source.column(part) if part else 1
            yield Finding(rule=rule.id, line=line, column=column, message=message)
