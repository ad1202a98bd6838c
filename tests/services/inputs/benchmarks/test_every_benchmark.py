"""A row of each public benchmark, saved in other ways and damaged at random."""

import gzip
import json
from contextlib import suppress
from itertools import product

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from assay.inputs import read_tasks
from assay.inputs.benchmarks import ADAPTERS
from assay.inputs.tasks import admit_task, row_of, task_of
from assay_languages.errors import InputError
from support.seeded import seeded

PYTHON = "import math\n\n\ndef one():\n    return 1\n\n\n@cache\ndef NAME(n):\n"
JAVA = "import java.util.*;\n\nclass Solution {\n    public int NAME(int n) {\n"
GO = "package main\n\nfunc one() int { return 1 }\n\nfunc NAME(n int) int {\n"
BODY = "    return n\n"
CHECKS = "the checks\nof NAME\n"


def program(prompt, **fields):
    return {"prompt": prompt, "canonical_solution": BODY, "test": CHECKS, **fields}


def multipl_e(prompt, language):
    return {"name": "HumanEval_0", "language": language, "prompt": prompt, "tests": CHECKS}


ROWS = {
    "python humaneval": program(PYTHON, task_id="HumanEval/0", entry_point="NAME"),
    "python mbxp": program(PYTHON, task_id="MBPP/1", language="python", entry_point="NAME"),
    "python humaneval-x": program(PYTHON, task_id="Python/0", declaration=""),
    "python multipl-e": multipl_e(PYTHON, "py"),
    "python evalplus": program(
        PYTHON, task_id="HumanEval/0", entry_point="NAME", base_input=[[1]], plus_input=[[2.5]]
    ),
    "python mbpp": {
        "task_id": 2,
        "text": "Return it.",
        "code": PYTHON + BODY,
        "test_list": ["assert abs(NAME(1)) == 1"],
    },
    "python classeval": {
        "task_id": "ClassEval_0",
        "skeleton": "import numpy\nclass NAME: ...\n",
        "class_name": "NAME",
        "test": CHECKS,
    },
    "java mbxp": program(JAVA, task_id="MBJP/1", language="java", entry_point="NAME"),
    "java humaneval-x": program(JAVA, task_id="Java/0", declaration=""),
    "java multipl-e": multipl_e(JAVA, "java"),
    "go mbxp": program(GO, task_id="MBGP/1", language="go", entry_point="NAME"),
    "go humaneval-x": program(GO, task_id="Go/0", declaration="", test_setup='import "testing"\n'),
    "go multipl-e": multipl_e(GO, "go_test.go"),
}
FIELDS = sorted({"kind", *(field for row in ROWS.values() for field in row)})
CODE = {"prompt", "canonical_solution", "test", "tests", "code", "skeleton", "test_setup"}
OTHER_NAMES = {"java": "Java", "go": "golang", "go_test.go": "Go", "python": "Python3", "py": "PY"}

benchmarks = st.sampled_from(sorted(ROWS))
junk = st.recursive(
    st.sampled_from([None, True, -1, 1e400, "", " ", "go", "\ud83d", "def", "class A", "\0"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("a"), inner),
    max_leaves=3,
)


def read(row):
    task = task_of(row)
    admit_task(task)
    return task


@pytest.mark.parametrize("benchmark", ROWS)
@seeded(10)
@given(st.text("abZ_9é", max_size=6).map("f".__add__))
def test_one_adapter_finds_the_language_and_the_entry_point(benchmark, name):
    row = json.loads(json.dumps(ROWS[benchmark]).replace("NAME", name))
    language = benchmark.split()[0]

    task = read(row)

    seen = {**row, "language": language} if "language" in row else row
    assert sum(adapter.recognises(seen) for adapter in ADAPTERS) == 1
    assert (task.language, task.entry_point.split(".")[-1]) == (language, name)
    assert read(row_of(task)) == task


@seeded(100)
@given(benchmarks, st.sets(st.sampled_from(FIELDS)), st.sampled_from(["", "\ufeff"]), st.booleans())
def test_nulls_line_ends_and_a_languages_other_names_change_nothing(benchmark, nulls, mark, crlf):
    row = dict.fromkeys(nulls) | ROWS[benchmark]
    for field in CODE & ROWS[benchmark].keys():
        row[field] = mark + row[field].replace("\n", "\r\n" if crlf else "\n")
    row["language"] = OTHER_NAMES.get(row.get("language"))

    assert read(row) == read(ROWS[benchmark])


@seeded(30)
@given(junk)
@example(-1)
@example(" ")
def test_a_row_with_any_field_damaged_is_read_or_refused_but_never_crashes(value):
    for row, field in product(ROWS.values(), FIELDS):
        with suppress(InputError):
            task = read(row | {field: value})
            assert task.task_id
            assert task.WhichOneof("check")


def test_a_gzipped_array_of_all_gives_the_same_tasks(tmp_path):
    rows = {read(row).task_id: row for row in ROWS.values()}.values()
    saved = json.dumps([*rows], indent=1).replace("\n", "\r\n").encode("utf-8-sig")
    (tmp_path / "all.json.gz").write_bytes(gzip.compress(saved))

    assert [task for _, task in read_tasks(tmp_path / "all.json.gz")] == [*map(read, rows)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"language": "ruby"}, "unknown language 'ruby'"), ({"tests": None}, "no public benchmark")],
)
def test_a_row_that_no_adapter_reads_is_explained(change, cause):
    with pytest.raises(InputError, match=cause):
        read(ROWS["java multipl-e"] | change)
