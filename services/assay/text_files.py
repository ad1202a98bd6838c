"""Reads the text files that people write by hand."""

import io
import tomllib
from pathlib import Path
from typing import Any

from assay_languages.errors import InputError
from assay_languages.limits import MIB


def read_text(path: Path, max_bytes: int = 64 * MIB) -> str:
    """Without a byte-order mark, and with every line ended by a line feed."""
    with path.open("rb") as file:
        data = file.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise InputError(f"{path}: the file is over the limit of {max_bytes // MIB} MiB")
    try:
        return io.StringIO(data.decode("utf-8-sig"), newline=None).read()
    except UnicodeDecodeError:
        raise InputError(f"{path}: the text is not UTF-8; save the file as UTF-8") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None
