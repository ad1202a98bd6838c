"""Makes a linter's columns count code points, as `Finding.column` does."""

from collections.abc import Iterable
from typing import Literal

from assay_proto.v1.result_pb2 import Finding


def recount_columns(
    findings: Iterable[Finding], code: str, counted_in: Literal["utf-8", "utf-16-le"]
) -> None:
    if code.isascii():
        return
    lines, unit_bytes = code.split("\n"), len(" ".encode(counted_in))
    for finding in findings:
        if 0 < finding.line <= len(lines) and (units := finding.column - 1) > 0:
            line = lines[finding.line - 1][:units].encode(counted_in, errors="replace")
            finding.column = len(line[: units * unit_bytes].decode(counted_in, "ignore")) + 1
