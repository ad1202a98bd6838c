"""A task's references, parsed once, and an answer's distance from the nearest."""

from collections.abc import Iterable
from contextlib import suppress

from assay_analyzers.diff.comparison import Comparison
from assay_analyzers.diff.parsing import TooComplexError
from assay_analyzers.diff.reading import read
from assay_analyzers.diff.review import review
from assay_analyzers.diff.tree import Tree
from assay_languages.syntax import Grammar
from assay_proto.v1.result_pb2 import EDIT_KIND_CHANGED, Diff, Edit


class References:
    def __init__(self, grammar: Grammar, references: Iterable[str]) -> None:
        self._grammar = grammar
        self._trees: dict[int, Tree] = {}
        for number, reference in enumerate(references):
            with suppress(TooComplexError):
                self._trees[number] = read(grammar, reference)

    def diff(self, code: str) -> Diff | None:
        """None when there is no reference within the limits. Among equals, the first counts."""
        if not self._trees:
            return None
        try:
            answer = read(self._grammar, code)
        except TooComplexError as error:
            message = f"not compared: the answer has {error}"
            return Diff(edits=[Edit(kind=EDIT_KIND_CHANGED, line=1, column=1, message=message)])
        for number, tree in self._trees.items():
            if answer.equals(tree):
                return Diff(similarity=1, perfect=True, reference=number)
        comparisons = ((number, Comparison(answer, tree)) for number, tree in self._trees.items())
        number, nearest = max(comparisons, key=lambda found: found[1].similarity)
        return Diff(similarity=nearest.similarity, reference=number, edits=review(nearest))
