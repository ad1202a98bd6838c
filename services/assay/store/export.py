"""Writes results.jsonl."""

import json
import os
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

from google.protobuf.message import Message

from assay_proto.v1.result_pb2 import Result

RESULTS_NAME = "results.jsonl"

_Converter = Callable[[Any], object]


def export_results(results: Iterable[Result], folder: Path) -> None:
    replace_file(folder / RESULTS_NAME, (json.dumps(result_row(result)) for result in results))


def replace_file(path: Path, lines: Iterable[str]) -> None:
    """A reader sees the earlier file or the new one, never a part."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        with draft.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{line}\n" for line in lines)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def result_row(result: Result) -> dict[str, object]:
    row = plain_message(result)
    if not result.HasField("lint"):  # An empty list would claim a clean file.
        del row["findings"]
    if not result.HasField("requirements"):
        del row["unmet_requirements"]
    return row


def plain_message(message: Message) -> dict[str, object]:
    """Protobuf's own JSON mapping would write `STATUS_PASSED`, and is several times slower."""
    plain = {}
    for name, may_be_absent, convert in _fields(message.DESCRIPTOR):
        if not may_be_absent or message.HasField(name):
            value = getattr(message, name)
            plain[name] = convert(value) if convert else value
    return plain


@cache
def _fields(descriptor: Any) -> list[tuple[str, bool, _Converter | None]]:
    return [(field.name, field.has_presence, _converter(field)) for field in descriptor.fields]


def _converter(field: Any) -> _Converter | None:
    convert: _Converter | None = None
    if field.message_type:
        convert = plain_message
    elif enum := field.enum_type:
        prefix = enum.values_by_number[0].name.removesuffix("UNSPECIFIED")
        convert = {
            value.number: value.name.removeprefix(prefix).lower() for value in enum.values
        }.get
    if not field.is_repeated:
        return convert
    return (lambda values: [convert(value) for value in values]) if convert else list
