import json
import sqlite3
from contextlib import closing

import pytest

from assay.orchestrator import run
from assay.orchestrator.options import Options
from assay.profiles import profile_named
from assay.store import export, export_results, open_store
from assay_languages.errors import AssayError, InputError
from assay_languages.limits import with_defaults
from assay_proto.v1.analyzer_pb2 import MEASURE_RUN, DescribeResponse
from assay_proto.v1.result_pb2 import STATUS_PASSED, Result
from assay_proto.v1.task_pb2 import Response, Task

TASK = ("tasks, line 1", Task(task_id="t", language="python", source_path="a.py"))


def load(store, *models, tasks=(TASK,), replace=False):
    options = Options(
        measures=(MEASURE_RUN,),
        extract="smart",
        profile=profile_named("assay"),
        limits=with_defaults(),
        jobs=1,
        sandbox=True,
        reuse=True,
        replace=replace,
        addresses={},
    )
    responses = [("here", Response(task_id="t", model=model, solution=model)) for model in models]
    run.load(store, tasks, responses, options)


def ledger_of(store, *, reuse=True):
    return store.ledger(DescribeResponse(language="python"), "setup", reuse=reuse)


def count_pending(store, **options):
    ledger = ledger_of(store, **options)
    ledger.next_wave()
    return ledger.count_pending()


def measure_all(store, *, cached=False):
    ledger = ledger_of(store)
    for answer in ledger.pending(*ledger.next_wave()):
        ledger.record_result(answer.digest, Result(status=STATUS_PASSED), cached=cached)


def held(store):
    return {result.model: result.status == STATUS_PASSED for result in store.results()}


def execute(folder, script):
    with closing(sqlite3.connect(folder / "run.sqlite")) as database:
        database.executescript(script)


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path) as store:
        load(store, "a", "b")
        measure_all(store)
        yield store


def test_inputs_that_lack_earlier_responses_need_replace(store):
    with pytest.raises(InputError, match="lack 1 of the responses"):
        load(store, "a", "c")
    assert held(store) == {"a": True, "b": True}
    load(store, "a", "c", replace=True)
    assert held(store) == {"a": True, "c": False}


def test_responses_that_never_had_a_result_may_go(tmp_path):
    with open_store(tmp_path) as store:
        load(store, "a")
        load(store, "b")
        assert held(store) == {"b": False}


def test_a_first_command_that_is_refused_leaves_no_store(tmp_path):
    with pytest.raises(InputError, match="already given"), open_store(tmp_path) as store:
        load(store, "a", tasks=[TASK, TASK])
    assert not list(tmp_path.glob("run.*"))


def test_bad_input_leaves_the_store_as_it_was(store):
    with pytest.raises(InputError, match="line 2: the task 't' was already given at tasks, line 1"):
        load(store, "a", "b", tasks=[TASK, ("tasks, line 2", TASK[1])])
    assert held(store) == {"a": True, "b": True}


def test_a_changed_task_has_its_answers_measured_again(store):
    changed = Task(task_id="t", language="python", source_path="a.py", files={"a.py": b"#"})
    load(store, "a", "b", tasks=[("here", changed)])
    assert count_pending(store) == 2


def test_without_reuse_only_what_the_unfinished_round_ran_counts(store):
    load(store, "a", "b", "c")
    measure_all(store, cached=True)
    assert count_pending(store, reuse=False) == 1
    store.finish_round()
    assert count_pending(store, reuse=False) == 3
    assert count_pending(store) == 0


def test_a_failed_export_leaves_the_earlier_file(store, tmp_path):
    def cut_short():
        yield Result()
        raise KeyboardInterrupt

    export_results(store.results(), tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.glob("*results*")}
    with pytest.raises(KeyboardInterrupt):
        export_results(cut_short(), tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.glob("*results*")} == before


def test_a_second_process_writes_the_same_lines_in_ascii(tmp_path, monkeypatch):
    reasons = ["plain", "é\u2028\x85😀\x1b", "x" * 100_000]
    results = [*(Result(reason=reason) for reason in reasons), Result()] * 3
    export_results(results, tmp_path)
    alone = (tmp_path / "results.jsonl").read_text("ascii")
    assert [json.loads(line)["reason"] for line in alone.splitlines()[:3]] == reasons
    monkeypatch.setattr(export, "_WRITTEN_ALONE", 1)
    export_results(results, tmp_path)
    assert (tmp_path / "results.jsonl").read_text("ascii") == alone


def test_a_second_process_that_fails_leaves_no_results(tmp_path, monkeypatch):
    monkeypatch.setattr(export, "_WRITTEN_ALONE", 1)
    monkeypatch.setenv("PYTHONHOME", str(tmp_path))
    with pytest.raises(OSError, match=r"cannot write .*results\.jsonl: "):
        export_results([Result(reason="x" * 10_000)] * 50, tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda run: execute(run, "CREATE TABLE cats (name)"), "another program's database"),
        (lambda run: (run / "run.sqlite").write_text("notes " * 50), "file is not a database"),
        (lambda run: (run / "results.jsonl").write_text("{}"), "not a run of Assay's"),
    ],
)
def test_a_foreign_file_is_refused_untouched(tmp_path, make, message):
    make(tmp_path)
    (path,) = tmp_path.iterdir()
    before = path.read_bytes()
    with pytest.raises(AssayError, match=message), open_store(tmp_path):
        pass
    assert path.read_bytes() == before
