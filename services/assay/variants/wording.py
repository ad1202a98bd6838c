"""A requirement in words that agree with what is checked.

No word is in backticks or written as a call, since a prompt dictates the names written so.
"""

import textwrap
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from assay_proto.v1 import task_pb2 as pb

_STYLES = {pb.NAMING_STYLE_SNAKE: "snake_case", pb.NAMING_STYLE_CAMEL: "camelCase"}
# A completion is judged together with its prompt, so this is within the tightest limit.
_COMMENT_WIDTH = 60


@dataclass(frozen=True)
class Wording:
    """What a language's `wording.toml` says."""

    comment: str
    """What opens a comment that ends with its line."""
    documentation: str
    """What documents a function."""
    functions: str
    """What is, and what is not, counted as a function."""
    for_loops: str
    while_loops: str
    tests: str
    """How a test file is to be written, after "The tests must"."""
    function: str = "function"

    @classmethod
    @cache
    def beside(cls, queries: Path) -> Self:
        return cls(**tomllib.loads((queries / "wording.toml").read_text("utf-8")))

    def sentences(self, demand: pb.Requirements, free_name: str, given: int) -> Iterator[str]:
        """`free_name` is a function that may be renamed, and `given` how many the task needs."""
        function = self.function
        if demand.function_names:
            yield f"Use {_STYLES[demand.function_names]} for every {function} name that is yours"
            yield "to choose."
            if free_name:
                yield f"That includes {free_name}: rename it if it is in another style."
        if demand.variable_names:
            yield f"Use {_STYLES[demand.variable_names]} for every variable and parameter name"
            yield "that is yours to choose. Constants may be in capitals."
        if demand.max_line_length:
            yield f"No line may be longer than {demand.max_line_length} characters,"
            yield "comments and any given lines included; a tab is 4 columns."
        if demand.max_function_lines:
            yield f"No {function} may be longer than {demand.max_function_lines} lines,"
            yield "counting its signature and blank lines but not comments or documentation."
        if demand.comments == pb.COMMENT_STYLE_FUNCTION:
            yield f"Give every {function} {self.documentation}."
        if demand.comments == pb.COMMENT_STYLE_LINE:
            yield f"Comment the code line by line: put a {self.comment} comment beside or just"
            yield "above at least three in four of the lines that begin a statement."
        if count := demand.function_count:
            yield f"The file must define exactly {_counted(count, function)}:"
            yield f"the {'one' if given == 1 else given} that the task needs and"
            helpers = count - given
            yield f"{_counted(helpers, 'helper')} that the code calls;" if helpers else "no helper;"
            yield f"{self.functions}. A main or a test that the task does not ask for is not"
            yield f"counted, nor is a {function} that nothing else calls."
        if demand.loops:
            loops = self.for_loops, self.while_loops
            wanted, other = loops if demand.loops == pb.LOOP_STYLE_FOR else reversed(loops)
            yield f"Use at least one {wanted}, and no {other}."

    def as_comment(self, text: str) -> str:
        margin = f"{self.comment} "
        return textwrap.fill(text, _COMMENT_WIDTH, initial_indent=margin, subsequent_indent=margin)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
