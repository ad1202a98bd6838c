"""format-1/ holds a real run of the first release, with its store as SQL. It must never change."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from assay.inputs import read_responses, read_tasks
from assay.orchestrator import run
from assay.orchestrator.options import Options, implied_measures
from assay.profiles import profile_named
from assay.store import open_store, read_run
from assay_languages.errors import InputError
from assay_languages.limits import with_defaults
from assay_proto.v1.analyzer_pb2 import DescribeResponse
from support.command import ASSAY

RELEASED = Path(__file__).with_name("format-1")


def execute(folder, statement):
    with closing(sqlite3.connect(folder / "run.sqlite")) as database, database:
        return database.execute(statement).fetchall()


def assay(folder, *arguments):
    done = subprocess.run([ASSAY, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def results_in(folder):
    return [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]


def cut_to(released, now):
    """Leaves out the fields added since, and the points, which a release may change."""
    if isinstance(released, dict):
        kept = released.keys() - {"score", "points"}
        return {name: cut_to(released[name], now[name]) for name in kept}
    if isinstance(released, list):
        return [cut_to(*pair) for pair in zip(released, now, strict=True)]
    return now


@pytest.fixture
def folder(tmp_path):
    folder = shutil.copytree(RELEASED, tmp_path / "run", ignore=shutil.ignore_patterns("*.csv"))
    with closing(sqlite3.connect(folder / "run.sqlite")) as database:
        database.executescript((RELEASED / "run.sql").read_text())
    return folder


def test_it_gives_every_result_and_total_again(folder):
    with open_store(folder) as store:
        assert store.task("sign").files["sign.py"].startswith(b"def sign(n):")
        run.export(store, folder, profile_named("assay"))
    released, now = (
        [results_in(it), json.loads((it / "summary.json").read_text())] for it in (RELEASED, folder)
    )
    assert cut_to(released, now) == cut_to(released, released)


def test_it_is_rescored_under_another_profile(folder):
    with read_run(folder, profile_named("dqe-0.4")) as stored:
        assert [result.score for result in stored.results()][:3] == [5, 4, 0]


def test_it_is_reported(folder):
    assay(folder, "report", ".")
    assert "2 tasks, 6 responses" in (folder / "report.html").read_text()
    released, now = ((it / "report.csv").read_text().split("\n")[0] for it in (RELEASED, folder))
    assert set(released.split(",")) <= set(now.split(","))


def test_only_its_missing_result_is_pending_for_the_same_inputs_and_tools(folder):
    execute(folder, "DELETE FROM measurements WHERE rowid = 1")
    ((setup,),) = execute(folder, "SELECT setup FROM analyzers")
    options = Options(implied_measures(()), "smart", profile_named("assay"), with_defaults(), True)
    with open_store(folder) as store:
        rows = read_tasks(folder / "tasks.jsonl"), read_responses(folder / "responses.jsonl")
        assert run.load(store, *rows, options) == (0, 0)
        ledger = store.ledger(DescribeResponse(language="python"), setup, reuse=True)
        ledger.next_wave()
        assert ledger.count_pending() == 1


def test_the_command_resumes_it_with_the_tools_of_today(folder):
    execute(folder, "DELETE FROM measurements WHERE rowid = 1")
    assay(folder, "score", "tasks.jsonl", "responses.jsonl", "--out=.", "--measure=run")
    statuses = ([each["status"] for each in results_in(it)] for it in (folder, RELEASED))
    assert next(statuses) == next(statuses)


@pytest.mark.parametrize("opened", [open_store, read_run])
def test_a_newer_format_is_refused_untouched(folder, opened):
    execute(folder, "PRAGMA user_version = 2")
    before = (folder / "run.sqlite").read_bytes()
    refusal = "has format 2, and this Assay reads up to 1; upgrade Assay"
    with pytest.raises(InputError, match=refusal), opened(folder):
        pass
    assert (folder / "run.sqlite").read_bytes() == before


def test_a_new_store_has_the_same_tables_and_number(folder, tmp_path):
    columns = (
        "SELECT t.name, c.* FROM sqlite_master AS t, pragma_table_info(t.name) AS c ORDER BY 1"
    )
    with open_store(tmp_path):
        pass
    for query in columns, "PRAGMA user_version":
        assert execute(tmp_path, query) == execute(folder, query)
