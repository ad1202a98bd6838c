"""Writes results.jsonl."""

import codecs
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from io import BytesIO
from itertools import chain, islice
from json.encoder import encode_basestring_ascii
from pathlib import Path
from typing import IO, Any, cast

import orjson
from google.protobuf import proto
from google.protobuf.message import Message

from assay_proto.v1.result_pb2 import Result

RESULTS_NAME = "results.jsonl"

# Past these, a second process is worth its start. It spells each result while we score the next.
_WRITTEN_ALONE = 5000
_BUFFER_BYTES = 32 * 1024
_JSON_ESCAPES = "assay.json"

_Converter = Callable[[Any], Any]


def export_results(results: Iterable[Result], folder: Path) -> None:
    results = iter(results)
    with _replacing(folder / RESULTS_NAME) as file:
        file.writelines(map(_line, islice(results, _WRITTEN_ALONE)))
        if following := list(islice(results, 1)):
            file.flush()
            _write_in_another_process(chain(following, results), file)


def replace_file(path: Path, lines: Iterable[str]) -> None:
    """A line may quote a file's name, which need not be UTF-8."""
    with _replacing(path) as file:
        file.writelines(f"{line}\n".encode(errors="backslashreplace") for line in lines)


def result_row(result: Result) -> dict[str, object]:
    row = plain_message(result)
    if not result.HasField("lint"):  # An empty list would claim a clean file.
        del row["findings"]
    if not result.HasField("requirements"):
        del row["unmet_requirements"]
    return row


def plain_message(message: Message) -> dict[str, object]:
    """Protobuf's own JSON mapping would write `STATUS_PASSED`, and is several times slower."""
    return _message_converter(message.DESCRIPTOR)(message)


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """A reader sees the earlier file or the new one, never a part."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        draft.unlink(missing_ok=True)


def _write_in_another_process(results: Iterable[Result], file: IO[bytes]) -> None:
    with subprocess.Popen(
        # -P keeps modules in the user's folder from shadowing ours.
        [sys.executable, "-P", "-c", f"import {__name__} as it; it._spell_standard_input()"],
        bufsize=_BUFFER_BYTES,
        stdin=subprocess.PIPE,
        stdout=file,
        stderr=subprocess.PIPE,
        # Ctrl-C then reaches only us, and cannot pass for a fault of the writer.
        start_new_session=True,
    ) as writer:
        with suppress(BrokenPipeError):
            for result in results:
                proto.serialize_length_prefixed(result, cast(BytesIO, writer.stdin))
        _, complaint = writer.communicate()
    if writer.returncode:
        cause = complaint.decode(errors="replace").strip().rpartition("\n")[2]
        raise OSError(cause or "its writer was killed")


def _spell_standard_input() -> None:
    source = cast(BytesIO, sys.stdin.buffer)
    with open(sys.stdout.fileno(), "wb", _BUFFER_BYTES) as output:
        while (result := proto.parse_length_prefixed(Result, source)) is not None:
            output.write(_line(result))


def _line(result: Result) -> bytes:
    """In ASCII, so that no reader takes a character that a model wrote for the end of a line."""
    line = orjson.dumps(result_row(result), option=orjson.OPT_APPEND_NEWLINE)
    return line if line.isascii() else line.decode().encode("ascii", _JSON_ESCAPES)


def _escape(error: Any) -> tuple[str, int]:
    return encode_basestring_ascii(error.object[error.start : error.end])[1:-1], error.end


codecs.register_error(_JSON_ESCAPES, _escape)


@cache
def _message_converter(descriptor: Any) -> Callable[[Any], dict[str, object]]:
    fields = [(field.name, field.has_presence, _converter(field)) for field in descriptor.fields]

    def plain(message: Any) -> dict[str, object]:
        row = {}
        for name, may_be_absent, convert in fields:
            if not may_be_absent or message.HasField(name):
                row[name] = convert(getattr(message, name)) if convert else getattr(message, name)
        return row

    return plain


def _converter(field: Any) -> _Converter | None:
    convert: _Converter | None = None
    if field.message_type:
        convert = _message_converter(field.message_type)
    elif enum := field.enum_type:
        prefix = enum.values_by_number[0].name.removesuffix("UNSPECIFIED")
        convert = {
            value.number: value.name.removeprefix(prefix).lower() for value in enum.values
        }.get
    if not field.is_repeated:
        return convert
    # A slice is a list, and is made much faster than by iterating.
    return (lambda values: [*map(convert, values[:])]) if convert else lambda values: values[:]
