import pytest

from assay_languages.errors import InputError, SetupError
from assay_languages.java.jdk import find_jdk
from assay_languages.java.libraries import DEFAULT_POM, Maven
from assay_languages.java.pom import Dependency, read_pom
from support.java_projects import dependency
from support.judge import outcomes, status

JUPITER_TEST = "class SignTest { @org.junit.jupiter.api.Test void t() { %s } }"


def pom(*names, properties="", more=""):
    return f"""<project xmlns="http://maven.apache.org/POM/4.0.0">
        <properties>{properties}</properties>{more}
        <dependencies>{"".join(map(dependency, names))}</dependencies></project>"""


def compiler(configuration):
    return f"""<build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId>
        <configuration>{configuration}</configuration></plugin></plugins></build>"""


async def read(text, parent=None):
    async def fetch(_):
        return parent.encode()

    return await read_pom("pom.xml", {"pom.xml": text.encode()}, fetch)


async def test_a_bom_and_the_api_alone_are_enough_and_no_plugin_runs(java):
    bom = dependency("org.junit:junit-bom:${junit}:import", "<type>pom</type>")
    text = pom(
        "org.junit.jupiter:junit-jupiter-api::test",
        "org.apache.commons:commons-lang3:3.14.0",
        properties="<junit>5.8.2</junit>",
        more=f"""<dependencyManagement><dependencies>{bom}</dependencies></dependencyManagement>
        <build><extensions><extension><groupId>absent</groupId><artifactId>absent</artifactId>
        <version>1</version></extension></extensions></build>""",
    )
    code = JUPITER_TEST % "assert org.apache.commons.lang3.StringUtils.isBlank(null);"
    assert status(await java.file(code, {"pom.xml": text})) == "passed"
    parameters = JUPITER_TEST % "org.junit.jupiter.params.ParameterizedTest absent;"
    assert status(await java.file(parameters, {"pom.xml": text})) == "compile_error"


async def test_assertj_fails_a_test_and_needs_no_runner_of_its_own(java):
    junit = "org.junit.jupiter:junit-jupiter:5.14.2:test"
    body = """
        @Test void right() { org.assertj.core.api.Assertions.assertThat(Sign.of(2)).isOne(); }
        @Test void wrong() { org.assertj.core.api.Assertions.assertThat(Sign.of(2)).isZero(); }"""
    files = {"pom.xml": pom(junit, "org.assertj:assertj-core:3.27.3:test")}
    result = await java.members(body, files)
    assert outcomes(result) == {"SignTest.right": "passed", "SignTest.wrong": "failed"}
    tasks = (java.task(files), java.task({"pom.xml": pom(junit)}))
    jars = {(await java.judge.prepare(task)).project.runtime.program.jar for task in tasks}
    assert len(jars) == 1


async def test_junit_4_and_mockito_under_a_bom_of_another_junit(java):
    bom = dependency("org.junit:junit-bom:5.8.2:import", "<type>pom</type>")
    managed = f"<dependencyManagement><dependencies>{bom}</dependencies></dependencyManagement>"
    text = pom("junit:junit:4.13.2:test", "org.mockito:mockito-core:5.11.0:test", more=managed)
    code = """package shop; public class SignTest { @org.junit.Test public void t() {
        try (Closing mock = org.mockito.Mockito.mockStatic(Sign.class)::close) {
            org.junit.Assert.assertEquals(0, Sign.of(1));
        } }
        interface Closing extends AutoCloseable { void close(); } }"""
    result = await java.file(code, {"pom.xml": text})
    assert outcomes(result) == {"SignTest.t": "passed"}, result.reason


async def test_a_runner_that_cannot_be_built_names_the_cause():
    jdk = await find_jdk()
    jars = (await Maven(jdk).libraries(DEFAULT_POM)).runtime
    with pytest.raises(SetupError, match=r"runner: Exception in thread .*TestEngine"):
        await jdk.runner([jar for jar in jars if "jupiter-engine" not in jar.name])


@pytest.mark.parametrize(
    ("setting", "code", "expected"),
    [
        ("<source>11</source>", 'var s = "".isBlank();', "passed"),
        ("<source>11</source>", "record R() {}", "compile_error"),
        ("<source>8</source>", '"".isBlank();', "passed"),
        ("<release>8</release>", '"".isBlank();', "compile_error"),
        ("<release>8</release>", '"".isEmpty();', "passed"),
    ],
)
async def test_the_language_level_is_honoured(java, setting, code, expected):
    text = pom("org.junit.jupiter:junit-jupiter:5.14.2:test", more=compiler(setting))
    assert status(await java.file(JUPITER_TEST % code, {"pom.xml": text})) == expected


async def test_a_level_beyond_the_jdk_is_named(java):
    with pytest.raises(SetupError, match="needs Java 99"):
        await java.file("", {"pom.xml": pom(more=compiler("<release>99</release>"))})


@pytest.mark.parametrize(
    ("properties", "configuration", "options"),
    [
        ("", "", "-source 8 -target 8"),
        ("<maven.compiler.source>1.8</maven.compiler.source>", "", "-source 8 -target 8"),
        (
            "<maven.compiler.release>17</maven.compiler.release>",
            "<source>9</source>",
            "--release 17",
        ),
        ("<maven.compiler.source>9</maven.compiler.source>", "<source>11</source>", "-source 11"),
        ("<v>21</v>", "<release>11</release><testRelease>${v}</testRelease>", "--release 21"),
    ],
)
async def test_reading_the_level(properties, configuration, options):
    found = await read(pom(properties=properties, more=compiler(configuration)))
    assert " ".join(found.test_level.options).startswith(options)


PARENT = "<parent><groupId>g</groupId><artifactId>p</artifactId><version>1</version></parent>"


async def test_a_parent_is_inherited_and_the_child_wins():
    parent = pom("g:a:${v}", "g:b:1", properties="<v>1</v>", more=compiler("<release>17</release>"))
    found = await read(pom("g:b:2", properties="<v>3</v>", more=PARENT), parent)
    assert found.dependencies == (Dependency("g", "b", "2"), Dependency("g", "a", "3"))
    assert found.main_level.number == 17


async def test_a_parent_is_fetched(java):
    parent = """<parent><groupId>org.junit</groupId><artifactId>junit-bom</artifactId>
        <version>5.14.2</version></parent>"""
    text = pom("org.junit.jupiter:junit-jupiter::test", more=parent)
    assert status(await java.file(JUPITER_TEST % "", {"pom.xml": text})) == "passed"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<project>", "line 1"),
        ("<html/>", "not <project>"),
        (pom("g:a:1:system"), "local file"),
        (pom("g:a:${env.HOME}"), "is not defined"),
        (pom("g:a:${v}", properties="<v>${v}${v}</v>"), "refers to itself"),
        (pom("g:a:../1"), "cannot be part of"),
        (pom(more=compiler("<source>1.5</source>")), "asks for Java 5"),
        (pom(more=compiler("<source>-Xplugin</source>")), "no Java version"),
        (pom(more=PARENT), "cycle"),
    ],
)
async def test_a_bad_pom_is_refused(text, cause):
    with pytest.raises(InputError, match=f"^pom.xml: .*{cause}"):
        await read(text, parent=text)
