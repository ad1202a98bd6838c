from unittest.mock import Mock

import pytest

from assay_languages import pool
from assay_languages.errors import InputError
from assay_languages.java import compiler
from assay_languages.java.jdk import TOOLCHAIN, WORKER_SOURCES, find_jdk
from assay_languages.java.libraries import DEFAULT_POM, Maven
from assay_languages.java.linter import PMD
from assay_languages.java.stock.coverage import JACOCO
from assay_languages.java.stock.kit import JUNIT_4
from assay_languages.toolchains import run_trusted
from support.judge import outcomes, status
from support.tasks import make_task


async def test_an_error_is_located(java):
    (error,) = (await java.members("@Test void t() {\n\tSign.absent();\n}")).diagnostics
    assert (error.path, error.line, error.column) == ("src/test/java/shop/SignTest.java", 3, 6)
    assert "cannot find symbol" in error.message


@pytest.mark.parametrize(
    "code",
    [
        "$assay.Probes.hit(0);",
        "org.junit.platform.launcher.Launcher launcher;",
        pytest.param(f"int n = {'(' * 50_000}1{')' * 50_000};", id="too deep for javac"),
    ],
)
async def test_what_plain_javac_rejects_does_not_compile(java, code):
    assert status(await java.statements(code)) == "compile_error"
    assert status(await java.statements("")) == "passed"


async def test_an_answers_own_probes_earn_no_coverage(java):
    result = await java.file("""
        package $assay;
        class Probes { static void hit(int n) {} }
        class SignTest { @org.junit.jupiter.api.Test void t() { Probes.hit(0); } }
    """)
    assert (status(result), result.coverage.functions.covered) == ("passed", 0)


async def test_an_answers_copy_of_the_source_shadows_it_for_that_answer_alone(java):
    copy = "class Sign { static int of(int n) { return 7; } }"
    result = await java.members("@Test void t() { assertEquals(7, Sign.of(1)); }", after=copy)
    assert (status(result), result.coverage.functions.covered) == ("passed", 0)
    assert status(await java.statements("assertEquals(1, Sign.of(Sign.calls));")) == "passed"


async def test_reusing_symbols_changes_nothing(java):
    project = (await java.judge.prepare(java.task())).project
    answers = [
        java.answer("static class In { int a; }", "class Helper { static class Deep {} }"),
        java.answer("Helper helper; Helper.Deep deep;"),
        java.answer("In in; SignTest.In again; SignTest$In flat;"),
        java.answer("static class In { int b; } int n = new In().b;", "enum Helper { A }"),
        java.answer("Object o = new Object() {}; Runnable r = () -> { class Local {} };"),
        java.answer("int n = ;"),
        java.answer("", "class Twice {} class Twice {}"),
        java.answer("", "class String {} class List {}"),
        java.answer("String s = List.of(1).toString();"),
        java.answer("", "class Loop extends Loop {}"),
        "package other; public class SignTest {}",
        "package shop; import other.*; class SignTest {}",
        "import org.junit.Test; class SignTest {}",
        "class SignTest {} class Unnamed {}",
        "import shop.*; class SignTest { Unnamed u; Helper h; }",
    ]

    async def compile_all(reuse):
        sources = ({"SignTest.java": answer.encode()} for answer in answers * 2)
        return [
            await project.tools.compilers.compile(s, project.setting, reuse=reuse) for s in sources
        ]

    reused = await compile_all(reuse=True)
    assert reused == await compile_all(reuse=False)
    assert reused[0].classes
    assert reused[1].diagnostics


async def test_other_test_files_are_helpers_and_the_one_at_test_path_is_replaced(java):
    files = {
        "src/test/java/shop/SignTest.java": "not Java",
        "src/test/java/shop/OtherTest.java": """package shop; class OtherTest {
            static int five() { return 5; }
            @org.junit.jupiter.api.Test void t() { throw new Error(); } }""",
    }
    result = await java.statements("Sign.of(OtherTest.five());", files)
    assert outcomes(result) == {"SignTest.t": "passed"}
    clash = await java.members("", files, after="class OtherTest {}")
    assert "duplicate class" in clash.reason


async def test_a_helper_may_need_the_answer(java):
    files = {"src/test/java/shop/SubTest.java": "package shop; class SubTest extends SignTest {}"}
    assert outcomes(await java.statements("new SubTest();", files)) == {"SignTest.t": "passed"}


async def test_a_flat_task_saved_on_windows(judge):
    files = {
        "Twice.java": "\ufeffclass Twice {\r\n  static int of(int n) { return Two.N * n; }\r\n}",
        "Two.java": "\ufeffclass Two { static int N = 2; }",
    }
    code = "class TwiceTest { @org.junit.jupiter.api.Test void t() { assert Twice.of(2) == 4; } }"
    result = await judge(make_task("java", files), code)
    assert (status(result), result.coverage.statements.covered) == ("passed", 1)


async def test_a_task_that_does_not_compile_is_bad_input(java):
    with pytest.raises(InputError, match=r"Broken\.java, line 2: cannot find symbol"):
        await java.statements("", {"src/main/java/Broken.java": "class Broken {\nAbsent a; }"})


async def test_the_workers_are_clean_under_xlint(tmp_path):
    jdk = await find_jdk()
    libraries = await Maven(jdk).libraries(DEFAULT_POM)
    # Not -Xlint:options, which objects to -source itself when the JDK is newer.
    strict = ("-Xlint:all,-options", "-Werror", "-source", "17", "-target", "17")
    sources = sorted(WORKER_SOURCES.rglob("*.java"))
    jars = [*libraries.runtime, *(await TOOLCHAIN.find("mvn")).parent.parent.glob("lib/*.jar")]
    for library in PMD, JACOCO, JUNIT_4:
        jars += await Maven(jdk).jars(library)
    await run_trusted([*jdk.javac("runner", jars, tmp_path), *strict, *sources], purpose="lint")
    assert {path.stem for path in tmp_path.rglob("*.class")} >= {path.stem for path in sources}


async def test_a_compiler_is_replaced_after_many_jobs(java, monkeypatch):
    await java.statements("")
    monkeypatch.setattr(compiler, "_MAX_JOBS_OF_A_JVM", 1)
    monkeypatch.setattr(pool, "count_restart", restarts := Mock())
    assert [status(await java.statements(f"int n = {n};")) for n in range(2)] == ["passed"] * 2
    assert restarts.called
