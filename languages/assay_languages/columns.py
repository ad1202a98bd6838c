"""Makes a tool's columns count code points."""

from collections.abc import Iterable

from assay_proto.v1.result_pb2 import Diagnostic, Finding


def recount_columns(places: Iterable[Diagnostic | Finding], code: str, encoding: str) -> None:
    """They come in the code units of `encoding`."""
    if code.isascii():
        return
    lines, unit_bytes = code.split("\n"), len(" ".encode(encoding))
    for place in places:
        if 0 < place.line <= len(lines) and (units := place.column - 1) > 0:
            line = lines[place.line - 1][:units].encode(encoding, errors="replace")
            before = line[: units * unit_bytes]
            place.column -= len(before) // unit_bytes - len(before.decode(encoding, "ignore"))
