"""Reads Maven's log. That is done only when no test has run, so no answer has written to it."""

import re
from collections.abc import Collection
from pathlib import Path

from assay_proto.v1.result_pb2 import Diagnostic

_ERRORS = re.compile(
    r"COMPILATION ERROR : ?\n(.*?)(?:^\[ERROR\] Failed to execute|\Z)", re.S | re.M
)
_PLACED = re.compile(r"(/.*?):\[(\d+)(?:,(\d+))?\] (?:error: )?(.*)", re.S)
_MARK = re.compile(r"^\[ERROR\] ", re.M)
_CRASH = re.compile(
    r"maven-compiler-plugin.*Compilation failure|An exception has occurred in the comp"
)
_KEPT_CHARACTERS = 2000
_COMPLAINT_CHARACTERS = 600


def diagnostics_in(log: str, root: Path, paths: Collection[str]) -> list[Diagnostic]:
    """The compiler's errors."""
    if not (errors := _ERRORS.search(log)):
        return [Diagnostic(message=complaint_in(log))] if _CRASH.search(log) else []
    found = []
    for entry in filter(None, map(str.strip, _MARK.split(errors[1]))):
        placed = _PLACED.fullmatch(entry)
        if placed and (path := placed[1].removeprefix(f"{root}/")) in paths:
            line, column, message = int(placed[2]), int(placed[3] or 0), placed[4]
            found.append(
                Diagnostic(path=path, line=line, column=column, message=message[:_KEPT_CHARACTERS])
            )
        else:
            found.append(Diagnostic(message=entry.replace(f"{root}/", "")[:_KEPT_CHARACTERS]))
    return found


def complaint_in(log: str) -> str:
    said = _MARK.sub("", log[max(0, log.find("[ERROR]")) :].partition("-> [Help")[0])
    return " ".join(said.split())[:_COMPLAINT_CHARACTERS] or "Maven gave no reason"
