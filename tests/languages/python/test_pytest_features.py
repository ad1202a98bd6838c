import pytest

from support.judge import outcomes, status

# Either file makes the worker configure pytest anew, after the fork.
pytestmark = pytest.mark.parametrize("files", [{}, {"conftest.py": ""}], ids=["late", "early"])


async def test_classes_and_parameter_sets(run, files):
    code = """
        class TestSign:
            @pytest.mark.parametrize("number", [1, -1, 1])
            def test_positive(self, number):
                assert sign(number) == 1
    """
    assert outcomes(await run(code, files)) == {
        "TestSign::test_positive[1_0]": "passed",
        "TestSign::test_positive[-1]": "failed",
        "TestSign::test_positive[1_1]": "passed",
    }


async def test_unittest_classes(run, files):
    code = """
        import unittest
        class Cases(unittest.IsolatedAsyncioTestCase):
            def setUp(self): self.one = sign(1)
            async def test_async(self): self.assertEqual(self.one, 1)
            def test_error(self): {}["key"]
            def test_failure(self): self.assertEqual(self.one, 2)
            @unittest.expectedFailure
            def test_known(self): self.fail()
            @unittest.skip("later")
            def test_skip(self): pass
        if __name__ == "__main__":
            unittest.main()
    """
    found = outcomes(await run(code, files))
    assert list(found.values()) == ["passed", "errored", "failed", "skipped", "skipped"]


async def test_each_subtest_is_a_test(run, files):
    code = """
        import unittest
        class Cases(unittest.TestCase):
            def test_many(self):
                for number in (1, -1):
                    with self.subTest(number=number):
                        self.assertEqual(sign(number), 1)
        def test_fixture(subtests):
            for number in (1, None):
                with subtests.test("same"):
                    sign(number)
            assert False
    """
    assert outcomes(await run(code, files)) == {
        "Cases::test_many (number=1)": "passed",
        "Cases::test_many (number=-1)": "failed",
        "test_fixture [same]": "passed",
        "test_fixture [same] #2": "errored",
        "test_fixture": "failed",
    }


async def test_built_in_fixtures_and_mocks(run, files):
    code = """
        import logging, os, warnings
        from unittest import mock
        def test_tmp_path(tmp_path): (tmp_path / "file").write_text("text")
        def test_capsys(capsys):
            print("out")
            assert capsys.readouterr().out == "out\\n"
        def test_capfd(capfd):
            os.write(2, b"err")
            assert capfd.readouterr().err == "err"
        def test_caplog(caplog):
            logging.warning("careful")
            assert caplog.messages == ["careful"]
        def test_warns():
            with pytest.warns(DeprecationWarning): warnings.warn("old", DeprecationWarning)
        def test_cache(cache, record_property): cache.set("a/b", 1)
        def test_monkeypatch(monkeypatch):
            monkeypatch.setattr("builtins.input", lambda: "3")
            assert input() == "3"
        def test_mocks_left_on():
            for name in ("os.write", "os.getpid", "json.dumps", "builtins.open"):
                mock.patch(name).start()
    """
    result = await run(code, files)
    assert list(outcomes(result).values()) == ["passed"] * 8
    assert (result.output.stdout, result.output.stderr) == ("", "")


async def test_each_kind_of_parameter_gets_its_fixture_or_its_default(run, files):
    code = """
        import functools
        from unittest import mock
        @pytest.fixture
        def one(): return 1
        def passing_on(test): return functools.wraps(test)(lambda *a, **k: test(*a, **k))
        def test_by_name(*rest, one, **more): assert one == 1
        def test_default(one=2): assert one == 2
        def test_named_default(*, one=2): assert one == 2
        def test_local(): one = 1
        @passing_on
        def test_wrapped(one): assert one == 1
        @mock.patch("os.getcwd")
        def test_patched(getcwd, one): assert one == 1
        def test_by_position(one, /): pass
    """
    assert list(outcomes(await run(code, files)).values()) == [*["passed"] * 6, "errored"]


async def test_a_test_can_tell_where_and_under_what_it_runs(run, files):
    code = """
        import os
        def test_it(request):
            assert request.node.location == ("test_sign.py", 3, "test_it")
            assert os.environ["PYTEST_VERSION"] == pytest.__version__
    """
    result = await run(code, files)
    assert status(result) == "passed", result.reason


async def test_errors_around_a_test_are_not_lost(run, files):
    code = """
        @pytest.fixture
        def before(): raise KeyError("before")
        @pytest.fixture
        def after():
            yield
            raise KeyError("after")
        def test_setup(before): pass
        def test_teardown(after): pass
        def test_both(after): assert sign(1) == 2
        def test_unknown(absent): pass
    """
    result = await run(code, files)
    assert result.tests.errored == 4
    assert [test.message for test in result.tests.results] == [
        "in setup: KeyError: 'before'",
        "in teardown: KeyError: 'after'",
        "assert 1 == 2\nThen in teardown: KeyError: 'after'",
        "in setup: FixtureLookupError: fixture 'absent' not found",
    ]


async def test_an_expected_failure_never_passes(run, files):
    code = """
        @pytest.mark.xfail
        def test_fails(): assert False
        @pytest.mark.xfail
        def test_passes(): pass
    """
    result = await run(code, files)
    assert (status(result), result.tests.skipped) == ("no_tests", 2)
    strict = await run("\n@pytest.mark.xfail(strict=True)\ndef test_passes(): pass", files)
    assert status(strict) == "failed"


async def test_a_comparison_is_evaluated_once_in_order_and_keeps_nothing(run, files):
    code = """
        import weakref
        class Thing: pass
        def test_order():
            numbers = iter([1, 2, 3])
            assert next(numbers) < next(numbers)
            assert (last := next(numbers)) == last
        def test_lifetime():
            thing = Thing()
            reference = weakref.ref(thing)
            assert reference() is thing
            del thing
            assert not reference()
    """
    assert (await run(code, files)).tests.passed == 2


async def test_python_by_name_is_the_one_that_runs_the_tests(run, files):
    code = """
        import subprocess, sys
        @pytest.mark.parametrize("name", ["python", "python3"])
        def test_it(name):
            line = [name, "-c", "import sign, sys; print(sys.version)"]
            assert subprocess.check_output(line, text=True).strip() == sys.version
    """
    result = await run(code, files)
    assert (status(result), result.tests.passed) == ("passed", 2)
