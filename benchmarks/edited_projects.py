"""A project in each language, whose source and test file have 200 lines, and edits to them."""

from dataclasses import dataclass
from itertools import count

from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_TESTS, Task

_LINES = 200

_POM = """<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
  <properties><maven.compiler.release>17</maven.compiler.release></properties>
  <dependencies><dependency>
    <groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId>
    <version>5.14.2</version><scope>test</scope>
  </dependency></dependencies>
</project>
"""


@dataclass(frozen=True)
class Template:
    path: str
    head: str
    unit: str
    """Repeated with its own `NUMBER`. `EDIT` is a number that changes no outcome."""
    tail: str = ""

    def text(self, edit: int) -> str:
        text = self.head
        for number in count():
            if (text + self.tail).count("\n") >= _LINES:
                break
            unit = self.unit.replace("NUMBER", str(number))
            text += unit.replace("EDIT", str(1000 + (0 if number else edit)))
        return text + self.tail


@dataclass(frozen=True)
class EditedProject:
    language: str
    source: Template
    tests: Template
    manifest: dict[str, str]

    def task(self) -> Task:
        files = {**self.manifest, self.source.path: self.source.text(0)}
        return Task(
            task_id=self.language,
            kind=TASK_KIND_WRITE_TESTS,
            language=self.language,
            files={path: text.encode() for path, text in files.items()},
            source_path=self.source.path,
            test_path=self.tests.path,
        )


_PYTHON = EditedProject(
    "python",
    Template(
        "prices.py",
        '"""Totals of prices."""\n',
        """

def total_NUMBER(prices, discount):
    if discount > EDIT:
        raise ValueError("too much")
    total = 0
    for price in prices:
        if price > discount:
            total += price - discount
    return total + NUMBER
""",
    ),
    Template(
        "test_prices.py",
        "import prices\n",
        """

def test_total_NUMBER():
    cheap = [1, 2, 3]
    dear = [10, 20, 30]
    assert prices.total_NUMBER([], 0) == NUMBER
    assert prices.total_NUMBER(cheap, 5) == NUMBER
    assert prices.total_NUMBER(cheap, 1) == 3 + NUMBER
    assert prices.total_NUMBER(dear, 5) == 45 + NUMBER
    assert prices.total_NUMBER(dear, 0) < EDIT
""",
    ),
    {"pyproject.toml": '[project]\nname = "shop"\nversion = "1"\n'},
)

_JAVA = EditedProject(
    "java",
    Template(
        "src/main/java/shop/Prices.java",
        "package shop;\n\n/** Totals of prices. */\npublic class Prices {",
        """
    static int totalNUMBER(int[] prices, int discount) {
        if (discount > EDIT) {
            throw new IllegalArgumentException("too much");
        }
        int total = 0;
        for (int price : prices) {
            if (price > discount) {
                total += price - discount;
            }
        }
        return total + NUMBER;
    }
""",
        "}\n",
    ),
    Template(
        "src/test/java/shop/PricesTest.java",
        """package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class PricesTest {""",
        """
    @Test
    void totalNUMBER() {
        int[] none = {};
        int[] cheap = {1, 2, 3};
        int[] dear = {10, 20, 30};

        assertEquals(NUMBER, Prices.totalNUMBER(none, 0));
        assertEquals(NUMBER, Prices.totalNUMBER(cheap, 5));
        assertEquals(3 + NUMBER, Prices.totalNUMBER(cheap, 1));
        assertEquals(45 + NUMBER, Prices.totalNUMBER(dear, 5));
        assertTrue(Prices.totalNUMBER(dear, 0) < EDIT);
    }
""",
        "}\n",
    ),
    {"pom.xml": _POM},
)

_GO = EditedProject(
    "go",
    Template(
        "prices.go",
        "// Package shop totals prices.\npackage shop\n",
        """
func TotalNUMBER(prices []int, discount int) int {
\tif discount > EDIT {
\t\tpanic("too much")
\t}
\ttotal := 0
\tfor _, price := range prices {
\t\tif price > discount {
\t\t\ttotal += price - discount
\t\t}
\t}
\treturn total + NUMBER
}
""",
    ),
    Template(
        "prices_test.go",
        'package shop\n\nimport "testing"\n',
        """
func TestTotalNUMBER(t *testing.T) {
\tcheap, dear := []int{1, 2, 3}, []int{10, 20, 30}
\tif got := TotalNUMBER(cheap, 1); got != 3+NUMBER {
\t\tt.Errorf("got %d", got)
\t}
\tif got := TotalNUMBER(dear, 5); got != 45+NUMBER {
\t\tt.Errorf("got %d", got)
\t}
\tif got := TotalNUMBER(dear, 0); got > EDIT {
\t\tt.Errorf("got %d", got)
\t}
}
""",
    ),
    {"go.mod": "module shop\n\ngo 1.22\n"},
)

PROJECTS = {project.language: project for project in (_PYTHON, _JAVA, _GO)}
