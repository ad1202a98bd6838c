"""Reads the text that people bring. It is UTF-8, and no other encoding is guessed."""

import gzip
import io
import re
import sys
import tomllib
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from assay_languages.errors import InputError
from assay_languages.limits import MIB
from assay_proto.v1.task_pb2 import Task

STANDARD_INPUT = Path("-")
GZIP_SUFFIX = ".gz"

_TOML_PLACE = re.compile(r"(.*) \(at line (\d+), column (\d+)\)")
# Little of what follows a fault is shown, since it may be a key pasted in the wrong place.
_SHOWN_BEFORE, _SHOWN_AFTER = 60, 3


def source_name(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


def format_of(path: Path) -> str:
    """`.csv` for `marks.csv` and for `MARKS.CSV.gz`."""
    return Path(path.name.lower().removesuffix(GZIP_SUFFIX)).suffix


@contextmanager
def opened(path: Path) -> Iterator[io.BufferedIOBase]:
    """Its bytes, unpacked if it is named as gzip. A fault in reading is an InputError."""
    try:
        if path == STANDARD_INPUT:
            with open(sys.stdin.fileno(), "rb", closefd=False) as piped:
                yield piped
        else:
            with gzip.open(path) if path.suffix.lower() == GZIP_SUFFIX else path.open("rb") as file:
                yield file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(
            f"{path}: the gzip data is damaged or cut short: {error}; "
            f"if the file is already unpacked, take {GZIP_SUFFIX} off its name"
        ) from None
    except OSError as error:
        raise InputError(f"{source_name(path)}: {error.strerror}") from None


def read_text(path: Path, max_bytes: int = 64 * MIB) -> str:
    """Without a byte-order mark, and with every line ended by a line feed."""
    with opened(path) as file:
        data = file.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise InputError(f"{path}: the file is over the limit of {max_bytes // MIB} MiB")
    try:
        return io.StringIO(data.decode("utf-8-sig"), newline=None).read()
    except UnicodeDecodeError as error:
        raise not_utf8(source_name(path), error) from None


def not_utf8(name: str, error: UnicodeDecodeError, first_line: int = 1) -> InputError:
    """`first_line` is the one on which the bytes that were being decoded begin."""
    line = first_line + error.object.count(b"\n", 0, error.start)
    return InputError(
        f"{name}, line {line}: the byte 0x{error.object[error.start]:02X} is not UTF-8; "
        "save the file as UTF-8 text, not as UTF-16, ANSI, a workbook or an archive"
    )


def plain(text: str) -> str:
    """Without a byte-order mark or CRLF, which say how it was saved and not what it means."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def text_in(task: Task, path: str) -> str:
    """One of its files, to be read rather than run. Empty if there is none."""
    return plain(task.files.get(path, b"").decode(errors="replace"))


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        # Before Python 3.14, only the message holds the place.
        if not (place := _TOML_PLACE.fullmatch(str(error))):
            raise InputError(f"{path}: not valid TOML: {error}") from None
        cause, line, column = place[1], int(place[2]), int(place[3])
        shown = text.split("\n")[line - 1][max(column - _SHOWN_BEFORE, 0) : column + _SHOWN_AFTER]
        raise InputError(
            f"{path}, line {line}: not valid TOML at {shown!r}: {cause}; "
            "text needs plain quotes, a decimal a point, and a path / for each \\"
        ) from None
