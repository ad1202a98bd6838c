"""What was released keeps working. docs/compatibility.md has the promise."""

import runpy
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parent.parent / "scripts/public_names.py"


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(SCRIPT))


def test_no_public_name_is_gone_or_changed(script):
    lost = script["lacking"](script["listed"](), script["names"]())
    assert not lost, "Programs depend on these. Keep them, and add what is new beside them."


def test_every_public_name_is_listed(script):
    new = script["lacking"](script["names"](), script["listed"]())
    assert not new, "If these are meant to last for ever, run scripts/public_names.py."
