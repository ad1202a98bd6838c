import pytest

from assay_analyzers.solutions.compare import is_right
from assay_proto.v1.task_pb2 import Case, Cases, Comparison, Task


@pytest.mark.parametrize(
    ("rule", "tolerance", "actual", "expected", "right"),
    [
        ("unspecified", 0, "[1.0, NaN]", "[1,NaN]", True),
        ("unspecified", 0, '{"$tuple": [1]}', "[1]", False),
        ("unspecified", 0, '{"$set": [2, 1]}', '{"$set": [1, 2]}', True),
        ("unspecified", 0, '{"$object": "A"}', '{"$object": "A"}', False),
        ("unspecified", 0.1, '{"$dict": [[1, 0.55]]}', '{"$dict": [[1, 0.5]]}', True),
        ("unspecified", 0.1, "101", "100", False),
        ("unspecified", 0, '{"$set": 1}', "1", False),
        pytest.param(
            "unspecified", 0, f'{{"$int": "{10**5000:x}"}}', "1" + "0" * 5000, True, id="big"
        ),
        pytest.param("unspecified", 0, "[" * 100_000, "[]", False, id="deep"),
        ("any_order", 0, '[[2.0], "a", [10], null]', '[null, [10], [2], "a"]', True),
        ("any_order", 0, "[1, 1, 2]", "[1, 2, 2]", False),
        ("all_close", 0, "[0.1000009]", "[0.1]", True),
        ("all_close", 0, "[0.100002]", "[0.1]", False),
        ("all_close", 0, "1.0000001", "1", False),
        ("all_close", 0, "1", "1.0000001", False),
        ("all_close", 1e-4, "10000.5", "10000.0", False),
        ("all_close", 1e-4, "1000000000050.0", "1e12", True),
        ("all_close", 1e-4, "1.0", "Infinity", False),
        ("same_members", 0, "[2, 1, 1]", '{"$tuple": [1, 2]}', True),
        ("same_members", 0, "[1]", "[1, 2]", False),
        ("presence", 0, "true", '{"$object": "Match"}', True),
        ("presence", 0, "false", "null", True),
        ("presence", 0, '{"$object": "Match"}', "null", False),
        ("any_value", 0, "false", "true", True),
        ("any_value", 0, '{"$object": "A"}', "true", False),
    ],
)
def test_values(rule, tolerance, actual, expected, right):
    cases = Cases(comparison=Comparison.Value(f"COMPARISON_{rule.upper()}"), tolerance=tolerance)
    assert is_right(actual, expected, Case(), Task(calls=cases)) == right


@pytest.mark.parametrize(
    ("tolerance", "actual", "expected", "right"),
    [
        (0, "a \r\nb\n\n", "a\nb", True),
        (0, " a", "a", False),
        (0, "1.0", "1", False),
        (0.01, "x 0.333", "x 0.33", True),
        (0.01, "y 0.333", "x 0.33", False),
    ],
)
def test_text(tolerance, actual, expected, right):
    assert is_right(actual, expected, Case(), Task(streams=Cases(tolerance=tolerance))) == right
