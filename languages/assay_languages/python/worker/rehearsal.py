"""Tests that the zygote runs once, so that no child pays for pytest's first uses of things."""

import unittest
from unittest import mock

import pytest


@pytest.fixture
def spy() -> mock.Mock:
    return mock.MagicMock(return_value=1)


@pytest.mark.parametrize(("text", "items"), [(str(n), [n]) for n in range(8)])
def test_comparisons(text: str, items: list[int]) -> None:
    assert text.isdigit()
    assert len(items) == pytest.approx(1.0)
    with pytest.raises(ValueError, match="invalid"):
        int(f"{text}!")
    assert (items, text)[items[0] % 2] == ([0], "1")[items[0] % 2]


class TestFixtures:
    def test_mock(self, spy: mock.Mock) -> None:
        with mock.patch("os.getcwd", spy):
            assert spy() is not None
        spy.assert_called_once_with()


class Cases(unittest.TestCase):
    def test_equal(self) -> None:
        self.assertEqual([1], [2])  # noqa: PT009
