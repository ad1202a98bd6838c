"""Writes poms, and a small Maven project of two modules."""

from support.tasks import make_task


def dependency(name, more=""):
    tags = zip(("groupId", "artifactId", "version", "scope"), name.split(":"), strict=False)
    return f"<dependency>{''.join(f'<{t}>{v}</{t}>' for t, v in tags if v)}{more}</dependency>"


def plugin(artifact, more=""):
    declared = f"<plugin><artifactId>{artifact}</artifactId>{more}</plugin>"
    return f"<build><plugins>{declared}</plugins></build>"


def pom(artifact, *dependencies, more=""):
    return f"""<project xmlns="http://maven.apache.org/POM/4.0.0"><modelVersion>4.0.0</modelVersion>
        <groupId>shop</groupId><artifactId>{artifact}</artifactId><version>1</version>{more}
        <dependencies>{"".join(dependencies)}</dependencies></project>"""


_PARENT = "<parent><groupId>shop</groupId><artifactId>all</artifactId><version>1</version></parent>"
SHOP = {
    "app/src/main/java/shop/Till.java": """package shop;
        public class Till {
            public static int total(int price) { return price + core.Tax.on(price); }
        }""",
    "pom.xml": pom(
        "all",
        dependency("junit:junit:4.13.2:test"),
        # Older than the JDK, whose classes it would refuse.
        dependency("org.mockito:mockito-core:5.11.0:test"),
        more="""<packaging>pom</packaging><modules><module>core</module><module>app</module></modules>
            <properties><maven.compiler.release>17</maven.compiler.release></properties>""",
    ),
    "core/pom.xml": pom("core", more=_PARENT),
    "core/src/main/java/core/Tax.java": """package core;
        public class Tax { public static int on(int price) { return price / 10; } }""",
    "core/src/main/resources/rates.txt": "10",
    "app/pom.xml": pom("app", dependency("shop:core:${project.version}"), more=_PARENT),
    "app/src/test/resources/prices.txt": "50",
}
SHOP_TEST = """package shop;
import static org.junit.Assert.*;
import org.junit.*;
public class TillTest {
    @Test public void adds() {
        assertEquals(55, Till.total(50));
        try (var tax = org.mockito.Mockito.mockStatic(core.Tax.class)) {
            assertEquals(50, Till.total(50));
        }
    }
    @Test public void readsFiles() throws Exception {
        assertTrue(new java.io.File(System.getProperty("basedir"), "target/out").createNewFile());
        assertNotNull(getClass().getResource("/rates.txt"));
        assertNotNull(getClass().getResource("/prices.txt"));
        assertTrue(new java.io.File("src/test/resources/prices.txt").exists());
    }
    @Test public void isWrong() { assertEquals(0, Till.total(50)); }
    @Test public void throwsUp() { throw new IllegalStateException(); }
    @Ignore @Test public void isLeftOut() {}
}"""


def shop(files=None, **fields):
    return make_task("java", {**SHOP, **(files or {})}, **fields)
