import pytest

from assay_analyzers.coverage.instrument import instrument
from assay_analyzers.coverage.measure import coverage_of, reach_of
from assay_languages.errors import InputError
from assay_languages.registry import LANGUAGES

SOURCES = {
    "python": b"def f(x):\n    if x:\n        return 1 + 1\n    return 2\n",
    "java": b"class A { int f(boolean x) {\n if (x)\n return 1 + 1;\n return 2; } }\n",
    "go": b"package a; func f(x bool) int {\n if x {\n return 1 + 1 }\n return 2 }\n",
}


@pytest.mark.parametrize("name", LANGUAGES)
def test_a_syntax_error_names_its_line(name):
    with pytest.raises(InputError, match=f"line 3 cannot be parsed as {name}: 'return 1 \\?"):
        instrument(LANGUAGES[name], SOURCES[name].replace(b"1 + 1", b"1 ?? 1"))


@pytest.mark.parametrize("name", LANGUAGES)
def test_a_place_belongs_to_the_innermost_statement(name):
    source = SOURCES[name]
    instrumented = instrument(LANGUAGES[name], source)

    reach = reach_of(instrumented, {instrumented.probe_at(source.index(b"+"))})

    assert (reach.statements, list(reach.lines)) == (1, [3])
    assert instrumented.probe_at(0) is None


@pytest.mark.parametrize("name", LANGUAGES)
def test_reach_and_coverage_count_alike(name):
    instrumented = instrument(LANGUAGES[name], SOURCES[name])
    everything = set(range(instrumented.source.probe_count))

    reach, nothing = reach_of(instrumented, everything), coverage_of(instrumented, set())

    assert (reach.functions, reach.statements, reach.branches) == (1, 3, 2)
    assert (nothing.functions.total, nothing.statements.total, nothing.branches.total) == (1, 3, 2)
    assert list(reach.lines) == list(nothing.uncovered_lines) == [2, 3, 4]


@pytest.mark.parametrize("name", LANGUAGES)
def test_lines_stay_where_they_were(name):
    probed = instrument(LANGUAGES[name], SOURCES[name]).source

    assert probed.line_origins == ()
    assert b"1 + 1" in probed.text.splitlines()[2]


def test_added_lines_are_traced_to_the_original():
    source = b"def f(x):\n    match x:\n        case 1: pass\n    return x\n"

    probed = instrument(LANGUAGES["python"], source).source

    assert probed.line_origins == (1, 2, 2, 3, 3, 4, 5)
    assert b"return x" in probed.text.splitlines()[probed.line_origins.index(4)]


def test_code_outside_functions_is_left_alone():
    source = b"if __name__ == '__main__':\n    print(1)\n"

    assert instrument(LANGUAGES["python"], source).source.text == source


def test_nesting_deeper_than_the_stack_of_python():
    source = b"package a; func f(x bool) {" + b"if x {" * 1500 + b"}" * 1501

    assert len(instrument(LANGUAGES["go"], source).branches) == 3000
