"""Reads responses, in Assay's format and in those of other harnesses."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count
from pathlib import Path

from assay.inputs import fields
from assay.inputs.rows import Row, named, read_rows
from assay.inputs.sample_folders import problem_files, solution_rows
from assay.text_files import source_name
from assay_languages.errors import InputError
from assay_languages.limits import MAX_RESPONSE_BYTES, MAX_TASK_BYTES, MIB
from assay_proto.v1.task_pb2 import Response, Usage

ANSWER_FIELDS = {
    "response": "response",
    "solution": "solution",
    "completion": "completion",
    "generation": "completion",
}
"""The field of Response that each field of a row fills."""
OVERSIZE = "oversize"
"""The finish reason of a reply that Assay itself cut."""

# No field of a real row, so that it can stand for one of bigcode's lists.
_LIST = "\0generations"
# Room for JSON's escapes, for many samples in a row, and for fields that Assay ignores.
_MAX_ROW_SIZE = MAX_TASK_BYTES


def read_responses(
    path: Path, task_ids: Callable[[], Sequence[str]] = tuple
) -> Iterator[tuple[str, Response]]:
    """Yields each well-formed response with its origin, or raises InputError.

    `task_ids` gives them in input order, for the formats that do not spell them out.
    """
    task_ids, positions = cache(task_ids), count()
    found = False
    for origin, row in _rows(path, task_ids):
        with fields.located(origin):
            if _LIST in row:
                task_id = _task_at(next(positions), task_ids())
                samples = _samples({"task_id": task_id}, "solution", row[_LIST])
            else:
                samples = responses_in(row)
        for response in samples:
            found = True
            yield origin, response
    if not found:
        raise InputError(f"{source_name(path)}: it holds no responses")


def _rows(path: Path, task_ids: Callable[[], Sequence[str]]) -> Iterator[tuple[str, Row]]:
    if not path.is_dir():
        yield from read_rows(path, _MAX_ROW_SIZE, lists_as=_LIST)
    elif problems := problem_files(path):
        for problem in problems:
            yield from read_rows(problem, _MAX_ROW_SIZE)
    else:
        yield from solution_rows(path, task_ids())


def _task_at(position: int, task_ids: Sequence[str]) -> str:
    if position >= len(task_ids):
        raise InputError(
            f"lists of samples go with the tasks by position, and this is list {position + 1:,} "
            f"for only {len(task_ids):,} tasks"
        )
    return task_ids[position]


def _samples(shared: Row, field: str, answers: object) -> list[Response]:
    if not isinstance(answers, list):
        raise fields.wrong_type("completions", "a list", answers)
    return [response_of({**shared, "run": run, field: text}) for run, text in enumerate(answers)]


def responses_in(row: Row) -> list[Response]:
    """One, unless it is a row of MultiPL-E's."""
    if row.get("completions") is None or any(map(row.get, ANSWER_FIELDS)):
        return [response_of(row)]
    shared = {"task_id": row.get("task_id", row.get("name")), "model": row.get("model")}
    return _samples(shared, "completion", row["completions"])


def response_of(row: Row) -> Response:
    response = Response(
        task_id=fields.label(fields.required(row, "task_id"), "task_id"),
        model=fields.label(row.get("model"), "model"),
        run=fields.whole_number(row.get("run"), "run"),
        usage=_usage(row),
        finish_reason=_remark(row, "finish_reason"),
    )
    if field := _answer_field(row):
        answer = fields.text(row[field], field)
        _check_size(field, answer)
        setattr(response, ANSWER_FIELDS[field], answer)
    else:
        response.error = _remark(row, "error")
    return response


def is_cut_off(response: Response) -> bool:
    return response.finish_reason in ("length", OVERSIZE)


def check_response(response: Response) -> None:
    if field := response.WhichOneof("answer"):
        _check_size(field, getattr(response, field))


def _check_size(field: str, answer: str) -> None:
    if len(answer.encode()) > MAX_RESPONSE_BYTES:
        raise InputError(
            f"the {field} is over the limit of {MAX_RESPONSE_BYTES // MIB} MiB; "
            "cut it short, or set it to null to have it count as a sample that fails"
        )


def _remark(row: Row, field: str) -> str:
    """Other harnesses keep objects and flags under these names, which are ignored."""
    return fields.text(row[field], field) if isinstance(row.get(field), str) else ""


def _answer_field(row: Row) -> str | None:
    """None stands for a provider error."""
    if not any(field in row for field in ANSWER_FIELDS):
        raise InputError(
            f"the row has none of the fields {', '.join(map(repr, ANSWER_FIELDS))}; "
            'for a provider error, write "response": null'
        )
    given = [field for field in ANSWER_FIELDS if row.get(field) is not None]
    filled = [field for field in given if row[field] != ""] or given[:1]
    # evalplus writes a solution beside the completion that it was made from.
    if len(filled) > 1 and filled[0] != "solution":
        raise InputError(f"the row has both {filled[0]!r} and {filled[1]!r}; keep one")
    return filled[0] if filled else None


def _usage(row: Row) -> Usage | None:
    nested = row.get("usage")
    values = row
    if isinstance(nested, dict):
        values = named(nested) | {field: value for field, value in row.items() if value is not None}

    def tokens(*names: str) -> int | None:
        name = next((name for name in names if values.get(name) is not None), None)
        return fields.whole_number(values[name], name) if name else None

    from_tokens = values.get("cost_from_tokens")
    usage = Usage(
        input_tokens=tokens("input_tokens", "prompt_tokens"),
        output_tokens=tokens("output_tokens", "completion_tokens"),
        reasoning_tokens=tokens("reasoning_tokens"),
        cost=fields.amount(values.get("cost"), "cost"),
        latency_seconds=fields.amount(values.get("latency_seconds"), "latency_seconds"),
        attempts=fields.whole_number(values.get("attempts"), "attempts"),
        cost_from_tokens=None
        if from_tokens is None
        else fields.flag(from_tokens, "cost_from_tokens"),
    )
    return usage if usage.ListFields() else None
