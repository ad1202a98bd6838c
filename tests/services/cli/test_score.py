"""`assay score` from end to end, on the real Python analyzer."""

import subprocess
import sys

import pytest

from support.command import ASSAY, Workspace, answer

WHOLE = answer("assert sign(-2) == -1", "assert sign(2) == 1")
HALF = answer("assert sign(2) == 1")
WRONG = answer("assert sign(2) == 7")


@pytest.fixture
def work(tmp_path):
    return Workspace(tmp_path)


def test_each_response_gets_a_result_in_input_order(work):
    done = work.score(
        [
            {**WHOLE, "model": "good", "run": 0, "input_tokens": 12},
            {**HALF, "model": "fair"},
            {**WRONG, "model": "poor"},
            {"task_id": "sign", "model": "poor", "response": None},
            {"task_id": "sign", "model": "poor", "response": "I cannot help with that."},
        ],
        "--measure=run",
    )
    whole, half, wrong, absent, prose = work.results()
    assert work.statuses() == ["passed", "passed", "failed", "provider_error", "no_code"]
    assert [result["score"] for result in work.results()] == [100, 76.19, 0, 0, 0]
    assert (whole["run"], whole["usage"], whole["task_suspect"]) == (0, {"input_tokens": 12}, False)
    assert half["coverage"]["branches"] == {"covered": 1, "total": 2}
    assert (wrong["tests"]["passed"], wrong["tests"]["results"][0]["outcome"]) == (0, "failed")
    assert absent["compiled"] is prose["compiled"] is absent["response"]["no_error"] is False
    assert not {"tests", "coverage", "run", "usage"} & set(prose)
    assert [line.split() for line in done.stdout.splitlines()[2:5]] == [
        ["good", "python", "1", "1", "1", "100%", "100.0"],
        ["fair", "python", "1", "1", "1", "66%", "76.2"],
        ["poor", "python", "3", "1", "0", "66%", "0.0"],
    ]
    assert done.stderr == "Results are in run/results.jsonl\n"


def test_code_that_runs_but_is_too_deep_to_examine_is_pointed_out(work):
    done = work.score([answer("sign(1" + " + 1" * 600 + ")")], "--measure=run,maintainability")
    assert work.statuses() == ["passed"]
    assert "quality measures, since the code is too large or too deeply" in done.stderr


def test_a_file_given_twice_over_is_pointed_out(work):
    said = work.score(
        [{**WHOLE, "run": 1}, {**WHOLE, "run": 1}, WHOLE, WHOLE], "--measure=run"
    ).stderr
    assert "count as further samples: 1\n" in said


def test_identical_work_is_run_once_within_and_across_runs(work):
    work.write("tasks.jsonl", [work.task, {**work.task, "task_id": "twin"}])
    chatty = {**WHOLE, "response": "Here you are:\n\n" + WHOLE["response"]}
    responses = [WHOLE, chatty, {**WHOLE, "task_id": "twin"}]
    work.score(responses)
    assert work.answers_run() == 1
    work.score(responses, out="other")
    assert work.answers_run("other") == 0
    assert work.results("other") == work.results()
    work.score(responses, "--no-cache", out="other")
    assert work.answers_run("other") == 1


def test_only_new_and_changed_responses_run(work):
    work.score([{**WHOLE, "run": 1}, {**HALF, "run": 2}])
    done = work.score([{**WHOLE, "run": 1}, {**WRONG, "run": 2}, answer("sign(0)", run=3)])
    assert work.statuses() == ["passed", "failed", "passed"]
    assert work.answers_run() == 4
    assert "Responses that changed, and get new results: 1" in done.stderr


def test_another_profile_runs_nothing_and_another_limit_runs_again(work):
    chatty = answer("print('x' * 2_000_000)", "assert sign(1) + sign(-1) == 0")
    work.score([chatty])
    work.score([chatty], "--profile=dqe-0.4")
    assert (work.results()[0]["score"], work.answers_run()) == (15, 1)
    work.score([chatty], "--output-mib=1")
    assert work.statuses() == ["output_limit"]


def test_a_failing_reference_marks_its_task(work):
    work.write("tasks.jsonl", [{**work.task, "references": ["def test_x():\n    assert False\n"]}])
    done = work.score([WHOLE])
    assert (work.results()[0]["task_suspect"], work.statuses()) == (True, ["passed"])
    assert "The task sign is suspect" in done.stderr


def test_a_task_that_does_not_compile_costs_only_its_own_responses(work):
    broken = {**work.task, "task_id": "broken", "files": {"sign.py": "def sign(:\n"}}
    work.write("tasks.jsonl", [work.task, broken])
    done = work.score([WHOLE, {**WHOLE, "task_id": "broken"}], expect=1)
    assert "cannot be prepared: tasks.jsonl, line 2: " in done.stderr.splitlines()[0]
    assert work.statuses() == ["passed", "harness_error"]


def test_a_missing_toolchain_stops_the_run(work):
    files = {"go.mod": "module a\n", "a.go": "package a\n"}
    task = {**work.task, "language": "go", "files": files, "source_path": "a.go"}
    work.write("tasks.jsonl", [task])
    bare = {"ASSAY_TOOLCHAINS": "system", "PATH": str(work.folder), "GOROOT": ""}
    done = work.score([{"task_id": "sign", "solution": "package a"}], env=bare, expect=2)
    assert done.stderr.startswith("assay: the go analyzer cannot start: ")
    assert done.stderr.count("\n") == 1


def test_long_and_odd_folders_do_not_matter(work):
    folder = work.folder / ("é ?%" * 30)
    folder.mkdir()
    (work.folder / "grpc.py").write_text("raise SystemExit('imported from the wrong folder')")
    work.score([WHOLE], out=folder / "run", env={"TMPDIR": str(folder)})
    assert work.statuses(folder / "run") == ["passed"]


@pytest.mark.parametrize(
    ("responses", "flags", "message"),
    [
        ([WHOLE, {**WHOLE, "task_id": "sing"}], [], "responses.jsonl, line 2: unknown task 'sing'"),
        ([WHOLE], ["--cpu-seconds=nan"], "The limit cpu_seconds is nan"),
        ([WHOLE], ["--measure=run,luck"], "unknown measure 'luck'"),
        ([WHOLE], ["--extract=first"], "unknown extraction rule 'first'"),
        ([WHOLE], ["--out", ""], "--out is empty"),
        ([WHOLE], ["--profile=kind"], "unknown profile 'kind'"),
        ([WHOLE], ["--analyzer=python"], "--analyzer is 'python'"),
        ([WHOLE], ["--analyzer=python=unix:absent.sock"], "no python analyzer answers at unix:"),
    ],
)
def test_bad_input_gets_one_message_before_work_starts(work, responses, flags, message):
    done = work.score(responses, *flags, expect=2)
    assert done.stderr.startswith(f"assay: {message}")
    assert done.stderr.count("\n") == 1
    assert not (work.folder / "run" / "analyzers.log").exists()


@pytest.mark.parametrize("command", [[], ["score"], ["tasks", "list"]])
def test_help_loads_nothing_heavy(command):
    line = [sys.executable, "-X", "importtime", ASSAY, *command, "--help"]
    loaded = set(subprocess.run(line, capture_output=True, text=True, check=True).stderr.split())
    assert "typer" in loaded
    assert not {"asyncio", "grpc", "google.protobuf", "pydantic", "rich", "tree_sitter"} & loaded


def test_the_version_is_shown():
    assert subprocess.check_output([ASSAY, "--version"], text=True).startswith("assay 0.")


def test_a_bug_has_its_own_exit_code_and_a_saved_traceback(tmp_path):
    code = "import assay.cli.main as m; m.app = lambda **_: 1 / 0; m.main()"
    env = {"TMPDIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    (saved,) = tmp_path.iterdir()
    assert done.returncode == 3
    assert str(saved) in done.stderr
    assert "ZeroDivisionError" in saved.read_text()


def test_repeated_measures_add_up(work):
    work.score([answer("assert sign(2) == 1")], "--measure=run", "--measure=readability")
    [result] = work.results()
    assert (result["status"], "readability" in result, "mutation" in result) == (
        "passed",
        True,
        False,
    )


def test_where_nothing_can_be_run_nothing_is_counted_as_not_compiling(work):
    work.write("tasks.jsonl", [{"task_id": "a", "kind": "write-code", "language": "python"}])
    done = work.score([{"task_id": "a", "solution": "x = 1"}], "--measure=run,maintainability")
    assert "Responses" in done.stdout
    assert "Compiled" not in done.stdout
    assert '"compiled"' not in (work.folder / "run/summary.json").read_text()
