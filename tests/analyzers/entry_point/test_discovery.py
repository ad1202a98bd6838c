import pytest

from assay_analyzers.entry_point.discovery import Discoverer
from assay_languages.registry import LANGUAGES
from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_CODE, Case, Cases, Program, Task
from support.judge import status

PATHS = {"python": "solution.py", "java": "Solution.java", "go": "solution.go"}
CASES = Cases(cases=[Case(input="[[1, 2], 3]", expected="9"), Case(input="[[], 1]", expected="0")])


def task_of(language, entry_point="scaled", **fields):
    if "program" not in fields:
        fields["calls"] = CASES
    fields.setdefault("free_name", True)
    return Task(
        kind=TASK_KIND_WRITE_CODE,
        language=language,
        source_path=PATHS[language],
        entry_point=entry_point,
        **fields,
    )


def discover(language, code, *arguments, **fields):
    return Discoverer(LANGUAGES[language], task_of(language, *arguments, **fields)).discover(code)


@pytest.mark.parametrize(
    "code",
    [
        "def helper(a, b): return a\ndef mine(a, b): return helper(a, b)",
        "def mine(a, b): return mine(a[1:], b)\ndef one(a): return a",
        "def mine(a, b): return a\ndef main(a, b): return mine(a, b)",
        "def mine(a, b): return a\ndef test_mine(a, b): return mine(a, b)",
        "def mine(a, b): return a\ndef show(a, b): print(mine(a, b))",
        "def mine(a, b): return a\ndef tour(): return mine([], 1)",
        "def mine(a, b): return a\ndef _spare(a, b): return b",
        "def low(a, b): return a\ndef mid(a): return low(a, a)\ndef mine(a, b): return mid(a)",
        "@cache\ndef mine(a, b, c=1, *rest, **more):\n    def inner(a, b): return a\n    return a",
        "def mine(a, b): return part(a, b)\ndef part(a, b):\n    mine = a.mine()\n    return mine",
        "def mine(a, b): return list(map(part, a, b))\ndef part(a, b): return a",
        "def mine(a, b): return a\ndef mine(a, b): return b",
        "def memo(f, size=9): return f\n@memo\ndef mine(a, b): return a",
        "def mine(a, b):\n    scaled = a\n    return scaled",
    ],
)
def test_the_root_that_fits_is_chosen(code):
    assert discover("python", code).found == "mine"


def test_the_expected_name_in_another_style_is_chosen_even_if_it_sounds_like_a_test():
    code = "def testDuplicate(a, b): return a\ndef other(a, b): return b"
    assert discover("python", code, "test_duplicate").found == "testDuplicate"


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("def one(a, b): return a\ndef two(a, b): return b", "it could be one or two"),
        ("def one(a, b): return two(a, b)\ndef two(a, b): return one(a, b)", "could be one or two"),
        ("def one(a): return a", "no function fits its signature"),
        ("from m import scaled\ndef one(a, b): return scaled(a)", "uses that name"),
        ("".join(f"def f{n}(): pass\n" for n in range(201)), "too large to search"),
    ],
    ids=["two", "ring", "none", "clash", "many"],
)
def test_an_unclear_answer_is_left_alone(code, cause):
    discovery = discover("python", code)
    assert (discovery.code, discovery.found) == (code, None)
    assert cause in discovery.problem


@pytest.mark.parametrize(
    ("code", "free_name"),
    [
        ("def scaled(a, b): return a\ndef root(a, b): return scaled(a, b)", True),
        ("def mine(a, b): return a\nscaled = lambda a, b: b", True),
        ("def mine(a, b): return a", False),
    ],
)
def test_nothing_is_sought_without_need(code, free_name):
    discovery = discover("python", code, free_name=free_name)
    assert (discovery.code, discovery.found, discovery.problem) == (code, None, None)


def test_calls_in_the_tests_give_the_arity():
    code = "def one(a): return a\ndef two(a, b): return b"
    program = Program(appended="assert scaled(1)\nassert scaled(*pair)")
    assert discover("python", code, program=program).found == "one"


@pytest.mark.parametrize(
    ("language", "prompt", "code"),
    [
        (
            "python",
            "def scaled(a: list, b: int) -> int:\n",
            "def mine(a: list, b) -> int: return 1\ndef say(a, b) -> str: return str(mine(a, b))",
        ),
        (
            "java",
            "class Solution {\n    int scaled(int[] a, int b) {\n",
            """class Solution {
                long mine(int[] a, int b) { return 1; }
                String say(int[] a, int b) { return "" + mine(a, b); }
            }""",
        ),
        (
            "go",
            "package main\nfunc scaled(a []int, b int) int {\n",
            """package main
            func mine(a []int, b int) int { return 1 }
            func say(a []int, b int) string { return fmt.Sprint(mine(a, b)) }""",
        ),
    ],
)
def test_the_prompts_types_outweigh_the_call_graph(language, prompt, code):
    assert discover(language, code, prompt=prompt).found == "mine"


ANSWERS = {
    "python": """class Solution:
        @staticmethod
        def add(a, b): return a + b
        @staticmethod
        def mine(items, by): return Solution.add(0, sum(items)) * by""",
    "java": """class Solution {
        private static int add(int a, int b) { return a + b; }
        static <T> int mine(final int items[], int by) throws Exception {
            return java.util.Arrays.stream(items).reduce(0, Solution::add) * by;
        } // the end
        public static void main(String[] args) throws Exception { mine(new int[0], 1); }
    }""",
    "go": """package main
    func add(a, b int) int { return a + b }
    func mine(items []int, by int) (scaled int) {
        for _, mine := range items { scaled = add(scaled, mine*by) }
        return
    }
    func main() { mine(nil, 1) } // the end""",
}


@pytest.mark.parametrize("language", ANSWERS)
async def test_the_function_answers_to_the_expected_name(judge, language):
    result = await judge(task_of(language, "Solution.scaled"), ANSWERS[language])
    assert status(result) == "passed", result.reason
    assert result.entry_point == ("mine" if language == "go" else "Solution.mine")


@pytest.mark.parametrize("language", ANSWERS)
def test_no_line_moves(language):
    changed = discover(language, ANSWERS[language], "Solution.scaled").code
    for before, after in zip(ANSWERS[language].split("\n"), changed.split("\n"), strict=False):
        assert after.startswith(before.partition(" //")[0])


async def test_candidates_are_never_tried_in_turn(judge):
    right = "def right(a, b): return sum(a) * b\n"
    wrapped = await judge(task_of("python"), right + "def wrong(a, b): return right(a, b) + 1")
    assert (status(wrapped), wrapped.entry_point) == ("failed", "wrong")
    beside = await judge(task_of("python"), right + "def wrong(a, b): return 1")
    assert status(beside) != "passed"
    assert beside.reason.startswith("the answer has no scaled, and it could be right or wrong; ")
