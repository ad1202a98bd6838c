import pytest

from assay_languages.errors import UncompilableError
from assay_languages.java.declarations import outline
from assay_languages.java.modules import Reactor
from assay_languages.java.obstacles import obstacle_in
from assay_languages.java.pom import read_model
from support.java_projects import SHOP, SHOP_TEST, dependency, plugin, pom, shop
from support.judge import outcomes, status
from support.tasks import make_task


async def test_a_module_runs_in_its_folder_with_the_modules_that_it_needs(judge):
    result = await judge(shop(), SHOP_TEST)
    assert outcomes(result) == {
        "TillTest.adds": "passed",
        "TillTest.readsFiles": "passed",
        "TillTest.isWrong": "failed",
        "TillTest.throwsUp": "errored",
        "TillTest.isLeftOut": "skipped",
    }, result.reason


async def test_a_module_passes_on_only_what_maven_would():
    libraries = [
        dependency("g:plain:1"),
        dependency("g:late:1:runtime"),
        dependency("g:for-tests:1:test"),
        dependency("g:provided:1:provided"),
        dependency("g:optional:1", "<optional>true</optional>"),
        dependency("g:excluded:1"),
        dependency("g:overruled:1"),
    ]
    exclusion = "<exclusion><groupId>g</groupId><artifactId>excluded</artifactId></exclusion>"
    needs = dependency("shop:core:1", f"<exclusions>{exclusion}</exclusions>")
    files = {
        "pom.xml": pom("all", more="<modules><module>core</module><module>app</module></modules>"),
        "core/pom.xml": pom("core", *libraries),
        "app/pom.xml": pom("app", needs, dependency("g:overruled:2")),
    }
    reactor = Reactor("app/pom.xml", {p: text.encode() for p, text in files.items()}, None, 25)
    found = (await reactor.module("app/pom.xml")).pom.dependencies
    assert [(each.artifact, each.version, each.scope) for each in found] == [
        ("overruled", "2", ""),
        ("plain", "1", "compile"),
        ("late", "1", "runtime"),
    ]


@pytest.mark.parametrize(
    ("activation", "is_active"),
    [
        ("<jdk>[9,)</jdk>", True),
        ("<jdk>[1.8,17)</jdk>", False),
        ("<jdk>!1.8</jdk>", True),
        ("<file><exists>${basedir}/src</exists></file>", True),
        ("<file><missing>src/A.java</missing></file>", False),
        ("<property><name>release</name></property>", False),
        ("<property><name>user.home</name></property>", True),
        ("<property><name>!release</name></property>", True),
        ("<jdk>[9,)</jdk><os><family>windows</family></os>", False),
    ],
)
async def test_profiles_are_activated_as_by_maven(activation, is_active):
    profile = f"<activation>{activation}</activation><properties><on>yes</on></properties>"
    text = pom("a", more=f"<profiles><profile>{profile}</profile></profiles>")
    model = await read_model("pom.xml", {"pom.xml": text.encode(), "src/A.java": b""}, None, 25)
    assert bool(model.value_of("on")) == is_active


def configured(artifact, settings):
    return plugin(artifact, f"<configuration>{settings}</configuration>")


@pytest.mark.parametrize(
    ("library", "more", "reason"),
    [
        ("org.mockito:mockito-core:5", "", None),
        ("org.projectlombok:lombok:1", "", "it uses the annotation processor lombok"),
        ("org.springframework:spring-core:6", "", "it uses Spring"),
        ("g:a:1", configured("clover-maven-plugin", "<generateXml>true</generateXml>"), None),
        ("g:a:1", plugin("protobuf-maven-plugin"), "its build runs protobuf-maven-plugin"),
        (
            "g:a:1",
            configured("maven-compiler-plugin", "<annotationProcessorPaths/>"),
            "it uses an annotation processor",
        ),
        (
            "g:a:1",
            configured(
                "maven-compiler-plugin", "<compilerArgs><a>-Xlint -Werror</a></compilerArgs>"
            ),
            "it gives javac the option -Werror",
        ),
        ("g:a:1", configured("maven-surefire-plugin", "<argLine>-Xshare:off</argLine>"), None),
        (
            "g:a:1",
            configured("maven-surefire-plugin", "<argLine>-Dmode=test</argLine>"),
            "it sets Surefire's argLine",
        ),
        (
            "g:a:1",
            "<build><sourceDirectory>src</sourceDirectory></build>",
            "it has folders of its own for sources or resources",
        ),
    ],
)
def test_what_needs_maven_itself(library, more, reason):
    files = {"src/main/java/A.java": "", "pom.xml": pom("a", dependency(library), more=more)}
    assert obstacle_in(make_task("java", files), 25) == reason


def test_a_needed_module_can_need_maven():
    core = pom("core", dependency("org.projectlombok:lombok:1"))
    assert obstacle_in(shop(), 25) is None
    assert "lombok" in obstacle_in(shop({"core/pom.xml": core}), 25)


def test_a_provided_service_needs_maven_only_on_the_module_path():
    app, core = (f"{name}/src/main/java/module-info.java" for name in ("app", "core"))
    provider, plain = "module m { /* a */ provides a.B with a.C; }", "module n { /*; provides */ }"
    assert "provides" in obstacle_in(shop({app: provider}), 25)
    assert "provides" in obstacle_in(shop({app: plain, core: provider}), 25)
    assert obstacle_in(shop({app: plain}), 25) is None
    assert obstacle_in(shop({core: provider}), 25) is None


@pytest.mark.parametrize(
    ("old", "new", "is_alike"),
    [
        ("return 1;", "return 2; /* why */", True),
        ("class A", "/** Says what. */ class A", True),
        ("N = 1", "N = 2", False),
        ('"a b"', '"a  b"', False),
        ("int f()", "int f() throws Exception", False),
    ],
)
def test_an_outline_holds_what_other_files_depend_on(old, new, is_alike):
    source = 'class A { static final int N = 1; final String s = "a b"; int f() { return 1; } }'
    assert (outline(source.encode()) == outline(source.replace(old, new).encode())) == is_alike


async def test_an_edit_to_a_body_compiles_only_its_file_and_takes_effect(judge):
    path = "app/src/main/java/shop/Till.java"
    edited = shop({path: SHOP[path].replace("price +", "price -")})
    before, after = await judge.prepare(shop()), await judge.prepare(edited)
    assert before.project.subject.main is after.project.subject.main
    result = await judge(edited, SHOP_TEST)
    assert (outcomes(result)["TillTest.adds"], status(result)) == ("failed", "runtime_error")
    with pytest.raises(UncompilableError, match=r"Till\.java, line 3: cannot find symbol"):
        await judge.prepare(shop({path: SHOP[path].replace("price +", "absent +")}))


async def test_only_helpers_that_use_the_test_file_are_compiled_with_it(java):
    files = {
        "src/test/java/shop/Plain.java": "package shop; class Plain { static int one = 1; }",
        "src/test/java/shop/Near.java": "package shop; class Near { int n = SignTest.two; }",
        "src/test/java/shop/Far.java": "package shop; class Far extends Near {}",
    }
    body = "static int two = 2; @Test void t() { assertEquals(3, Plain.one + new Far().n); }"
    assert status(await java.members(body, files)) == "passed"
    entangled = (await java.judge.prepare(java.task(files))).project.entangled
    assert sorted(entangled) == ["src/test/java/shop/Far.java", "src/test/java/shop/Near.java"]
