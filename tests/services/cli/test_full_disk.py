"""The real command on a small tmpfs, mounted where only the test's own processes see it."""

import os
import subprocess

import pytest

from assay_languages.cache import shelf
from support.command import ASSAY, Workspace, answer

# A failing test must stay one, and a passing one must not fail for want of room.
RESPONSES = [
    answer("assert sign(1) == 1"),
    answer("assert sign(1) == 2"),
    answer("with open('note', 'wb') as file: file.write(bytes(30 << 20))"),
]
UNDISTURBED = ["passed", "failed", "passed"]


@pytest.fixture
def work(tmp_path):
    mounting = ["unshare", "--mount", "mount", "-t", "tmpfs", "none", tmp_path]
    if subprocess.run(mounting, capture_output=True).returncode:
        pytest.skip("this account cannot mount a tmpfs")
    work = Workspace(tmp_path)
    work.write("responses.jsonl", RESPONSES)
    return work


def score_twice(work, disk, size, **variables):
    """On a disk of that size, and again once it has grown. Gives the first one's end."""
    score = f"'{ASSAY}' score tasks.jsonl responses.jsonl --out run --measure run --jobs 1"
    script = f"""
        mkdir -p '{disk}' && mount -t tmpfs -o size={size} none '{disk}' || exit
        {score} > /dev/null 2> said; echo $?
        mount -o remount,size=1g '{disk}' && {score} > /dev/null && cp run/results.jsonl .
    """
    done = subprocess.run(
        ["unshare", "--mount", "sh", "-c", script],
        cwd=work.folder,
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert work.statuses(".") == UNDISTURBED
    return int(done.stdout), (work.folder / "said").read_text()


def test_a_full_run_folder_stops_the_command_and_it_resumes(work):
    code, said = score_twice(work, "run", "512k")
    assert code == 2
    assert said.startswith("assay: cannot write run/run.sqlite: database or disk is full.")
    assert said.count("\n") == 1


def test_a_disk_that_fills_under_an_answer_gives_no_verdict(work):
    code, said = score_twice(work, shelf("scratch"), "80m")
    assert code == 2
    assert said.startswith(f"assay: the disk that holds {shelf('scratch')} is full")


def test_a_full_cache_of_results_is_named(work):
    code, said = score_twice(work, shelf("results"), "64k")
    assert code == 2
    assert said.startswith("assay: the cache of results cannot be used: database or disk is full")


def test_a_small_run_needs_no_room_in_the_temporary_folder(work):
    temporary = work.folder / "tmp"
    assert score_twice(work, temporary, "4k", TMPDIR=str(temporary))[0] == 0
