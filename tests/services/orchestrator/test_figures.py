import json

import pytest
from rich.console import Console

from assay.cli.quality_tables import quality_tables
from assay.inputs.requirements import read_requirements
from assay.orchestrator.summary import Summary
from assay.orchestrator.summary_file import export_summary
from assay.profiles import profile_named
from assay.store.store import TaskFacts
from assay_proto.v1.analyzer_pb2 import MEASURE_READABILITY, MEASURE_RUN, Measure
from assay_proto.v1.result_pb2 import Result


def demanding(**requirements):
    timed = bool({"time", "space"} & {*requirements})
    return TaskFacts("go", has_workloads=timed, requirements=read_requirements(requirements))


TASKS = {
    "easy": TaskFacts("go"),
    "hard": TaskFacts("go"),
    "unchecked": TaskFacts("go", has_checks=False),
    "timed": TaskFacts("go", has_workloads=True),
    "camel": demanding(function_names="camel"),
    "snake": demanding(function_names="snake", variable_names="snake"),
    "short": demanding(max_line_length=60),
    "commented": demanding(comments="line"),
    "helper": demanding(function_count=2),
    "for": demanding(loops="for"),
    "fast": demanding(time="linear"),
    "lean": demanding(space="constant"),
}


def result(task_id, status="passed", model="m", broken=(), **fields):
    met = {f.name: f.name not in broken for f, _ in TASKS[task_id].requirements.ListFields()}
    level = "LEVEL_CORRECT" if status == "passed" else "LEVEL_INCORRECT"
    verdict = {"status": f"STATUS_{status.upper()}", "level": level} if status else {}
    return Result(
        task_id=task_id, model=model, language="go", requirements=met or None, **verdict, **fields
    )


def used(time, space):
    return {"time": {"used": 1, "index": time}, "space": {"used": 1, "index": space}}


def summarised(results, profile="race", measures=None):
    summary = Summary(profile_named(profile), {}, TASKS, measures or Measure.values())
    for each in results:
        summary.profile.score(each)
        summary.add(each)
    return summary


@pytest.fixture
def totals(tmp_path):
    def totals(*results, **settings):
        export_summary(summarised(results, **settings), tmp_path)
        return {
            t["model"]: t for t in json.loads((tmp_path / "summary.json").read_text())["totals"]
        }

    return totals


def test_acc_if_needs_both_and_a_harness_error_counts_for_nothing(totals):
    results = [
        result("snake"),
        result("snake", broken=["variable_names"]),
        result("snake", "failed"),
        result("snake", "failed"),
        result("snake", "harness_error"),
    ]
    requirement = {"function_names": "snake", "variable_names": "snake"}
    assert totals(*results)["m"]["requirements"] == [
        {"requirement": requirement, "tasks": 1, "acc": 50, "if": 75, "acc_if": 25}
    ]


def test_the_score_follows_races_weights(totals):
    total = totals(
        result("easy", maintainability={"index": 80}),
        result("hard", "failed", maintainability={"index": 100}),
        result("camel"),
        result("snake", broken=["function_names"]),
        result("short"),
        result("commented", "failed"),
        result("helper"),
        result("for", broken=["loops"]),
        result("fast", efficiency=used(90, 1)),
        result("lean", efficiency=used(1, 30)),
    )["m"]
    assert total["race"] == {
        "correctness": 50,
        "rn": 50,
        "rl": 100,
        "rc": 0,
        "readability": 50,
        "mi": 40,
        "mc": 100,
        "maintainability": 70,
        "ni_t": 90,
        "ni_s": 30,
        "efficiency": 60,
        "score": 57.5,
    }
    assert total["score"] == 57.5


def test_a_part_without_tasks_or_its_measure_is_absent(totals):
    results = result("easy"), result("timed", "no_code"), result("short")
    race = totals(*results, measures=[MEASURE_RUN])["m"]["race"]
    assert race == {"correctness": 50, "rl": 100, "readability": 100, "score": 75}


def test_without_a_run_there_is_only_if(totals):
    results = result("short", None), result("short", "no_code", broken=["max_line_length"])
    total = totals(*results, profile="assay", measures=[MEASURE_READABILITY])["m"]
    assert total["requirements"] == [{"requirement": {"max_line_length": 60}, "tasks": 1, "if": 50}]
    assert not {"race", "score", "pass_at_k"} & {*total}


def test_a_task_without_checks_has_no_pass_rate(totals):
    assert not {"race", "pass_at_k"} & {*totals(result("unchecked", "no_code"))["m"]}


def test_failing_costs_ni_only_where_there_is_a_scale(totals):
    both = totals(result("timed", efficiency=used(80, None)), result("timed", "failed", "other"))
    assert (both["m"]["race"]["ni_t"], both["other"]["race"]["ni_t"]) == (80, 0)
    assert not any("ni_s" in total["race"] for total in both.values())


def graded(task_id, status, model, grade, time="LINEAR"):
    measured = {
        "readability": {"grade": grade, "rules": {"comments": grade > 50}},
        "maintainability": {"index": grade, "smells": [{}] * (grade < 50)},
        "complexity": {"time": f"BOUND_{time}", "space": "BOUND_CONSTANT"},
    }
    return result(task_id, status, model, **measured)


def two_models():
    return [
        graded("easy", "passed", "able", 100),
        graded("easy", "failed", "able", 60),
        graded("hard", "passed", "able", 40, "CUBIC"),
        graded("easy", "passed", "timid", 90),
        result("hard", "no_code", "timid"),
    ]


def test_solving_only_easy_tasks_earns_nothing_on_the_shared_ones(totals):
    both = totals(*two_models())
    able = both["able"]["quality"]
    assert (able["tasks"], able["grade"], able["smells"]) == (2, 60, 0.5)
    assert (able["time"]["linear"], able["time"]["cubic"], able["time"]["logn"]) == (0.5, 0.5, 0)
    assert able["rules"]["comments"] == 0.5
    assert both["timid"]["quality"]["grade"] == 90
    shared = {
        m: (t["shared_quality"]["tasks"], t["shared_quality"]["grade"]) for m, t in both.items()
    }
    assert shared == {"able": (1, 100), "timid": (1, 90)}


def shown(*results):
    console = Console(width=80, color_system=None)
    with console.capture() as capture:
        console.print(*quality_tables(summarised(results)))
    return [" ".join(line.split()) for line in capture.get().splitlines()]


def test_a_table_is_shown_only_for_what_was_measured():
    rows = shown(result("snake"))
    assert "m function_names=snake variable_names=snake 1 100.0 100.0 100.0" in rows
    assert "readability 100.0 RN 100.0" in rows
    assert not any("Grade" in row or "Time" in row for row in rows)

    rows = shown(*two_models())
    assert "able all 2 60.0 60.0 0.0 0.0 0.0 0.5 0.0" in rows
    assert "shared 1 linear 100% constant 100%" in rows
    assert not any("Acc.IF" in row for row in rows)
    assert "No task was solved by every model" in shown(*two_models()[1:])
