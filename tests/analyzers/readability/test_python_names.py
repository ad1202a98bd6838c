import pytest

from assay_languages.python.review import sort_out
from assay_proto.v1.result_pb2 import Finding


@pytest.mark.parametrize(
    ("code", "name", "is_fault"),
    [
        ("N806", "面积", False),
        ("N806", "MAX_2", False),
        ("N806", "maxSize", True),
        ("N801", "形状", False),
        ("N801", "MY_SHAPE", True),
    ],
)
def test_a_name_with_no_letter_case_keeps_to_the_style_guide(code, name, is_fault):
    finding = Finding(rule=f"ruff/{code}", message=f"The name `{name}` is in the wrong case")
    assert bool(sort_out([finding], b"").style) == is_fault
