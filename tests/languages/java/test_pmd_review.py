import pytest

from assay_languages.java import linter
from support.reviews import found, gave_up, solution_task, wanted

FAULTS = """\
@SuppressWarnings("PMD")
class shopping_cart { // want style pmd/ClassNamingConventions
  int total(String name) {
    int running_total = 0; // want style pmd/LocalVariableNamingConventions
    int sizes[] = {1}; // want style pmd/CStyleArrayDeclaration
    if (name == "free") { // NOPMD want smells pmd/UseEqualsToCompareStrings
        return running_total; // want layout indentation
    }
    return sizes[0];
  }

  Object key() {
    return new javax.crypto.spec.SecretKeySpec(
        "secret".getBytes(), "AES"); // want security pmd/HardCodedCryptoKey
  }
}
"""
ORDINARY = """\
class Solution {
    private static final int mod = 7;
    private final int LIMIT = 9;\x20


    public int max_sum(List<Integer> test_list, TreeNode root) {
        final int N = test_list.get(root.val);
        if (N < LIMIT) return 0;
        return N % mod;
    }
}"""


@pytest.fixture
async def solution(judge):
    return (await judge.prepare(solution_task("java"))).project


@pytest.mark.parametrize("code", [FAULTS, ORDINARY], ids=["faults", "ordinary"])
async def test_a_solution(solution, code):
    assert found(await solution.review(code)) == wanted(code)


async def test_a_test_file(java):
    prepared = await java.judge.prepare(java.task(None))
    code = "class A {\n  void f() {\n    int a = 1; // want smells pmd/UnusedLocalVariable\n  }\n}"
    assert found(await prepared.project.review(code)) == wanted(code)


async def test_what_pmd_cannot_read_is_not_clean(solution):
    assert found(await solution.review("class A {\nint = ; }")) == gave_up(2, "pmd")


async def test_the_lint_that_follows_is_the_same_and_needs_no_run(solution, monkeypatch):
    alone = await solution.lint(FAULTS)
    await solution.review(FAULTS)
    monkeypatch.delattr(linter.Linters, "_ask")
    assert await solution.lint(FAULTS) == alone
    assert [each.rule for each in alone] == ["pmd/UseEqualsToCompareStrings"]
