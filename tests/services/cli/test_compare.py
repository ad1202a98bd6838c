"""`assay compare`, from a file to what it prints."""

import json

import pytest
from typer.testing import CliRunner

from assay.cli.main import app
from assay_languages.errors import InputError
from support.command import Workspace, answer

pytestmark = pytest.mark.filterwarnings("error")

LOW = [1, 3, 2, 5, 4, 2, 3, 1]
HIGH = [4, 5, 6, 7, 9, 4, 7, 5]


def sheet(**models):
    """Each model's scores, on the tasks 0, 1, 2 and so on."""
    rows = (f"{m},{task},{v}\n" for m, values in models.items() for task, v in enumerate(values))
    return "model,task,score\n" + "".join(rows)


def printed(source, *flags):
    arguments = ["compare", str(source), *flags]
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


@pytest.fixture
def shown(tmp_path):
    def run(text, *flags, name="marks.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return printed(tmp_path / name, *flags)

    return run


@pytest.fixture
def compared(shown):
    return lambda text, *flags, **options: json.loads(shown(text, "--json", *flags, **options))


def means(document):
    return {model["model"]: model["mean"] for model in document["models"]}


def test_two_models_get_both_tests_and_a_conclusion(shown):
    lines = shown(sheet(a=LOW, b=HIGH)).splitlines()
    assert "  Welch's t-test: t = -4.126, p = 0.001, df = 13.5, Cohen's d = -2.06" in lines
    assert "  Shared tasks: higher on 0, level on 0, lower on 8" in lines
    assert lines[-1] == (
        "b is significantly higher than a in score on 8 shared tasks (paired t-test, p < 0.001)."
    )


def test_lower_can_be_better(compared):
    found = compared(sheet(a=HIGH, b=LOW), "--lower-is-better")
    assert (list(means(found)), found["pairs"][0]["winner"]) == (["b", "a"], "b")
    assert found["conclusion"].startswith("b is significantly lower than a")


def test_no_significant_difference_is_not_equality(compared):
    found = compared(sheet(a=LOW, b=LOW[::-1]))
    assert found["pairs"][0]["winner"] is None
    assert found["conclusion"].endswith("which does not show that they are equal.")


def test_repeating_runs_adds_no_evidence(compared):
    once = sheet(a=[1, 5, 3, 4], b=[2, 5, 5, 3])
    often = compared(once + once.partition("\n")[2] * 49)
    assert often["pairs"] == compared(once)["pairs"]
    assert (often["models"][0]["tasks"], often["models"][0]["values"]) == (4, 200)


def test_many_runs_of_one_task_allow_no_conclusion(compared):
    found = compared("model,task,score\n" + "a,t,1\na,t,2\nb,t,8\nb,t,9\n" * 20)
    [pair] = found["pairs"]
    assert pair["difference"] == -7
    assert pair["unpaired"] is pair["paired"] is pair["interval"] is None
    assert found["conclusion"].startswith("Nothing can be concluded")


def test_unmeasured_values_are_counted_and_left_out(compared):
    found = compared(sheet(a=[4, "", "N/A", 6], b=[1, 2, 3, "nan"], c=["-"]))
    assert means(found) == {"a": 5, "b": 2, "c": None}
    assert [model["unmeasured"] for model in found["models"]] == [2, 1, 1]


def test_without_shared_tasks_the_unpaired_test_decides_with_a_reservation(compared):
    found = compared(sheet(a=LOW, b=[""] * 8 + HIGH))
    [pair] = found["pairs"]
    assert (pair["decided_by"], pair["paired"], pair["winner"]) == ("unpaired", None, "b")
    assert pair["interval"] == pytest.approx([-5.1, -1.4], abs=0.2)
    assert found["conclusion"].endswith("though the cause may be that their tasks differ.")


def test_a_task_column_of_another_name_must_be_given(compared):
    text = sheet(a=LOW, b=HIGH).replace("task", "Kata")
    assert "provided that no task is repeated" in compared(text)["conclusion"]
    assert compared(text, "--task-column", "kata")["pairs"][0]["decided_by"] == "paired"


@pytest.mark.parametrize(
    ("worse", "better", "flags"),
    [
        ("runtime error", "Compilation Error", []),
        ("incorrect", "partially_correct", []),
        ("O(n^2*log n)", "O(n²)", []),
        ("O(n log(n))", "linear", []),
        ("O(2^n)", "O(1)", []),
        ("B-", "b", ["--order", "B-, B, A"]),
        ("none", "some", ["--order", "none,some"]),
        ("none", "some", ["--order=none", "--order=some"]),
        ("2.0", "1", ["--order", "3,2,1"]),
    ],
)
def test_labels_are_ranked(compared, worse, better, flags):
    [pair] = compared(sheet(a=[worse] * 6, b=[better] * 6 + ["unknown"]), *flags)["pairs"]
    assert (pair["unpaired"]["statistics"], pair["winner"]) == ({"U": 0}, "b")


def test_yes_and_no_are_shares_once_runs_disagree(compared):
    text = sheet(a=["TRUE", "yes", "1"], b=["False", "no", "pass"])
    assert compared(text)["pairs"][0]["paired"]["name"] == "McNemar's exact test"
    assert compared(text + "b,0,true\n")["pairs"][0]["paired"]["name"] == "paired t-test"


def test_holms_correction_can_undo_a_significant_pair(compared):
    text = sheet(a=[3, 4, 6, 5, 4, 6], b=[2, 4, 4, 4, 4, 4], c=[1, 7, 2, 8, 3, 5])
    assert compared(text, "--model=a", "--model=b")["pairs"][0]["winner"] == "a"
    assert compared(text)["conclusion"].startswith("No two models differ significantly")


def test_many_models_fit_a_screen_and_can_be_chosen(shown, compared):
    text = sheet(best=[10 * v + 100 for v in HIGH], **{f"m{n}": LOW for n in range(39)})
    lines = shown(text).splitlines()
    assert len(lines) < 35
    assert lines[-1] == (
        "After Holm's correction, 39 of 780 pairs differ significantly in score; best has the "
        "highest mean, and is shown to be higher than 39 of the other 39 models."
    )
    chosen = compared(text, "--model", "M3?", "--model", "best")
    assert list(means(chosen)) == ["best", *(f"m{n}" for n in range(30, 39))]
    assert all(pair["unpaired"] and pair["paired"] for pair in chosen["pairs"])


def test_a_spreadsheets_file_gives_the_same_result(compared):
    saved = (
        "\ufeffMarks\r\n\r\n Model ;TASK;Score\r\nb;1;3%\r\na;0;1,5%\r\n;;\r\na;1;2%\r\nb;0;4%\r\n"
    )
    assert compared(saved) == compared(sheet(a=[1.5, 2], b=[4, 3]))


def test_a_task_is_the_same_however_its_number_is_written(compared):
    rows = [("a", 0, "1,5"), (" a", "1", 2), ("b", 0.0, "4"), ("b", " 1.0", 3)]
    saved = json.dumps([{"Model": m, "task": task, "score": score} for m, task, score in rows])
    assert compared(saved, name="marks.json") == compared(sheet(a=[1.5, 2], b=[4, 3]))


def test_a_task_may_be_named_for_a_sum(compared):
    text = "model,task,score\na,sum,2\na,sort,4\nb,sum,3\nb,running total,5\n"
    assert means(compared(text)) == {"a": 3, "b": 4}


def test_results_are_read_by_dotted_path(compared):
    rows = [
        {"model": "a", "status": "passed", "mutation": {"score": 0.5}, "findings": [{}, {}]},
        {"model": "a", "status": "harness_error"},
        {"model": "b", "status": "failed", "mutation": {"score": 0.25}, "findings": []},
    ]
    text = "\n".join(json.dumps({"task_id": "t", **row}) for row in rows)
    for metric, expected in {
        "mutation.score": {"a": 0.5, "b": 0.25},
        "findings": {"a": 2, "b": 0},
        "status=passed": {"a": 1, "b": 0},
    }.items():
        assert means(compared(text, "--metric", metric, name="results.jsonl")) == expected


def test_a_run_is_rescored_under_a_profile(tmp_path):
    responses = [
        answer("assert sign(-2) == -1", "assert sign(2) == 1", model="good"),
        {"task_id": "sign", "model": "poor", "response": "No."},
    ]
    Workspace(tmp_path).score(responses, "--measure=run")
    run = tmp_path / "run"
    assert means(json.loads(printed(run, "--json"))) == {"good": 100, "poor": 0}
    assert means(json.loads(printed(run, "--json", "--profile=dqe-0.4"))) == {"good": 15, "poor": 2}


def test_a_name_spelled_in_two_ways_is_pointed_out(compared):
    notes = compared(sheet(gpt=LOW, GPT=HIGH))["notes"]
    assert "2 spellings of 'gpt' count as different models." in notes


def test_model_names_stay_text(shown):
    output = shown(sheet(**{"[red]a[/]": LOW, "b\x1b[2J": HIGH}))
    assert "\x1b" not in output
    assert output.count("[red]a[/]") == output.count("b\\x1b[2J") == 3


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        (sheet(), [], "no rows"),
        (sheet(a=LOW), [], "needs two models, and there is only 'a'"),
        (sheet(a=LOW, b=[""]), [], "only 'a' has any score"),
        (sheet(a=[""], b=[""]), [], "not measured in any row"),
        (sheet(a=[7, "8O"], b=[9]), [], "line 3: score is '8O', which is not a number"),
        (sheet(a=["inf"], b=[9]), [], "line 2: 'inf' is not a number within"),
        (sheet(a=["80%"], b=[0.9]), [], "line 3: '0.9' is ambiguous"),
        (sheet(a=["good"], b=["bad"]), [], r"no known rank.*\(good, bad\).*--order"),
        (sheet(a=["good"], b=["bad"]), ["--order=poor,good"], "'bad', which --order does not"),
        (sheet(a=["good"], b=["bad"]), ["--order=bad,good,bad"], "each once"),
        (sheet(a=["good"], b=["bad"]), ["--metric=score=fine"], "never 'fine'"),
        (sheet(a=LOW, b=LOW), ["--metric=scor"], "no values named 'scor'.*: score"),
        (sheet(a=LOW, b=LOW), ["--task-column=kata"], "no values named 'kata'"),
        (sheet(a=LOW, b=LOW), ["--model=c"], "no model is named 'c'"),
        (sheet(a=LOW, b=LOW), ["--profile=race"], "rescores a run's folder"),
        (sheet(a=[1]) + ",0,5\n", [], "line 3: the row names no model"),
        ("model;task;score\na;1.1;1.500\nb;1.1;2", [], r"line 2: '1\.500' is ambiguous"),
        (sheet(a=[1], b=[2]) + "Total,2,3\n", [], "line 4: 'Total' looks like a row of totals"),
        (sheet(a=[1], b=[2]) + "a,Average:,1\n", [], "line 4: 'Average:' .* count as a task"),
        ("model,task,score\na,sort,1\nb,sort,2\na,TOTAL,1", [], "line 4: 'TOTAL' looks like"),
        ("model,score\na,1\nb,2\nb Total,2", [], "line 4: 'b Total' .* count as a model"),
        (sheet(a=[1]) + "b,,5\n", [], "line 3: the row has no task"),
        (sheet(**{f"m{n}": [1] for n in range(501)}), [], "over the limit of 500"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else None,
)
def test_bad_input_is_named(shown, text, flags, message):
    with pytest.raises(InputError, match=message):
        shown(text, *flags)
