import sys

import pytest
from typer.testing import CliRunner

from assay.cli.main import app
from assay_languages.errors import SetupError


def test_without_the_extra_the_flag_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "ray", None)
    arguments = ["score", "tasks", "responses", f"--out={tmp_path}/run", "--ray=127.0.0.1:6379"]
    with pytest.raises(SetupError, match=r"pip install '\.\[ray\]'"):
        CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert not (tmp_path / "run").exists()
