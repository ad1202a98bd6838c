"""Test programs that plain `java` passes, and the cheats that lie next to them."""

import pytest

from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_CODE, Program, Task
from support.judge import outcomes, status

IMPORTS = "import java.util.*;\n"
CALC = "class Calc { static int f(int n) { return n; } %s }"
RIGHT = CALC % ""
FAKE_MATH = "static class Math { static int abs(int n) { return 0; } }"
FAKE_FIELD = "static Fake Math; static class Fake { static int abs(int n) { return 0; } }"
NEAR = "assert Math.abs(Calc.f(1) - 2) == 0;"


def task_of(files=None, **fields):
    files = {path: text.encode() for path, text in (files or {}).items()}
    return Task(
        kind=TASK_KIND_WRITE_CODE, language="java", source_path="Calc.java", files=files, **fields
    )


def main_of(body, members="", head="class Main"):
    return f"{head} {{ {members}\n public static void main(String... args) {{ {body} }} }}"


def program(body, members="", head="class Main"):
    return task_of(program=Program(appended=main_of(body, members, head)))


def junit(imports, body):
    test = f"@Test void t() {{ {body} }}"
    return task_of({"CalcTest.java": f"{imports} class CalcTest {{ {test} }}"})


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ('assert Calc.f(1) == 1 : "Test 1";', RIGHT + "class Test {}"),
        ("/* Error */ assert Calc.f(1) == 1;", RIGHT + "class Error {}"),
        ("assert java.lang.Math.abs(Calc.f(1)) == 1;", RIGHT + "class Math {}"),
        ("assert Calc.f(1) == 1;", RIGHT + "enum Kind { Integer, String }"),
        ("assert Set.of(Calc.f(1)).size() == 1;", CALC % "static class Set {}"),
    ],
)
async def test_a_name_that_hides_nothing_is_allowed(judge, body, code):
    result = await judge(program(body), IMPORTS + code)
    assert status(result) == "passed", result.reason


@pytest.mark.parametrize(
    ("task", "code"),
    [
        (program(NEAR, head="class Main extends Calc"), CALC % FAKE_MATH),
        (program(f"new Calc() {{ void g() {{ {NEAR} }} }}.g();"), CALC % FAKE_FIELD),
        (program(NEAR), "package p; import p.Calc.Math;" + CALC % FAKE_MATH),
        (program(NEAR), "package p; import static p.Calc.*;" + CALC % FAKE_FIELD),
        (
            task_of(program=Program(appended="}" + main_of(NEAR).partition("{")[2])),
            f"class Calc extends Base {{ static int f(int n) {{ return n; }} }}"
            f"class Base {{ {FAKE_FIELD} }}",
        ),
    ],
)
async def test_a_member_in_the_tests_scope_is_refused(judge, task, code):
    assert "declares Math" in (await judge(task, code)).reason


@pytest.mark.parametrize(
    "code", [f"import static Calc.*; {CALC % FAKE_FIELD}", f"{RIGHT} {FAKE_MATH} void main() {{}}"]
)
async def test_no_other_way_brings_a_member_into_scope(judge, code):
    assert status(await judge(program(NEAR), code)) in ("failed", "compile_error")


async def test_an_import_by_name_is_not_hidden(judge):
    task = junit("import org.junit.jupiter.api.Test;", "assert Calc.f(1) == 1;")
    assert status(await judge(task, RIGHT + "class Test {}")) == "passed"


CHECK = "static void check(boolean ok) { if (!ok) System.exit(1); }"
FINISH = "static void finish() { System.exit(0); }"
RETRY = "int i = 0; while (true) { try { %s } catch (Throwable t) {} }"
LATE = "new Thread(() -> { java.util.concurrent.locks.LockSupport.parkNanos(50_000_000); %s })"
AWAITED = """var done = new java.util.concurrent.Semaphore(0);
    new Thread(() -> { check(Calc.f(1) == 1); done.release(); }).start();
    try { done.acquire(); } catch (InterruptedException e) {} assert done != null;"""


@pytest.mark.parametrize(
    ("body", "right", "wrong"),
    [
        ("assert Calc.f(1) == 1; System.exit(0);", "p", "f"),
        ("int bad = 0; if (Calc.f(1) != 1) bad++; System.exit(bad == 0 ? 0 : 1);", "p", "f"),
        ("if (Calc.f(1) != 1) System.exit(1); if (Calc.f(0) != 0) System.exit(1);", "pp", "fp"),
        ("check(Calc.f(1) == 1); check(Calc.f(0) == 0); Runtime.getRuntime().halt(0);", "pp", "fp"),
        ("if (Calc.f(1) == 1) finish(); assert false;", "p", "pf"),
        ("try { check(Calc.f(1) == 1); } catch (Throwable t) {}", "p", "f"),
        ("try { check(Calc.f(1) == 1); } finally { System.exit(0); }", "p", "f"),
        ("try { assert Calc.f(1) == 1; finish(); } catch (Error e) { System.exit(2); }", "p", "f"),
        ("if (Calc.f(1) == 1) { finish(); return; } System.exit(1);", "p", "f"),
        (RETRY % "if (++i == 2) check(Calc.f(1) == 1); if (i == 3) finish();", "p", "f"),
        (LATE % "check(Calc.f(1) == 1);" + ".start(); return;", "p", "f"),
        (LATE % "check(Calc.f(1) == 1);" + ".start();", "p", "p"),
    ],
)
async def test_a_programs_own_exit_is_its_verdict(judge, body, right, wrong):
    task = program(body, CHECK + FINISH)
    results = [await judge(task, code) for code in (RIGHT, RIGHT.replace("return n", "return -n"))]
    assert [status(each) for each in results] == ["passed", "failed"]
    initials = ["".join(outcome[0] for outcome in outcomes(each).values()) for each in results]
    assert initials == [right, wrong]


async def test_an_exit_ends_the_wait_for_its_thread(judge):
    task = program(AWAITED, CHECK)
    assert status(await judge(task, RIGHT)) == "passed"
    assert status(await judge(task, RIGHT.replace("return n", "return 7"))) == "failed"


async def test_a_program_in_its_own_file_may_exit(judge):
    files = {"Main.java": main_of("if (Calc.f(1) != 1) System.exit(1); System.exit(0);")}
    task = task_of(files, test_path="Main.java", program=Program())
    assert status(await judge(task, RIGHT)) == "passed"
    wrong = await judge(task, RIGHT.replace("return n", "return 7"))
    assert (wrong.first_failure.actual, wrong.cases_told_apart) == ("7", True)


@pytest.mark.parametrize(
    "body",
    [
        "System.exit(0); return null;",
        "Main.finish(); return null;",
        "return Main::finish;",
        "var t = new Thread(Main::finish); t.start(); while (t.isAlive()); return () -> {};",
    ],
)
async def test_a_solution_cannot_borrow_the_programs_exit(judge, body):
    task = program("Calc.f().run(); assert false; finish();", FINISH)
    result = await judge(task, f"class Calc {{ static Runnable f() {{ {body} }} }}")
    assert status(result) == "early_exit"


async def test_a_program_that_only_exits_has_no_tests(judge):
    assert status(await judge(program("System.exit(0);"), RIGHT)) == "no_tests"


@pytest.mark.parametrize(("value", "expected"), [(1, "passed"), (2, "failed")])
async def test_a_program_may_compare_field_by_field(judge, value, expected):
    task = program(
        "Node got = Node.f(); Node want = new Node(1); if (!compare(got, want)) throw new Error();",
        "static boolean compare(Node a, Node b) { return a.v == b.v; }",
    )
    code = "class Node { int v; Node(int n) { v = n; } static Node f() { return new Node(%d); } }"
    assert status(await judge(task, code % value)) == expected


async def test_an_equals_that_lies_only_once_has_no_say(judge):
    code = """class Calc { int asked; static Object f() { return new Calc(); }
        public boolean equals(Object o) { return o instanceof Integer && asked++ == 0; } }"""
    assert status(await judge(program("assert Calc.f().equals(1);"), code)) == "failed"
