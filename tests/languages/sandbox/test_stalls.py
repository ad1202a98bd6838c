"""The meter's clock, which a test can move faster than a machine could be made to stall."""

import subprocess
from unittest.mock import Mock

import pytest

from assay_languages.limits import with_defaults
from assay_languages.sandbox.process import allowance
from assay_languages.sandbox.warden import meter


@pytest.fixture
def limit_after(monkeypatch):
    clock = Mock(return_value=0)
    monkeypatch.setattr(meter, "time", Mock(monotonic=clock))
    monkeypatch.setattr(meter, "waits_for_machine", lambda _: False)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, start_new_session=True) as sleeper:
        watching = meter.Meter(sleeper.pid, allowance(with_defaults()), from_birth=True)

        def limit_after(*gaps):
            for gap in gaps:
                clock.return_value += gap
                limit = watching.look(host_is_stalled=lambda: False)
            return limit

        yield limit_after


def test_sleeping_past_the_wall_limit_is_the_codes_own_doing(limit_after):
    assert limit_after(*[0.5] * 70) == "wall"


def test_a_pause_of_the_machine_is_not(limit_after):
    assert limit_after(100) is None
    assert limit_after(300) == "stalled"
