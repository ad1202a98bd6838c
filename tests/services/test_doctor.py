import os
import subprocess
import sys
from pathlib import Path


def doctor(*flags, **settings):
    command = [Path(sys.executable).with_name("assay"), "doctor", *flags]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | settings)


def test_everything_holds_in_every_language():
    done = doctor()
    assert done.returncode == 0, done.stdout
    assert done.stdout.count("ok     CPU time: used more than 1 s of CPU time") == 3


def test_it_says_which_guards_are_open():
    done = doctor("--no-sandbox", "--language", "python")
    assert done.returncode == 1
    assert "FAILS  a sample cannot read a user's file" in done.stdout
    assert "ok     memory" in done.stdout


def test_it_names_a_missing_toolchain(tmp_path):
    done = doctor("--language", "go", ASSAY_TOOLCHAINS="system", PATH=str(tmp_path))
    assert done.returncode == 1
    assert "go is not on PATH" in done.stdout
