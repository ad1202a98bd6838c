import re

import pytest
from rich.text import Text

from assay.cli.table import print_table, summary_table
from assay.orchestrator.summary import Summary
from assay.profiles import profile_named
from assay.store.store import TaskFacts
from assay_proto.v1.analyzer_pb2 import MEASURE_LINT, MEASURE_RUN
from assay_proto.v1.result_pb2 import STATUS_HARNESS_ERROR, STATUS_PASSED, Count, Mutation, Result


def passed(model, language, score):
    return Result(model=model, language=language, status=STATUS_PASSED, compiled=True, score=score)


@pytest.fixture
def shown(capsys, monkeypatch):
    def shown(profile, *results, columns=80, terminal=True, measures=(MEASURE_RUN,)):
        monkeypatch.setenv("COLUMNS", str(columns))
        monkeypatch.setenv("TTY_COMPATIBLE", str(int(terminal)))
        summary = Summary(profile_named(profile), {}, {"t": TaskFacts("go")}, measures)
        for result in results:
            summary.add(result)
        print_table(summary_table(summary))
        lines = Text.from_ansi(capsys.readouterr().out).plain.splitlines()
        return [line.split() for line in lines[2:] if not re.match(r"[A-Z]", line)]

    return shown


def test_a_model_has_a_total_above_its_languages(shown):
    results = [passed("m", language, 15) for language in ("java", "go") for _ in range(5)]
    assert shown("dqe-0.4", *results) == [
        ["m", "all", "10", "10", "10", "150"],
        ["go", "5", "5", "5", "75"],
        ["java", "5", "5", "5", "75"],
    ]


def test_a_harness_error_does_not_lower_the_mean(shown):
    unjudged = Result(model="m", language="go", status=STATUS_HARNESS_ERROR)
    assert shown("assay", passed("m", "go", 80), unjudged) == [
        ["m", "go", "2", "1", "1", "1", "80.0"]
    ]


def test_a_task_weighs_the_same_however_often_it_was_answered(shown):
    results = [passed("m", "go", score) for score in (100, 100, 100, 0)]
    results[-1].task_id = "other"
    assert shown("assay", *results)[0][-1] == "50.0"


def test_a_name_stays_text(shown):
    (row,) = shown("assay", passed("[/b]:smile:\x1b[2J\u202e\n", "go", 1))
    assert row[0] == r"[/b]:smile:\x1b[2J\u202e\n"


def test_a_long_name_folds_and_leaves_the_figures_whole(shown):
    name = "provider/" + "n" * 90
    rows = shown("assay", passed(name, "python", 100))
    assert "".join(row[0] for row in rows) == name
    assert rows[0][1:] == ["python", "1", "1", "1", "100.0"]


def test_a_narrow_terminal_loses_no_name_or_figure(shown):
    assert shown("assay", passed("thorough", "go", 100), columns=30) == [
        ["thorough", "go", "1", "1", "1", "100.0"]
    ]


def test_a_pipe_gets_each_name_on_one_line(shown):
    (row,) = shown("assay", passed("n" * 90, "go", 100), terminal=False)
    assert row[0] == "n" * 90


def test_what_was_not_run_is_not_shown_as_failing(shown):
    read = Result(model="m", language="go")
    assert shown("assay", read, measures=[MEASURE_LINT]) == [["m", "go", "1", "-"]]


def test_test_files_show_their_coverage_and_kills(shown):
    result = passed("m", "go", 70)
    result.task_id = "t"
    result.coverage.statements.MergeFrom(Count(covered=999, total=1000))
    result.mutation.MergeFrom(Mutation(killed=1, total=2, score=0.5))
    assert shown("assay", result)[0][-3:] == ["99%", "50%", "70.0"]


def test_a_whole_percentage_is_not_rounded_down(shown):
    result = passed("m", "go", 15)
    result.mutation.CopyFrom(Mutation(killed=29, total=50, score=29 / 50))
    result.task_id = "t"
    assert "58%" in shown("assay", result)[0]
