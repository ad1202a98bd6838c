"""One program in three languages has the same mutants, and equal tests kill the same ones."""

import pytest

from assay_proto.v1.analyzer_pb2 import MEASURE_MUTATION
from support.tasks import make_task

# Each statement is on the same line in all three.
PYTHON = """\
# Fees for a stay.
def squares():
    return [0, 1, 2 * 2]

RATES = squares()
def fee(days, member):
    if days < 0 or days > 30:
        raise ValueError("bad stay")
    total = 0
    for day in range(days):
        if day % 7 == 6 and not member:
            continue
        total += RATES[2]
    while total >= 50:
        total -= 10
    return total
"""
JAVA = """\
class Fees {
  static int[] squares() {
    return new int[] {0, 1, 2 * 2};
  }
  static final int[] RATES = squares();
  static int fee(int days, boolean member) {
    if (days < 0 || days > 30)
      throw new IllegalArgumentException("bad stay");
    int total = 0;
    for (int day = 0; day < days; day++) {
      if (day % 7 == 6 && !member)
        continue;
      total += RATES[2]; }
    while (total >= 50)
      total -= 10;
    return total;
  }
}
"""
GO = """\
package fees
func squares() []int {
    return []int{0, 1, 2 * 2}
}
var rates = squares()
func fee(days int, member bool) int {
    if days < 0 || days > 30 {
        panic("bad stay") }
    total := 0
    for day := 0; day < days; day++ {
        if day%7 == 6 && !member {
            continue }
        total += rates[2] }
    for total >= 50 {
        total -= 10 }
    return total
}
"""
TASKS = {
    "python": make_task("python", {"fees.py": PYTHON}),
    "java": make_task("java", {"src/main/java/Fees.java": JAVA}),
    "go": make_task("go", {"fees.go": GO, "go.mod": "module fees\n\ngo 1.22\n"}),
}
FILES = {
    "python": (
        "from fees import fee\n{}",
        "def test_{n}(): assert fee({days}, {Member}) == {fee}\n",
    ),
    "java": (
        "import org.junit.jupiter.api.*;\nclass FeesTest {{\n{}}}",
        "@Test void case{n}() {{ Assertions.assertEquals({fee}, Fees.fee({days}, {member})); }}\n",
    ),
    "go": (
        'package fees\nimport "testing"\n{}',
        "func TestCase{n}(t *testing.T) {{ if fee({days}, {member}) != {fee} {{ t.Fail() }} }}\n",
    ),
}


def answer(language, cases):
    file, test = FILES[language]
    return file.format(
        "".join(
            test.format(n=n, days=days, Member=member, member=str(member).lower(), fee=fee)
            for n, (days, member, fee) in enumerate(cases)
        )
    )


@pytest.mark.parametrize(
    ("cases", "killed"),
    [
        ([(1, True, 99)], 0),
        ([(0, True, 0), (2, True, 8)], 14),
        ([(0, True, 0), (7, False, 24), (7, True, 28), (30, True, 40), (1, True, 99)], 25),
    ],
    ids=["failing", "weak", "strong"],
)
async def test_equal_tests_kill_the_same_mutants(judge, cases, killed):
    found = {}
    for language, task in TASKS.items():
        mutation = (await judge(task, answer(language, cases), [MEASURE_MUTATION])).mutation
        survivors = sorted((each.line, each.operator, each.covered) for each in mutation.survivors)
        found[language] = (mutation.killed, mutation.total, mutation.timed_out, survivors)
    assert found["java"] == found["python"]
    assert found["go"] == found["python"]
    assert found["python"][:2] == (killed, 35)
