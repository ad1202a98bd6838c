"""HumanEval+ and MBPP+: inputs whose expected values come from the reference solution."""

import json
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from assay.inputs import fields
from assay.inputs.benchmarks.mbpp_plus_types import restored
from assay.inputs.rows import Row
from assay_languages.errors import InputError
from assay_languages.python.language import MANIFEST, NAME
from assay_languages.values import to_data
from assay_proto.v1 import task_pb2 as pb

# evalplus runs solutions in its own environment, where they can import this.
_LIBRARIES = b"numpy\n"

_AS_SETS = (
    *("similar_elements", "find_char_long", "common_in_nested_lists", "extract_singly"),
    *("larg_nnum", "intersection_array", "find_dissimilar", "Diff"),
)
_REGEX_MATCHES = ("check_str", "text_match_three", "text_starta_endb")
# By the first part of the id, and the entry point.
_COMPARISONS = {
    ("HumanEval", "find_zero"): pb.COMPARISON_ROOT,
    ("Mbpp", "are_equivalent"): pb.COMPARISON_ANY_VALUE,
    **{("Mbpp", name): pb.COMPARISON_SAME_MEMBERS for name in _AS_SETS},
    **{("Mbpp", name): pb.COMPARISON_PRESENCE for name in _REGEX_MATCHES},
}


def _pyramid_area(edge: float, height: float) -> int:
    """With the height taken as upright, where the reference takes it along a face."""
    return round(edge**2 + 2 * edge * math.sqrt((edge / 2) ** 2 + height**2))


def _digit_distance(first: int, second: int) -> int:
    """Digit by digit, where the reference sums the digits of the difference."""
    width = max(len(str(first)), len(str(second)))
    pairs = zip(str(first).zfill(width), str(second).zfill(width), strict=True)
    return sum(abs(int(one) - int(other)) for one, other in pairs)


# What evalplus accepts besides the reference's value.
_OTHER_READINGS: dict[tuple[str, str], Callable[..., int]] = {
    ("Mbpp", "sum_div"): lambda number: 0,
    ("Mbpp", "surface_Area"): _pyramid_area,
    ("Mbpp", "digit_distance_nums"): _digit_distance,
}


def recognises(row: Row) -> bool:
    return "base_input" in row


def task(row: Row) -> pb.Task:
    task_id = fields.label(fields.required(row, "task_id"), "task_id")
    prompt, solution, entry_point = (
        fields.text(fields.required(row, field), field)
        for field in ("prompt", "canonical_solution", "entry_point")
    )
    key = task_id.partition("/")[0], entry_point
    calls = pb.Cases(
        tolerance=fields.amount(row.get("atol"), "atol") or 0,
        comparison=_COMPARISONS.get(key, pb.COMPARISON_ALL_CLOSE),
    )
    for group in ("base", "plus"):
        for number, arguments in enumerate(_calls(row, f"{group}_input", task_id), 1):
            case = calls.cases.add(name=f"{group} {number}", group=group)
            case.input = json.dumps(to_data(arguments))
            if reading := _OTHER_READINGS.get(key):
                with suppress(ValueError, TypeError, OverflowError):
                    case.also_right.append(json.dumps(reading(*arguments)))
    return pb.Task(
        task_id=task_id,
        kind=pb.TASK_KIND_WRITE_CODE,
        language=NAME,
        files={MANIFEST: _LIBRARIES},
        source_path="solution.py",
        prompt=prompt,
        references=[prompt + solution],
        entry_point=entry_point,
        calls=calls,
    )


def _calls(row: Row, field: str, task_id: str) -> Iterator[list[Any]]:
    calls = row.get(field) or []
    if not isinstance(calls, list):
        raise fields.wrong_type(field, "a list", calls)
    for number, arguments in enumerate(calls, 1):
        if not isinstance(arguments, list):
            raise fields.wrong_type(f"item {number} of {field}", "a list of arguments", arguments)
        try:
            yield restored(task_id, arguments)
        except (TypeError, ValueError, AttributeError) as error:
            cause = f"item {number} of {field} does not have the types of {task_id}: {error}"
            raise InputError(cause) from None
