"""Reads responses from a file of rows."""

from collections.abc import Iterator
from pathlib import Path

from assay.inputs import fields
from assay.inputs.rows import Row, read_rows
from assay_languages.errors import InputError
from assay_languages.limits import MAX_RESPONSE_BYTES, MIB
from assay_proto.v1.task_pb2 import Response, Usage

_ANSWER_FIELDS = ("response", "solution", "completion")
# Room for JSON's escapes, and for fields that Assay ignores.
_MAX_ROW_SIZE = 32 * MIB


def read_responses(path: Path) -> Iterator[tuple[str, Response]]:
    """Yields each well-formed response with its origin, or raises InputError."""
    origin = None
    for origin, row in read_rows(path, _MAX_ROW_SIZE):
        with fields.located(origin):
            response = _response(row)
        yield origin, response
    if origin is None:
        raise InputError(f"{path}: it holds no responses")


def _response(row: Row) -> Response:
    response = Response(
        task_id=fields.label(fields.required(row, "task_id"), "task_id"),
        model=fields.label(row.get("model"), "model"),
        run=fields.whole_number(row.get("run"), "run"),
        usage=_usage(row),
    )
    if field := _answer_field(row):
        answer = fields.text(row[field], field)
        if len(answer.encode()) > MAX_RESPONSE_BYTES:
            raise InputError(f"the {field} is over the limit of {MAX_RESPONSE_BYTES // MIB} MiB")
        setattr(response, field, answer)
    return response


def _answer_field(row: Row) -> str | None:
    """None stands for a provider error."""
    if not any(field in row for field in _ANSWER_FIELDS):
        raise InputError(
            "the row has none of the fields 'response', 'solution' and 'completion'; "
            'for a provider error, write "response": null'
        )
    given = [field for field in _ANSWER_FIELDS if row.get(field) is not None]
    filled = [field for field in given if row[field] != ""] or given[:1]
    if len(filled) > 1:
        raise InputError(f"the row has both {filled[0]!r} and {filled[1]!r}; keep one")
    return filled[0] if filled else None


def _usage(row: Row) -> Usage | None:
    nested = row.get("usage")
    values = {**nested, **row} if isinstance(nested, dict) else row

    def tokens(*names: str) -> int | None:
        name = next((name for name in names if values.get(name) is not None), None)
        return fields.whole_number(values[name], name) if name else None

    usage = Usage(
        input_tokens=tokens("input_tokens", "prompt_tokens"),
        output_tokens=tokens("output_tokens", "completion_tokens"),
        reasoning_tokens=tokens("reasoning_tokens"),
        cost=fields.amount(values.get("cost"), "cost"),
    )
    return usage if usage.ListFields() else None
