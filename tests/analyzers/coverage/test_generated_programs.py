"""One random function, written in each language and laid out in many ways."""

from dataclasses import dataclass
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assay_analyzers.coverage.instrument import instrument
from assay_analyzers.coverage.measure import coverage_of
from assay_languages.registry import LANGUAGES
from support.seeded import seeded

WORDS = {
    "python": {
        "file": ("def f(x):", ""),
        "say": 'say("é")',
        "return": "return x",
        "raise": "raise ValueError(x)",
        "if": "if x > {}",
        "loop": "for x in range(2)",
        "switch": "match x",
        "case": "case {}",
        "default": "case _",
    },
    "java": {
        "file": ("class A { int f(int x) {", "} }"),
        "say": 'say("é");',
        "return": "return x;",
        "raise": "throw new Error();",
        "if": "if (x > {})",
        "loop": "for (x = 0; x < 2; x++)",
        "switch": "switch (x)",
        "case": "case {}",
        "default": "default",
    },
    "go": {
        "file": ("package a; func f(x int) int {", "}"),
        "say": 'say("é");',
        "return": "return x;",
        "raise": "panic(x);",
        "if": "if x > {}",
        "loop": "for x = range 2",
        "switch": "switch x",
        "case": "case {}",
        "default": "default",
    },
}


@dataclass(eq=False)
class Statement:
    kind: str
    bodies: list = ()
    has_default: bool = False
    """Its last body is the else of an if, or the default of a switch."""
    bound: int = 0

    @property
    def arms(self):
        return len(self.bodies) + (not self.has_default) if self.kind in ("if", "switch") else 0


@dataclass
class Layout:
    indent: str
    newline: str
    mark: str
    comments: bool
    compact: bool


def compound(statements):
    body = st.lists(statements, min_size=1, max_size=3)
    one, two = (st.lists(body, min_size=size, max_size=size) for size in (1, 2))
    bound = st.integers(0, 2)
    return st.one_of(
        st.builds(Statement, st.just("if"), one, bound=bound),
        st.builds(Statement, st.just("if"), two, st.just(True), bound),
        st.builds(Statement, st.just("loop"), one),
        st.builds(Statement, st.just("switch"), one | two, st.booleans()),
    )


simple = st.builds(Statement, st.sampled_from(["say", "say", "return", "raise"]))
functions = st.lists(st.recursive(simple, compound, max_leaves=8), min_size=1, max_size=3)
layouts = st.builds(
    Layout,
    st.sampled_from(["    ", " ", "\t"]),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
    st.sampled_from(["", "\ufeff"]),
    st.booleans(),
    st.booleans(),
)


def source_of(function, language, layout):
    words, is_python = WORDS[language], language == "python"

    def indented(lines):
        return [layout.indent + line for line in lines]

    def under(head, lines, *, is_flat=False, opening=" {", closing=("}",)):
        if is_python:
            fits = layout.compact and is_flat
            return [f"{head}: {'; '.join(lines)}"] if fits else [f"{head}:", *indented(lines)]
        whole = [head + opening, *indented(lines), *closing]
        return [" ".join(whole)] if layout.compact else whole

    def block(head, body, **marks):
        return under(head, lines_of(body), is_flat=not any(s.bodies for s in body), **marks)

    def one(statement):
        head = words[statement.kind].format(statement.bound)
        if statement.kind == "switch":
            heads = [words["case"].format(number) for number in range(len(statement.bodies))]
            heads[-1] = words["default"] if statement.has_default else heads[-1]
            marks = {"opening": ":", "closing": ("break;",) if language == "java" else ()}
            cases = (block(*case, **marks) for case in zip(heads, statement.bodies, strict=True))
            return under(head, [*chain(*cases)], closing=(end,))
        if statement.has_default:
            then, otherwise = statement.bodies
            first, second = block(head, then), block("else", otherwise, closing=(end,))
            if is_python:
                return first + second
            return [*first[:-1], f"{first[-1]} {second[0]}", *second[1:]]
        return block(head, statement.bodies[0], closing=(end,)) if statement.bodies else [head]

    def lines_of(body):
        return [*chain(*map(one, body))]

    end = "};" if language == "go" else "}"
    opening, closing = words["file"]
    remark = f" {'#' if is_python else '//'} else {{ é" if layout.comments else ""
    lines = [opening, *indented(lines_of(function)), closing]
    return (layout.mark + "".join(line + remark + layout.newline for line in lines)).encode()


def everything_in(body):
    for statement in body:
        yield statement
        yield from everything_in(chain(*statement.bodies))


def reached_by(function, argument):
    """The statements and arms, going by the program's meaning and not by any probe."""
    statements, arms, x = set(), set(), argument

    def ends(body):
        nonlocal x
        for statement in body:
            statements.add(statement)
            if statement.kind == "loop":
                for x in range(2):  # noqa: B007
                    if ends(statement.bodies[0]):
                        return True
            elif statement.arms:
                arm = x <= statement.bound if statement.kind == "if" else min(x, statement.arms - 1)
                arms.add((statement, arm))
                if arm < len(statement.bodies) and ends(statement.bodies[arm]):
                    return True
            elif statement.kind != "say":
                return True
        return False

    ends(function)
    return len(statements), len(arms)


def run(source, argument):
    said, hits = [], {}
    names = {"say": said.append, "__assay_hits__": hits, "__assay_hit__": hits.setdefault}
    exec(source, names)
    try:
        said.append(names["f"](argument))
    except ValueError as error:
        said.append(repr(error))
    return said, set(hits)


@pytest.mark.parametrize("name", LANGUAGES)
@seeded(40)
@given(functions, layouts)
def test_units_do_not_depend_on_language_or_layout_and_lines_are_kept(name, function, layout):
    source = source_of(function, name, layout)

    probed = instrument(LANGUAGES[name], source)

    statements = [*everything_in(function)]
    assert (len(probed.functions), len(probed.statements)) == (1, len(statements))
    assert len(probed.branches) == sum(statement.arms for statement in statements)
    assert not LANGUAGES[name].GRAMMAR.parse(probed.source.text).root_node.has_error
    lines, probed_lines = source.split(b"\n"), probed.source.text.split(b"\n")
    origins = probed.source.line_origins or range(1, len(lines) + 1)
    by_origin = [*zip(origins, probed_lines, strict=True)]
    for number, line in enumerate(lines, 1):
        kept = iter(b"".join(text for origin, text in by_origin if origin == number))
        assert all(byte in kept for byte in line)


@seeded(60)
@given(functions, layouts)
def test_python_behaves_the_same_and_its_probes_tell_what_ran(function, layout):
    source = source_of(function, "python", layout)
    probed = instrument(LANGUAGES["python"], source)

    for argument in range(4):
        said, hits = run(probed.source.text, argument)
        coverage = coverage_of(probed, hits)

        assert said == run(source, argument)[0]
        reached = coverage.statements.covered, coverage.branches.covered
        assert reached == reached_by(function, argument)
