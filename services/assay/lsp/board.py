"""The open buffers, and the diagnostics that the editor is showing."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from lsprotocol.types import Diagnostic, PublishDiagnosticsParams
from pygls.lsp.server import LanguageServer

from assay.escaping import printable
from assay.lsp.marks import Mark
from assay.lsp.text import Text
from assay_proto.v1.assay_pb2 import Stage


@dataclass
class Buffer:
    uri: str
    """As the editor spells it."""
    version: int
    text: Text
    findings: dict[Stage.ValueType, list[Mark]] = field(default_factory=dict)


class Board:
    """By real path, since the service follows links."""

    def __init__(self, editor: LanguageServer) -> None:
        self._editor = editor
        self.buffers: dict[Path, Buffer] = {}
        self._results: dict[Path, tuple[Text, list[Mark]]] = {}

    def text_of(self, path: Path) -> Text:
        """What any diagnostics there are about."""
        if path in self.buffers:
            return self.buffers[path].text
        return self._results[path][0] if path in self._results else Text.on_disk(path)

    def open(self, path: Path, buffer: Buffer) -> None:
        if path in self._results:
            # The editor may know the file by another name than the one that they went to.
            self._send(path.as_uri(), [])
        self.buffers[path] = buffer
        if path in self._results:
            self._publish(path)

    def close(self, path: Path) -> None:
        self._send(self.buffers.pop(path).uri, [])
        if path in self._results:
            self._publish(path)

    def show_findings(self, path: Path, stage: Stage.ValueType, marks: Iterable[Mark]) -> None:
        if path in self.buffers:
            self.buffers[path].findings[stage] = list(marks)
            self._publish(path)

    def show_results(self, top: Path, marks: Iterable[Mark]) -> None:
        by_file = defaultdict(list)
        for mark in marks:
            by_file[top / mark.path].append(mark)
        earlier, self._results = self._results, {}
        self._results = {path: (self.text_of(path), own) for path, own in by_file.items()}
        for path in earlier | self._results:
            self._publish(path)

    def clear_results(self) -> None:
        self.show_results(Path(), ())

    def _publish(self, path: Path) -> None:
        buffer = self.buffers.get(path)
        marks = [mark for found in buffer.findings.values() for mark in found] if buffer else []
        if path in self._results:
            marks += self._results[path][1]
        codec = self._editor.workspace.position_codec
        diagnostics = [
            Diagnostic(
                self.text_of(path).range_of(mark.line, mark.column, codec),
                "\n".join(map(printable, mark.message.expandtabs(4).splitlines())),
                mark.severity,
                mark.code,
                source="assay",
            )
            for mark in dict.fromkeys(marks)
        ]
        if buffer:
            self._send(buffer.uri, diagnostics, buffer.version)
        else:
            self._send(path.as_uri(), diagnostics)

    def _send(self, uri: str, diagnostics: list[Diagnostic], version: int | None = None) -> None:
        params = PublishDiagnosticsParams(uri, diagnostics, version)
        self._editor.text_document_publish_diagnostics(params)
