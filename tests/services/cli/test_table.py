from rich.console import Console

from assay.cli.table import summary_table
from assay.orchestrator.summary import Summary
from assay.profiles import profile_named
from assay_proto.v1.result_pb2 import STATUS_HARNESS_ERROR, STATUS_PASSED, Result


def passed(model, language, score):
    return Result(model=model, language=language, status=STATUS_PASSED, compiled=True, score=score)


def shown(profile, *results):
    summary = Summary(profile_named(profile), {})
    for result in results:
        summary.add(result)
    console = Console(width=80, color_system=None)
    with console.capture() as capture:
        console.print(summary_table(summary))
    return [line.split() for line in capture.get().splitlines()[2:-1]]


def test_a_model_has_a_total_above_its_languages():
    results = [passed("m", language, 15) for language in ("java", "go") for _ in range(5)]
    assert shown("dqe-0.4", *results) == [
        ["m", "all", "10", "10", "10", "150"],
        ["go", "5", "5", "5", "75"],
        ["java", "5", "5", "5", "75"],
    ]


def test_a_harness_error_does_not_lower_the_mean():
    unjudged = Result(model="m", language="go", status=STATUS_HARNESS_ERROR)
    assert shown("assay", passed("m", "go", 80), unjudged) == [
        ["m", "go", "2", "1", "1", "1", "80.0"]
    ]


def test_a_task_weighs_the_same_however_often_it_was_answered():
    results = [passed("m", "go", score) for score in (100, 100, 100, 0)]
    results[-1].task_id = "other"
    assert shown("assay", *results)[0][-1] == "50.0"


def test_a_name_stays_text():
    (row,) = shown("assay", passed("[/b]:smile:\x1b[2J\u202e\n", "go", 1))
    assert row[0] == r"[/b]:smile:\x1b[2J\u202e\n"


def test_a_long_name_folds_and_leaves_the_figures_whole():
    name = "provider/" + "n" * 90
    rows = shown("assay", passed(name, "python", 100))
    assert "".join(row[0] for row in rows) == name
    assert rows[0][1:] == ["python", "1", "1", "1", "100.0"]
