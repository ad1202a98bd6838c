"""The responses file, which is also all that resuming needs."""

import json
import os
import shutil
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from assay.inputs.fields import amount, located
from assay.inputs.responses import response_of
from assay.inputs.rows import Row
from assay.text_files import GZIP_SUFFIX, STANDARD_INPUT, not_utf8
from assay_languages.errors import InputError
from assay_proto.v1.task_pb2 import Response, Usage

Key = tuple[str, str, int]
"""A task, a model and a run."""

_ROW_START = b'{"task_id": '


class Origin(NamedTuple):
    """How a response was asked for."""

    base_url: str
    sampling: Row
    prompt_digest: str


class Entry(NamedTuple):
    offset: int
    size: int
    is_answered: bool
    is_counted_apart: bool
    """Its cost is not known, and the most that it could be is in `unrecorded`."""
    usage: Usage
    origin: Origin


class ResponsesFile:
    """One row for each key, whenever the process dies. One command has it at a time."""

    def __init__(self, path: Path) -> None:
        is_special = path == STANDARD_INPUT or (path.exists() and not path.is_file())
        if is_special or path.suffix.lower() == GZIP_SUFFIX:
            raise InputError(f"{path}: responses go to a plain file, such as responses.jsonl")
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path = path
        self.entries: dict[Key, Entry] = {}
        self.unrecorded = 0.0
        """Dollars that may have been billed, and are in no row's cost."""
        self._real_path = path.resolve()
        self._has_gaps = False
        with ExitStack() as stack:
            try:
                stack.enter_context(FileLock(self._beside("lock"), blocking=False))
            except Timeout:
                raise InputError(f"{path} is in use by another assay command") from None
            self._read_unrecorded()
            path.touch()
            self._file = stack.enter_context(path.open("r+b"))
            self._index()
            self._held = stack.pop_all()

    def close(self) -> None:
        with self._held:
            # Windows can neither remove nor replace a file that is open.
            self._file.close()
            if not self.entries and not self.unrecorded:
                self._real_path.unlink(missing_ok=True)
            elif self._has_gaps:
                self._close_gaps()

    def read(self, key: Key) -> Response:
        self._file.seek(self.entries[key].offset)
        return response_of(json.loads(self._file.readline()))

    def add(self, response: Response, origin: Origin, remarks: Row) -> None:
        """It takes the place of an earlier failure."""
        row = {
            "task_id": response.task_id,
            "model": response.model,
            "run": response.run,
            "response": response.response if response.HasField("response") else None,
            **{
                name: text
                for name in ("error", "finish_reason")
                if (text := getattr(response, name))
            },
            "usage": {field.name: value for field, value in response.usage.ListFields()},
            **remarks,
            "request": origin._asdict(),
        }
        line = json.dumps(row).encode() + b"\n"
        offset = self._file.seek(0, os.SEEK_END)
        self._file.write(line)
        self._file.flush()
        self._enter(row, offset, len(line))

    def note_unrecorded(self, change: float) -> None:
        if not change:
            return
        self.unrecorded = max(self.unrecorded + change, 0)
        if round(self.unrecorded, 12):
            draft = self._beside("draft")
            draft.write_text(f"{self.unrecorded:.12f}\n")
            draft.replace(self._beside("unrecorded"))
        else:
            self.unrecorded = 0
            self._beside("unrecorded").unlink(missing_ok=True)

    def _beside(self, suffix: str) -> Path:
        return self._real_path.with_name(f".{self._real_path.name}.{suffix}")

    def _read_unrecorded(self) -> None:
        note = self._beside("unrecorded")
        if not self.path.exists():
            note.unlink(missing_ok=True)
        elif note.exists():
            with located(str(note)):
                self.unrecorded = amount(note.read_text(errors="replace"), "its content") or 0

    def _index(self) -> None:
        offset, line = 0, b"\n"
        for number, line in enumerate(iter(self._file.readline, b""), 1):
            try:
                text = line.decode("utf-8-sig")
            except UnicodeDecodeError as error:
                raise not_utf8(str(self.path), error, number) from None
            with located(f"{self.path}, line {number}"):
                try:
                    if text.strip():
                        self._enter(json.loads(text), offset, len(line))
                    else:
                        self._has_gaps = True
                except (ValueError, RecursionError):
                    if line.endswith(b"\n") or not _ROW_START.startswith(line[: len(_ROW_START)]):
                        raise InputError("not valid JSON; mend or remove the line") from None
                    # The process died while it wrote this row.
                    self._file.truncate(offset)
                    return
            offset = self._file.seek(offset + len(line))
        if not line.endswith(b"\n"):
            self._file.write(b"\n")
            self._file.flush()

    def _enter(self, row: Row, offset: int, size: int) -> None:
        try:
            origin = Origin(*(row["request"][name] for name in Origin._fields))
            origin = origin._replace(sampling={**origin.sampling})
        except (KeyError, TypeError):
            raise InputError("assay generate did not write this row; use another file") from None
        response = response_of(row)
        key = response.task_id, response.model, response.run
        if earlier := self.entries.get(key):
            if earlier.is_answered:
                raise InputError("an earlier row has the same task, model and run; remove one")
            # Readers skip white space, so no other row need move yet.
            self._file.seek(earlier.offset)
            self._file.write(b" " * (earlier.size - 1))
            self._file.flush()
            self._has_gaps = True
        usage = Usage()
        # A copy, so that the response's text is not kept alive.
        usage.CopyFrom(response.usage)
        is_answered = response.HasField("response")
        self.entries[key] = Entry(offset, size, is_answered, "cost_at_most" in row, usage, origin)

    def _close_gaps(self) -> None:
        draft = self._beside("draft")
        with self._real_path.open("rb") as file, draft.open("wb") as copy:
            copy.writelines(line for line in file if line.strip())
            copy.flush()
            os.fsync(copy.fileno())
        shutil.copymode(self._real_path, draft)
        draft.replace(self._real_path)
