"""Programs are lists of tests, tests lists of statements, and statements lists of tokens."""

from itertools import count, pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

HEADS = {
    "python": "def test_{}(a):",
    "java": "@Test void t{}(int a) {{",
    "go": "func Test{}(a int) {{",
}
FILES = {"python": "{}", "java": "class A {{\n{}}}", "go": "package p\n{}"}
GAPS = {
    "python": [" ", "\t ", " \\\n"],
    "java": [" ", "\n", "/* c */", " // c\n"],
    "go": [" ", "\t ", "/* c */"],
}

quick = settings(max_examples=100, deadline=None, derandomize=True, database=None)
languages = st.sampled_from(sorted(HEADS))
expressions = st.recursive(
    st.sampled_from([["a"], ["1"], ["2"], ['"s"']]),
    lambda inner: st.one_of(
        st.builds(lambda a, op, b: ["(", *a, op, *b, ")"], inner, st.sampled_from("+-<"), inner),
        st.builds(lambda a, b: ["g", "(", *a, ",", *b, ")"], inner, inner),
    ),
    max_leaves=4,
)
bodies = st.lists(st.lists(expressions, min_size=1, max_size=4), min_size=1, max_size=4)


@st.composite
def programs(draw):
    """Each statement calls a function of its own, so that no edit can undo another."""
    numbers = count()
    return [[[f"f{next(numbers)}", "(", *e, ",", "0", ")"] for e in body] for body in draw(bodies)]


def render(language, program, gap=lambda: " "):
    lines = []
    for number, body in enumerate(program):
        lines.append(HEADS[language].format(number))
        lines += ["  " + "".join(token + gap() for token in tokens) + ";" for tokens in body]
        lines.append("" if language == "python" else "}")
    return FILES[language].format("\n".join(lines) + "\n")


@quick
@given(languages, st.text(alphabet="ab1 \n(){}[];:,.=\"'#/*\\é", max_size=60))
def test_any_text_equals_itself(diff, language, text):
    found = diff(language, text, text)
    assert (found.perfect, found.similarity, list(found.edits)) == (True, 1, [])


@quick
@given(languages, programs(), programs(), st.randoms(use_true_random=False))
def test_formatting_changes_no_score(diff, language, program, other, random):
    plain = render(language, program)
    restyled = render(language, program, lambda: random.choice(GAPS[language]))
    assert diff(language, restyled, plain).perfect
    reference = render(language, other)
    first, second = diff(language, plain, reference), diff(language, restyled, reference)
    assert first.similarity == second.similarity


@quick
@given(languages, programs(), st.data())
def test_each_further_edit_scores_lower(diff, language, program, data):
    reference = render(language, program)
    scores = [1]
    statements = [(body, tokens) for body in program for tokens in body]
    for body, tokens in data.draw(st.permutations(statements)):
        match data.draw(st.sampled_from(["value", "argument", "insert", "delete"])):
            case "value":
                tokens[-2] = "9"
            case "argument":
                tokens[-1:] = [",", "7", ")"]
            case "delete" if len(body) > 1:
                body.remove(tokens)
            case _:
                # Of a kind that the reference lacks, or it would stand in for a deleted one.
                body.insert(body.index(tokens), ["return"])
        scores.append(diff(language, render(language, program), reference).similarity)
    assert all(before > after for before, after in pairwise(scores))


@quick
@given(languages, programs(), st.data())
def test_damaged_code_gets_a_consistent_result(diff, language, program, data):
    reference = render(language, program)
    start = data.draw(st.integers(0, len(reference)))
    end = data.draw(st.integers(start, len(reference)))
    answer = reference[:start] + data.draw(st.text('({}),;"\n x', max_size=4)) + reference[end:]
    found = diff(language, answer, reference)
    assert 0 <= found.similarity <= 1
    assert found.perfect == (found.similarity == 1) == (not found.edits)
    lines = [edit.line for edit in found.edits]
    assert lines == sorted(lines)
    assert all(1 <= line <= answer.count("\n") + 1 for line in lines)
