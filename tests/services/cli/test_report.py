import csv
import json
import os
import subprocess

import pytest
from markdown_it import MarkdownIt
from typer.testing import CliRunner

from assay.cli.main import app
from assay_languages.errors import InputError
from assay_proto.v1.result_pb2 import Result
from support.command import ASSAY
from support.stored_runs import FAILED, PERFECT, rejected, said, store_run

ROWS = [said("a", "go/1", PERFECT), said("a", "go/2", FAILED), said("b", "go/1", FAILED)]
HOSTILE = [
    '=HYPERLINK("http://example.invalid")',
    "a;@SUM(1)",
    "\t-1+1",
    "<script>x</script> ![i](x.png) | `` *b* www.example.invalid \\|",
    "\x1b[2J[red]x\n# heading\u202e",
]


def report(folder, *flags):
    return CliRunner().invoke(app, ["report", str(folder), *flags], catch_exceptions=False).output


def standings(folder):
    return json.loads((folder / "report.json").read_text())


def contents(folder, pattern="*"):
    return {path.name: path.read_bytes() for path in folder.glob(pattern) if path.is_file()}


def test_rescoring_starts_nothing_and_leaves_the_run_as_it_was(tmp_path, monkeypatch):
    before = contents(store_run(tmp_path, ROWS))
    monkeypatch.setattr(subprocess.Popen, "__init__", lambda *_, **__: pytest.fail("it ran"))
    shown = report(tmp_path, "--profile", "dqe-0.4", "--out", str(tmp_path / "other"))
    assert contents(tmp_path) == before
    assert [m["overall"]["score"]["value"] for m in standings(tmp_path / "other")["models"]] == [
        19,
        4,
    ]
    assert "keeps the points of assay" in shown
    assert {*contents(tmp_path / "other")} == {f"report.{x}" for x in ("html", "md", "json", "csv")}


def test_a_table_in_the_folder_is_found_and_the_flag_overrides_it(tmp_path):
    store_run(tmp_path, ROWS)
    (tmp_path / "models.csv").write_text("model,family,colour\na,A,red\n")
    (tmp_path / "mine.toml").write_text("[models.b]\n")
    shown = report(tmp_path)
    assert "models.csv lacks b." in shown
    assert "Ignored columns of the model table: colour." in shown
    assert (tmp_path / "report.md").read_text().endswith("## Not in the model table\n\n- `b`\n")
    assert "mine.toml lacks a." in report(tmp_path, "--model-table", str(tmp_path / "mine.toml"))


def test_the_order_of_the_responses_changes_nothing(tmp_path):
    for name, rows in ("forward", ROWS), ("backward", ROWS[::-1]):
        report(store_run(tmp_path / name, rows))
    for name in "report.json", "report.md", "report.csv":
        assert contents(tmp_path / "forward", name) == contents(tmp_path / "backward", name)


def test_a_profile_that_needs_another_measure_is_refused(tmp_path):
    with pytest.raises(InputError, match="needs the measure readability"):
        report(store_run(tmp_path, ROWS), "--profile", "checklist")


def graded(grade, *, passed=True):
    status, level = ("PASSED", "CORRECT") if passed else ("FAILED", "INCORRECT")
    return Result(status=f"STATUS_{status}", level=f"LEVEL_{level}", readability={"grade": grade})


def figures(folder):
    """By model, what stands beside its points."""
    return {
        m["model"]: {
            k: e["value"] for k, e in m["overall"]["dimensions"].items() if "points" not in k
        }
        for m in standings(folder)["models"]
    }


def test_pass_at_k_is_for_the_runs_own_k_unless_the_flag_gives_another(tmp_path):
    rows = [said("m", "python/1", graded(50, passed=not run), run=run) for run in range(4)]
    report(store_run(tmp_path, rows, solutions=True, ks=[2]))
    assert figures(tmp_path) == {"m": {"pass@2": 50, "grade": 50}}
    report(tmp_path, "--k", "1,3")
    assert figures(tmp_path) == {"m": {"pass@1": 25, "pass@3": 75, "grade": 50}}


def test_quality_is_also_given_over_the_tasks_that_every_model_solved(tmp_path):
    rows = [said("able", "python/easy", graded(90)), said("able", "python/hard", graded(30))]
    rows += [
        said("weak", "python/easy", graded(80)),
        said("weak", "python/hard", graded(60, passed=False)),
    ]
    report(store_run(tmp_path, rows, solutions=True))
    assert figures(tmp_path) == {
        "able": {"pass@1": 100, "grade": 60, "shared.grade": 90},
        "weak": {"pass@1": 50, "grade": 70, "shared.grade": 80},
    }
    assert "| `weak` | 1 | 80.0 |" in (tmp_path / "report.md").read_text()
    assert 'class="number shared" data-value="80.0"' in (tmp_path / "report.html").read_text()


def test_model_text_stays_text(tmp_path):
    rows = [said(name, "go/1", rejected("expected '<img src=x>|`'")) for name in HOSTILE]
    shown = report(store_run(tmp_path, [*rows, said("plain", "go/2", PERFECT)]))
    assert not {"\x1b", "\u202e"} & set(shown)
    assert "[red]" in shown
    assert {m["model"] for m in standings(tmp_path)["models"]} == {*HOSTILE, "plain"}

    lines = (tmp_path / "report.csv").read_text().splitlines()
    for delimiter in ",;":
        cells = [cell for row in csv.reader(lines, delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.strip().startswith(("=", "+", "-", "@"))]

    tokens = MarkdownIt().enable("table").parse((tmp_path / "report.md").read_text())
    inline = [child for token in tokens for child in token.children or []]
    assert {child.type for child in inline} == {"text", "code_inline"}
    assert {HOSTILE[3], "expected '<img src=x>|`'"} <= {child.content for child in inline}
    assert not [child for child in inline if child.type == "text" and "www." in child.content]
    assert [token.tag for token in tokens if token.type == "heading_open"].count("h1") == 1


def test_a_folder_whose_name_is_not_utf_8_gets_its_report(tmp_path):
    (folder := tmp_path / os.fsdecode(b"caf\xe9")).mkdir()
    subprocess.run([ASSAY, "report", store_run(folder, ROWS)], check=True, capture_output=True)
    assert "caf" in (folder / "report.html").read_text()
