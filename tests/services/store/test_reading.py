import pytest

from assay.store import open_store, read_run
from assay_languages.errors import InputError
from support.stored_runs import HALF_COVERED, NO_ANSWER, PERFECT, said, store_run


def read(folder):
    with read_run(folder) as run:
        return [(s.result.score, s.response.response, s.code) for s in run.responses()]


def test_responses_come_in_order_with_text_code_and_points(tmp_path):
    folder = store_run(
        tmp_path / "a #1?", [said("m", "go/1", NO_ANSWER), said("m", "go/1", PERFECT)]
    )
    with open_store(folder):
        assert read(folder) == [(0, "", None), (100, "```\ncode 0001\n```", "code 0001")]


def test_a_run_keeps_its_weights_when_their_file_is_gone(tmp_path):
    (weights := tmp_path / "w.toml").write_text("[weights]\ntests-pass = 0\n")
    folder = store_run(tmp_path / "run", [said("m", "go/1", HALF_COVERED)], str(weights))
    weights.unlink()
    assert read(folder)[0][0] == 50


@pytest.mark.parametrize("was_finished", [False, True])
def test_an_unfinished_run_is_refused(tmp_path, was_finished):
    if was_finished:
        store_run(tmp_path, [said("m", "go/1", PERFECT)])
    store_run(tmp_path, [said("m", "go/2", PERFECT)], finish=False)
    with pytest.raises(InputError, match="is unfinished"):
        read(tmp_path)


def test_what_is_no_run_is_refused(tmp_path):
    with pytest.raises(InputError, match="no such folder"):
        read(tmp_path / "absent")
    with pytest.raises(InputError, match="is not a run"):
        read(tmp_path)
    (tmp_path / "run.sqlite").write_text("no database " * 100)
    with pytest.raises(InputError, match="cannot be read as a run's store"):
        read(tmp_path)


def test_a_run_in_a_folder_that_cannot_be_written_is_read(tmp_path, monkeypatch):
    store_run(tmp_path, [said("m", "go/1", PERFECT)])
    # Modes would not bind a test that runs as root.
    monkeypatch.setattr("os.access", lambda *_: False)
    with read_run(tmp_path) as run:
        assert [result.score for result in run.results()] == [100]
        assert not [*tmp_path.glob("run.sqlite-*")]
