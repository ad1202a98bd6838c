from pathlib import Path

import pytest
from typer.testing import CliRunner

from assay.cli import running
from assay.cli.main import app
from assay_languages.errors import InputError

NEEDED = 'tasks = "logic"\nout = "run"\nmodel = ["a", "b"]\nbase-url = "http://localhost/v1"\n'


@pytest.fixture
def read(tmp_path, monkeypatch):
    """What `assay run` would set out to do."""

    def read(text, *flags):
        given = []
        monkeypatch.setattr(running, "run_and_show", lambda *parts: given.extend(parts) or True)
        (tmp_path / "run.toml").write_bytes(text.encode())
        arguments = ["run", *flags, f"--config={tmp_path / 'run.toml'}"]
        done = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return given

    return read


def test_keys_are_flags_and_paths_lie_beside_the_file(read, tmp_path):
    (tmp_path / "w.toml").write_text("[weights]\n")
    more = """
        Max_Tokens = 50
        also-t0 = true
        k = [1, 5]
        model-table = "prices.csv"
        profile = "w.toml"
        parameter = { top_p = 0.9, user = "7", reasoning = { effort = "low" } }
    """
    plan, settings, options, folder = read("\ufeff" + (NEEDED + more).replace("\n", "\r\n"))
    assert (plan.source, folder) == (Path("logic"), tmp_path / "run")
    assert (settings.names, settings.max_tokens) == (["a", "a@t0", "b", "b@t0"], 50)
    assert settings.parameters == {"top_p": 0.9, "user": "7", "reasoning": {"effort": "low"}}
    assert settings.model_table == tmp_path / "prices.csv"
    assert (options.ks, options.profile.name) == ((1, 5), "w.toml")


def test_flags_override_the_file_even_with_their_defaults(read):
    plan, settings, _, folder = read(
        NEEDED + "runs = 3", "mine", "--runs=1", "--model=c", "--out=o"
    )
    assert (plan.source, folder) == (Path("mine"), Path("o"))
    assert (settings.runs, settings.models) == (1, ("c",))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("temprature = 1", "unknown key 'temprature'; did you mean 'temperature'"),
        ("[scoring]\njobs = 1", "unknown key 'scoring'"),
        ("runs = 2.5", "runs: .*valid int"),
        ("runs = true", "runs: it must be one number or text"),
        ("jobs = 0", "jobs: .*1"),
        ('repair = "no"', "repair: it must be true or false"),
        ("base_url = 'x'", "base_url is given twice"),
        ("no-sandbox = true", "only by typing --no-sandbox"),
        ("runs = ", "not valid TOML"),
        ("key = sk-or-secret", "line 5: not valid TOML at 'key = sk-o':"),
    ],
)
def test_a_fault_names_the_file_and_the_key(read, line, message):
    with pytest.raises(InputError, match=rf"run\.toml\b.*{message}"):
        read(NEEDED + line)
