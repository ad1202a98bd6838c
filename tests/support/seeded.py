"""Property tests that draw the same examples on every run, and store none."""

from hypothesis import HealthCheck, settings


def seeded(examples):
    # The health checks include timed ones, which a busy machine would fail.
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )
