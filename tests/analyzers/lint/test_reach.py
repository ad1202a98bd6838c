"""Coverage, not names, settles `never-calls-subject` for tests that ran."""

from textwrap import dedent

from assay_proto.v1.analyzer_pb2 import MEASURE_LINT, MEASURE_RUN
from support.tasks import make_task

PYTHON = make_task("python", {"signs.py": "ZERO = 0\ndef sign(x):\n    return x > ZERO\n"})
GO = make_task(
    "go",
    {
        "signs.go": "package signs\nfunc sign(x int) bool { return x > 0 }\n",
        "go.mod": "module signs\n",
    },
)
JAVA = make_task(
    "java", {"Signs.java": "class Signs { static boolean sign(int x) { return x > 0; } }"}
)


async def missing(judge, task, code):
    result = await judge(task, dedent(code), measures=(MEASURE_RUN, MEASURE_LINT))
    assert result.compiled
    return [f.message.split()[0] for f in result.findings if f.rule == "never-calls-subject"]


async def test_mocked_and_unreached_calls_do_not_count(judge):
    code = """
        from unittest import mock
        import signs

        def test_mocked():
            with mock.patch("signs.sign", return_value=True):
                assert signs.sign(1)

        def test_no_cases():
            for x in []:
                assert signs.sign(x)

        def test_failing():
            assert signs.sign(-1)

        def test_by_a_computed_name():
            assert getattr(signs, "si" + "gn")(1)

        def test_constant():
            assert signs.ZERO == 0

        def test_refused_at_the_door():
            with __import__("pytest").raises(TypeError):
                signs.sign()
        """
    assert await missing(judge, PYTHON, code) == ["test_mocked", "test_no_cases"]


async def test_a_call_at_import_serves_the_tests_that_use_it(judge):
    code = """
        from signs import sign
        RESULT = sign(1)

        def test_shared():
            assert RESULT

        def test_elsewhere():
            assert __name__
        """
    assert await missing(judge, PYTHON, code) == ["test_elsewhere"]


async def test_a_parent_may_call_for_its_subtests(judge):
    code = """
        package signs
        import "testing"
        func TestParent(t *testing.T) {
            got := sign(1)
            t.Run("positive", func(t *testing.T) { if !got { t.Fail() } })
        }
        func TestEmptyTable(t *testing.T) {
            for _, x := range []int{} { if !sign(x) { t.Fail() } }
        }
        """
    assert await missing(judge, GO, code) == ["TestEmptyTable"]


async def test_parameter_sets_count_for_their_method(judge):
    code = """
        import org.junit.jupiter.api.*;
        import org.junit.jupiter.params.*;
        import org.junit.jupiter.params.provider.*;
        class SignsTest {
            @ParameterizedTest @ValueSource(ints = 1)
            void positive(int x) { Assertions.assertTrue(Signs.sign(x)); }
            @Test void shortCircuit() { Assertions.assertTrue(true || Signs.sign(1)); }
        }
        """
    assert await missing(judge, JAVA, code) == ["shortCircuit"]
