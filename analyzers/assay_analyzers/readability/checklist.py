"""The ten rules. docs/readability.md defines each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from assay_analyzers.parsed import Parsed
from assay_analyzers.readability.comments import comments_of
from assay_analyzers.readability.dictated import dictated
from assay_analyzers.readability.lengths import long_functions, long_lines
from assay_analyzers.readability.names import (
    STYLE_NAMES,
    VARIABLE_ROLES,
    Name,
    function_names,
    variable_names,
)
from assay_analyzers.readability.outline import Breach, Outline, Scope, outline_of, quoted, refusal
from assay_languages.review import Review
from assay_proto.v1.result_pb2 import Finding, Readability, ReadabilityRules
from assay_proto.v1.task_pb2 import Task, Thresholds

_DEFAULTS = Thresholds(line_length=120, function_length=20, argument_count=3, loop_nesting=1)
_MOST_FROM_A_TOOL = 20
_STEPS_PER_COMMENT = 5
_STEPS_PER_DOC_COMMENT = 10
_SELF_EVIDENT_STEPS = 3
_SHORT_FUNCTION_LINES = 5
_ONE_LETTER = re.compile(r"[a-z]\d*")
_PLACEHOLDER = re.compile(
    r"(foo|bar|baz|qux|asdf|blah|stuff|thing|(my_?|do_?)(var|func|function|thing|stuff|it))\d*"
    r"|(var|func|temp|tmp|data)_?\d+|([a-z])\5\5+"
)


def readability_of(
    parsed: Parsed, thresholds: Thresholds, review: Review, task: Task | None = None
) -> Readability:
    """The names that `task` dictates are not judged."""
    rules = [field.name for field in ReadabilityRules.DESCRIPTOR.fields]
    outline, task = outline_of(parsed), task or Task()
    if outline is None or outline.is_stub(task):
        found = {rule: [refusal(rule, outline)] for rule in rules}
    else:
        found = _breaches(outline, thresholds, review, task)
    met = {rule: not found[rule] for rule in rules}
    return Readability(
        rules=ReadabilityRules(**met),
        grade=100 * sum(met.values()) // len(rules),
        breaches=[finding for rule in rules for finding in found[rule]],
    )


def _breaches(
    outline: Outline, thresholds: Thresholds, review: Review, task: Task
) -> dict[str, list[Finding]]:
    most = Thresholds()
    most.CopyFrom(_DEFAULTS)
    most.MergeFrom(thresholds)
    names = function_names(outline) + variable_names(outline)
    given = dictated(outline, task, {name.text for name in names})
    names = [name for name in names if name.text not in given]
    own = {
        "line_length": long_lines(outline, most.line_length),
        "function_length": long_functions(outline, most.function_length, with_comments=True),
        "argument_count": _many_arguments(outline, most.argument_count),
        "loop_nesting": _deep_loops(outline, most.loop_nesting),
        "one_statement_per_line": _crowded_lines(outline),
        "consistent_naming": _inconsistent_names(names),
        "comments": _unexplained_functions(outline),
        "meaningful_names": _meaningless_names(outline, names),
    }
    found = {rule: outline.findings(rule, breaches) for rule, breaches in own.items()}
    found["formatting"] = _restated("formatting", review.layout)
    found["style_guide"] = _restated("style_guide", review.style)
    return found


def _restated(rule: str, findings: list[Finding]) -> list[Finding]:
    return [
        Finding(rule=rule, line=f.line, column=f.column, message=f"{f.message} ({f.rule})")
        for f in findings[:_MOST_FROM_A_TOOL]
    ]


def _many_arguments(outline: Outline, limit: int) -> Iterator[Breach]:
    counts = Counter(map(outline.scope_at, outline.captured("argument")))
    for function in outline.functions:
        if (count := counts[function]) > limit:
            yield function.place, f"{function.title} has {count} arguments; the limit is {limit}"


def _deep_loops(outline: Outline, limit: int) -> Iterator[Breach]:
    ends: list[int] = []
    for place, body in sorted(outline.loop_bodies.items()):
        while ends and ends[-1] <= place:
            ends.pop()
        ends.append(body.end_byte)
        if len(ends) > limit:
            yield place, f"this loop is at depth {len(ends)}; the limit is {limit}"


def _crowded_lines(outline: Outline) -> Iterator[Breach]:
    # A function that is written on one line may have one statement of its own.
    counts: Counter[tuple[int, Scope]] = Counter()
    for place in outline.statements:
        key = outline.line_of(place), outline.scope_at(place)
        counts[key] += 1
        if counts[key] == 2:
            yield place, "this is the second statement on its line"


def _inconsistent_names(names: list[Name]) -> Iterator[Breach]:
    kinds = defaultdict(list)
    for name in names:
        if len(name.words) > 1:
            kinds["variable" if name.role in VARIABLE_ROLES else name.role].append(name)
    for kind, group in kinds.items():
        strays = {style: [n for n in group if not n.is_in(style)] for style in STYLE_NAMES}
        usual = min(strays, key=lambda style: len(strays[style]))
        for name in strays[usual]:
            reason = f"is not in {STYLE_NAMES[usual]}, which fits most {kind} names here"
            yield name.place, f"{quoted(name.text)} {reason}"


def _unexplained_functions(outline: Outline) -> Iterator[Breach]:
    comments = comments_of(outline)
    if not any(comment.has_words for comment in comments.all):
        yield 0, "the file has no comment"
        return

    def owner(place: int) -> Scope | None:
        return next(iter(outline.scope_at(place).functions), None)

    steps = Counter(map(owner, outline.steps))
    # The lines of one comment are all about the same line of code.
    remarks = {comments.line_meant(each): each.start for each in comments.remarks}
    explained = Counter(map(owner, remarks.values()))
    for function in outline.functions:
        covered = _STEPS_PER_COMMENT * explained[function]
        if comments.is_documented(function):
            covered += _STEPS_PER_DOC_COMMENT
        elif outline.line_of(function.start) in remarks:
            covered += _STEPS_PER_COMMENT
        if steps[function] > max(covered, _SELF_EVIDENT_STEPS):
            reason = f"has {steps[function]} statements, and comments enough for {covered}"
            yield function.place, f"{function.title} {reason}"


def _meaningless_names(outline: Outline, names: list[Name]) -> Iterator[Breach]:
    def may_be_a_letter(name: Name) -> bool:
        if name.role not in VARIABLE_ROLES:
            return False
        if name.role == "brief" or name.words[0].lower() in outline.conventions.letters:
            return True
        is_local = name.role != "field" and name.scope.kind in ("function", "lambda")
        length = comments_of(outline).length
        return is_local and length(name.scope, with_comments=False) <= _SHORT_FUNCTION_LINES

    for name in sorted(names, key=lambda name: name.place):
        words = name.words.lower()
        if _PLACEHOLDER.fullmatch(words):
            yield name.place, f"{quoted(name.text)} is a placeholder"
        elif _ONE_LETTER.fullmatch(words) and not may_be_a_letter(name):
            yield name.place, f"{quoted(name.text)} is too short to tell its purpose"
