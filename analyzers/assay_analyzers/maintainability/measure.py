"""The maintainability of a file and of each function in it."""

import math

from assay_analyzers.maintainability.lines import LineCounts
from assay_analyzers.maintainability.marks import marks_in
from assay_analyzers.maintainability.recursion import recursive_among
from assay_analyzers.maintainability.scopes import Scope, scopes_in
from assay_analyzers.parsed import Parsed
from assay_languages.counting import Lines
from assay_proto.v1.result_pb2 import FunctionMetrics, Maintainability


def maintainability_of(parsed: Parsed) -> Maintainability | None:
    """Without smells and security findings. None for a tree that is too large or deep to read."""
    marks = marks_in(parsed)
    if marks is None:
        return None
    scopes = scopes_in(parsed.root, marks, parsed.language.COUNTING)
    functions = [scope for scope in scopes if scope.kind == "function"]
    for function in recursive_among(functions):
        function.cognitive += 1
    for scope in reversed(scopes):
        if scope.parent:
            scope.parent.cognitive += scope.cognitive
            scope.parent.structures += scope.structures
            scope.parent.halstead.absorb(scope.halstead)
    counts = LineCounts(parsed, marks)
    volume = scopes[0].halstead.volume
    paths = 1 + sum(map(_share_of_index, scopes))
    index, without_comments = _indices(volume, paths, counts.between(0, counts.rows - 1))
    return Maintainability(
        index=index,
        index_without_comments=without_comments,
        cyclomatic=1 + sum(scope.decisions for scope in scopes),
        cognitive=scopes[0].cognitive,
        halstead_volume=volume,
        function_count=len(functions),
        functions=[_metrics(function, counts) for function in functions],
    )


def _metrics(function: Scope, counts: LineCounts) -> FunctionMetrics:
    first, last = function.node.start_point[0], function.node.end_point[0]
    volume, cyclomatic = function.halstead.volume, 1 + function.decisions
    index, without_comments = _indices(volume, cyclomatic, counts.between(first, last))
    return FunctionMetrics(
        name=function.function_name,
        line=first + 1,
        end_line=last + 1,
        index=index,
        index_without_comments=without_comments,
        cyclomatic=cyclomatic,
        # As if it stood alone, and not in the function around it.
        cognitive=function.cognitive - function.nesting * function.structures,
        halstead_volume=volume,
    )


def _share_of_index(scope: Scope) -> int:
    """What radon adds to a file's complexity: it misses nested functions and inner classes."""
    match [each.kind for each in scope.outwards()]:
        case ["function", "class", "file"]:
            return 1 + scope.decisions
        case ["file"] | [_, "file"]:
            return scope.decisions
    return 0


def _indices(volume: float, cyclomatic: int, lines: Lines) -> tuple[float, float]:
    """With the comment term and without it. The order of operations is radon's."""
    if volume <= 0 or lines.logical <= 0:
        return 100, 100
    plain = 171 - 5.2 * math.log(volume) - 0.23 * cyclomatic - 16.2 * math.log(lines.logical)
    percent = lines.comment / lines.source * 100 if lines.source else 0
    reward = 50 * math.sin(math.sqrt(2.46 * math.radians(percent)))
    return _scaled(plain + reward), _scaled(plain)


def _scaled(index: float) -> float:
    return min(max(0, index * 100 / 171), 100)
