import sys
import venv

import pytest

from assay_languages.errors import InputError
from assay_languages.python.pyproject import pyproject_of
from assay_languages.python.stock import why_not_warm
from assay_languages.sandbox.folders import write_files
from assay_proto.v1.analyzer_pb2 import MEASURE_MUTATION
from assay_proto.v1.task_pb2 import ENGINE_STOCK, ENGINE_WARM
from support.judge import outcomes, status
from support.tasks import make_task

ONE = "def one():\n    return 1\n"
FIXTURE = "import pytest\n@pytest.fixture\ndef "
PACKAGES = f"lib/python3.{sys.version_info.minor}/site-packages"
both_engines = pytest.mark.parametrize("engine", [ENGINE_WARM, ENGINE_STOCK], ids=["warm", "stock"])


def environment(project, installed):
    venv.create(project / ".venv", symlinks=True)
    write_files(project / ".venv" / PACKAGES, {p: text.encode() for p, text in installed.items()})
    return str(project / ".venv")


@both_engines
async def test_settings_conftests_and_package_data(judge, engine):
    files = {
        "lib/shop/price.py": "from .rates import RATE\ndef price(n):\n    return n * RATE\n",
        "lib/shop/rates.py": "from importlib.resources import files\n"
        "RATE = int(files('shop').joinpath('rate.txt').read_text())",
        "lib/shop/rate.txt": "3",
        "lib/shop/__init__.py": "import importlib.metadata as m\nVERSION = m.version('my-shop')",
        "pyproject.toml": """
            project = {name = "My.Shop", version = "1.2"}
            tool.setuptools.packages.find.where = ["lib"]
            [tool.pytest.ini_options]
            addopts = "--strict-markers --import-mode=importlib -m 'not slow'"
            markers = ["slow"]
            pythonpath = ["tests/help"]
        """,
        "conftest.py": f"{FIXTURE}count(): return 1",
        "tests/unit/conftest.py": f"{FIXTURE}count(count): return count + 1",
        "tests/help/expected.py": "SIX = 6",
    }
    code = """
import pytest, shop.price, expected
def test_price(count, tmp_path, monkeypatch): assert shop.price.price(count) == expected.SIX
def test_version(): assert shop.VERSION == "1.2"
@pytest.mark.slow
def test_slow(): assert False
"""
    task = make_task("python", files, test_path="tests/unit/test_price.py", engine=engine)
    result = await judge(task, code)
    assert outcomes(result) == {"test_price": "passed", "test_version": "passed"}, result.reason
    assert result.HasField("coverage")
    assert not result.coverage.uncovered_lines


@both_engines
async def test_the_environment_is_used_but_not_the_saved_project(judge, tmp_path, engine):
    write_files(tmp_path, {"code/mod.py": b"def one(): return 'saved'"})
    installed = {
        "editable.pth": str(tmp_path / "code"),
        "plug.py": f"{FIXTURE}unit(): return 1",
        "plug-1.0.dist-info/METADATA": "Name: plug\nVersion: 1.0",
        "plug-1.0.dist-info/entry_points.txt": "[pytest11]\nplug = plug",
    }
    files = {"code/mod.py": ONE, "requirements.txt": "-e ."}
    folder = environment(tmp_path, installed)
    task = make_task("python", files, test_path="test_it.py", environment=folder, engine=engine)
    code = f"""
import pytest, mod
def test_one(unit): assert mod.one() == unit
def test_saved(): pytest.raises(OSError, open, {str(tmp_path / "code/mod.py")!r})
"""
    result = await judge(task, code, [MEASURE_MUTATION])
    assert outcomes(result) == {"test_one": "passed", "test_saved": "passed"}, result.reason
    assert engine == ENGINE_STOCK or result.mutation.score == 1


@both_engines
async def test_plugins_for_coverage_and_parallel_runs_stand_aside(judge, engine):
    settings = """
        dependency-groups.test = ["pytest-cov==7.0.0", "pytest-xdist==3.8.0"]
        tool.pytest.ini_options.addopts = "--cov=mod --cov-fail-under=100 -n 2"
    """
    files = {"mod.py": f"{ONE}def two():\n    return 2\n", "pyproject.toml": settings}
    result = await judge(
        make_task("python", files, engine=engine), "from mod import one\ndef test_it(): one()"
    )
    assert (status(result), list(result.coverage.uncovered_lines)) == ("passed", [4]), result.reason


async def test_a_module_is_compiled_ahead_and_again_when_it_changes(judge):
    code = "import os, mod, other\ndef test_it(): print(mod.N, os.path.exists(other.__cached__))"
    for number in (1, 2):
        task = make_task("python", {"mod.py": "from other import N", "other.py": f"N = {number}"})
        assert (await judge(task, code)).output.stdout == f"{number} True\n"


@pytest.mark.parametrize(
    ("installed", "reason"),
    [
        ({}, None),
        ({"pytest-9.0.1.dist-info/METADATA": "", "pytest_cov-7.0.0.dist-info/METADATA": ""}, None),
        ({"pytest-8.3.0.dist-info/METADATA": ""}, "its environment has pytest 8"),
    ],
)
def test_another_pytest_needs_the_stock_engine(tmp_path, installed, reason):
    task = make_task("python", {"mod.py": ONE}, environment=environment(tmp_path, installed))
    assert why_not_warm(task) == reason


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"mod.py": "from numba import njit"}, "numba"),
        ({"mod.py": ONE, "conftest.py": "def pytest_cmdline_main(config): pass"}, "conftest.py"),
    ],
)
def test_what_the_warm_workers_would_distort_is_named(files, cause):
    assert cause in why_not_warm(make_task("python", files))


def test_another_python_needs_the_stock_engine_and_must_still_exist(tmp_path):
    base = (
        "base/bin/python3.99",
        "base/lib/python3.99/os.py",
        "env/lib/python3.99/site-packages/a",
    )
    settings = f"home = {tmp_path}/base/bin".encode()
    write_files(
        tmp_path, dict.fromkeys((*base, "env/bin/python"), b"") | {"env/pyvenv.cfg": settings}
    )
    task = make_task("python", {"mod.py": ONE}, environment=str(tmp_path / "env"))
    assert why_not_warm(task) == "its environment has python3.99"
    (tmp_path / base[0]).unlink()
    with pytest.raises(InputError, match=r"python3\.99, is missing"):
        why_not_warm(task)


def test_any_other_folder_is_no_environment(tmp_path):
    with pytest.raises(InputError, match="not a virtual environment"):
        why_not_warm(make_task("python", {"mod.py": ONE}, environment=str(tmp_path)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\ufeff[project]\r\ndependencies = ['a>=1']\r\n", ["a>=1"]),
        ("[dependency-groups]\ntests = ['a']\ndev = ['b']\ndocs = ['c']", ["a"]),
        (
            "[dependency-groups]\ndev=[{include-group='x'}]\nx=['a', {include-group='dev'}]",
            ["a"],
        ),
        (
            "[project]\nname = 'My_App'\noptional-dependencies = {test = ['my-app[x]'], x = ['a']}",
            ["a"],
        ),
        ("project = 1\ndependency-groups = {test = 'a'}", []),
    ],
)
def test_pyproject_names_the_libraries_that_tests_need(text, expected):
    assert pyproject_of({"pyproject.toml": text.encode()}).requirements() == expected


def test_a_broken_pyproject_is_named():
    with pytest.raises(InputError, match=r"pyproject\.toml is not valid TOML.*line 2"):
        pyproject_of({"pyproject.toml": b"[project]\nname = = 1\n"})
