"""Which lines hold code, and what each comment is about."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from assay_analyzers.readability.outline import Outline, Scope

# A letter, other than a string's prefix.
_HAS_WORDS = re.compile(r"[a-zA-Z]*+[\W\d_]*+\w")
_BLANKING = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


@dataclass(frozen=True)
class Comment:
    start: int
    end: int
    text: str
    has_words: bool
    """It says something, and to a person."""


class Comments:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self.all: list[Comment] = []
        code, directive = bytearray(outline.source), re.compile(outline.conventions.directive)
        for start, node in sorted(outline.captured("comment").items()):
            text = outline.text(node)
            has_words = bool(_HAS_WORDS.match(text)) and not directive.match(text)
            self.all.append(Comment(start, node.end_byte, text, has_words))
            code[start : node.end_byte] = code[start : node.end_byte].translate(_BLANKING)
        self._starts = [comment.start for comment in self.all]
        lines = enumerate(code.split(b"\n"), 1)
        self._code_lines = [number for number, line in lines if line.strip()]
        self._has_code = set(self._code_lines)

    def _last_line(self, function: Scope) -> int:
        """The last that has code. A parser may give a function the comments that follow it."""
        end = self._outline.line_of(function.end - 1)
        return self._code_lines[bisect_right(self._code_lines, end) - 1]

    def length(self, function: Scope, *, with_comments: bool) -> int:
        """Its lines from its name on, the blank ones too. Its docstring's never count."""
        first, last = self._outline.line_of(function.place), self._last_line(function)
        unseen = self._docstring_lines if with_comments else self._comment_lines
        return last - first + 1 - (bisect_right(unseen, last) - bisect_left(unseen, first))

    def is_documented(self, function: Scope) -> bool:
        return function in self._with_docstring or any(self._doc_comments(function))

    def _doc_comments(self, function: Scope) -> Iterator[Comment]:
        conventions, place = self._outline.conventions, function.start
        gap = re.compile(conventions.doc_gap.encode())
        for index in reversed(range(bisect_left(self._starts, place))):
            comment = self.all[index]
            if not gap.fullmatch(self._outline.source, comment.end, place):
                break
            is_doc = comment.has_words and re.match(conventions.doc_opening, comment.text)
            if is_doc and self.line_meant(comment) >= self._outline.line_of(function.start):
                yield comment
            place = comment.start

    def line_meant(self, comment: Comment) -> int:
        """The line of code that it shares, or else the next one. 0 if there is none."""
        index = bisect_left(self._code_lines, self._outline.line_of(comment.start))
        return self._code_lines[index] if index < len(self._code_lines) else 0

    @cached_property
    def remarks(self) -> list[Comment]:
        """The comments with words, other than docstrings."""
        docstrings = self._outline.captured("docstring")
        return [each for each in self.all if each.has_words and each.start not in docstrings]

    def uncommented_lines(self) -> tuple[list[int], int]:
        """The first step of each line that has no comment, and how many lines have steps."""
        outline = self._outline
        steps = {outline.line_of(place): place for place in reversed(outline.steps)}
        total = len(steps)
        # The head of a clause is no step, so its comment is about the step that follows.
        after_clause = {
            line: outline.line_of(outline.steps[index])
            for place in outline.captured("clause")
            if (line := outline.line_of(place)) not in steps
            and (index := bisect_left(outline.steps, place)) < len(outline.steps)
        }
        documentation = {each for f in outline.functions for each in self._doc_comments(f)}
        for comment in self.remarks:
            if comment in documentation or comment.start in outline.captured("string"):
                continue
            line = self.line_meant(comment)
            steps.pop(after_clause.get(line, line), None)
            # A comment may also end, or lie inside, a statement of several lines.
            if index := bisect_right(outline.statements, comment.start):
                place = outline.statements[index - 1]
                last_line = outline.line_of(outline.captured("statement")[place].end_byte - 1)
                is_simple = index == len(outline.statements) or last_line < outline.line_of(
                    outline.statements[index]
                )
                if is_simple and outline.line_of(comment.start) <= last_line:
                    steps.pop(outline.line_of(place), None)
        return sorted(steps.values()), total

    @cached_property
    def _docstrings(self) -> list[Comment]:
        return [each for each in self.all if each.start in self._outline.captured("docstring")]

    @cached_property
    def _with_docstring(self) -> set[Scope]:
        return {self._outline.scope_at(each.start) for each in self._docstrings if each.has_words}

    @cached_property
    def _docstring_lines(self) -> list[int]:
        return self._lines_of(self._docstrings)

    @cached_property
    def _comment_lines(self) -> list[int]:
        return self._lines_of(self.all)

    def _lines_of(self, comments: list[Comment]) -> list[int]:
        """Those that have no code."""
        line_of = self._outline.line_of
        spans = (range(line_of(each.start), line_of(each.end - 1) + 1) for each in comments)
        return sorted({line for span in spans for line in span} - self._has_code)


@lru_cache(maxsize=1)
def comments_of(outline: Outline) -> Comments:
    return Comments(outline)
