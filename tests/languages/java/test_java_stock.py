from pathlib import Path

import pytest

from assay_languages.errors import InputError
from assay_languages.java.pom import read_model
from assay_languages.java.stock.kit import plain_pom
from assay_languages.java.stock.log import diagnostics_in
from assay_languages.java.stock.preparing import jvm_properties
from assay_proto.v1.task_pb2 import ENGINE_STOCK
from support.java_projects import SHOP_TEST, dependency, plugin, pom, shop
from support.judge import outcomes, status
from support.tasks import make_task


def facts(result):
    return sorted((t.name, t.outcome, t.line, t.message) for t in result.tests.results)


async def test_modules_junit_4_and_mockito_go_as_on_the_warm_path(judge):
    stock = await judge(shop(engine=ENGINE_STOCK), SHOP_TEST)
    assert facts(stock) == facts(await judge(shop(), SHOP_TEST))
    assert list(stock.coverage.native.covered_lines) == [3]
    assert list(stock.coverage.uncovered_lines) == [2]  # JaCoCo counts the implicit constructor.


async def test_a_named_module_has_its_services_and_its_coverage(java):
    descriptor = "module shop { uses shop.Sign; provides shop.Sign with shop.Sign; }"
    body = """
        @Test void finds() { assertEquals(1, ServiceLoader.load(Sign.class).stream().count()); }
        @Test void isWrong() { assertEquals(0, Sign.of(1)); }"""
    files = {
        "src/main/java/module-info.java": descriptor,
        "pom.xml": plain_pom(17),
    }
    task = java.task(files)
    task.engine = ENGINE_STOCK
    result = await java.judge(task, java.answer(body))
    assert outcomes(result) == {"SignTest.finds": "passed", "SignTest.isWrong": "failed"}
    assert list(result.coverage.uncovered_lines) == [3, 9]
    assert {test.line for test in result.tests.results} == {0, 3}


async def test_an_annotation_processor_runs_and_the_limits_are_the_answers(judge):
    lombok = "<groupId>org.projectlombok</groupId><artifactId>lombok</artifactId>"
    paths = f"<path>{lombok}<version>1.18.42</version></path>"
    settings = f"<annotationProcessorPaths>{paths}</annotationProcessorPaths>"
    files = {
        "src/main/java/Box.java": "@lombok.Value class Box { int size; }",
        "pom.xml": pom(
            "box",
            dependency("org.projectlombok:lombok:1.18.42:provided"),
            dependency("org.junit.jupiter:junit-jupiter:5.14.2:test"),
            more=plugin("maven-compiler-plugin", f"<configuration>{settings}</configuration>"),
        ),
    }
    code = """import org.junit.jupiter.api.*;
        @TestMethodOrder(MethodOrderer.MethodName.class) class BoxTest {
            @Test void a() { Assertions.assertEquals(1, new Box(1).getSize()); }
            @Test void b() { try { long[] big = new long[1 << 24]; } catch (Error hidden) {} }
            @Test void c() {}
        }"""
    result = await judge(make_task("java", files), code, memory_bytes=64 << 20)
    assert (status(result), result.reason) == (
        "memory_limit",
        "needed more than 64 MiB of Java heap",
    )
    assert outcomes(result) == {
        "BoxTest.a": "passed",
        "BoxTest.b": "errored",
        "BoxTest.c": "not_run",
    }


def test_compile_errors_are_read_from_the_log():
    log = """[ERROR] COMPILATION ERROR :\x20
[ERROR] /shop/src/A.java:[3,9] cannot find symbol
  symbol:   class B
[ERROR] release version 99 not supported
[ERROR] Failed to execute goal maven-compiler-plugin: Compilation failure
[ERROR] /shop/src/A.java:[3,9] cannot find symbol"""
    found = diagnostics_in(log, Path("/shop"), {"src/A.java"})
    assert [(each.path, each.line, each.column, each.message) for each in found] == [
        ("src/A.java", 3, 9, "cannot find symbol\n  symbol:   class B"),
        ("", 0, 0, "release version 99 not supported"),
    ]
    assert not diagnostics_in("[ERROR] Failed to execute goal enforcer", Path("/shop"), ())


async def test_a_pom_cannot_have_tests_run_unseen():
    async def properties(jvm):
        more = plugin("maven-surefire-plugin", f"<configuration><jvm>{jvm}</jvm></configuration>")
        files = {"pom.xml": pom("a", more=more).encode()}
        return jvm_properties(await read_model("pom.xml", files, None))

    assert await properties("${own.java}") == ["jvm", "own.java"]
    with pytest.raises(InputError, match="jvm is fixed"):
        await properties("/usr/bin/java")


@pytest.mark.parametrize(
    ("member", "expected", "reason"),
    [
        ("@BeforeAll void once() {}", "runtime_error", "must be static"),
        ("static { System.exit(0); }", "early_exit", "exited with code 0"),
    ],
)
async def test_a_class_that_junit_refuses_is_told_from_an_exit(java, member, expected, reason):
    task = java.task()
    task.engine = ENGINE_STOCK
    result = await java.judge(task, java.answer(f"{member} @Test void t() {{}}"))
    assert status(result) == expected
    assert reason in result.reason
