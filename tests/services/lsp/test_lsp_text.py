import os
from unittest.mock import Mock

import pytest
from lsprotocol.types import MarkupKind, MessageType, Position, Range
from markdown_it import MarkdownIt
from pygls.workspace import PositionCodec

from assay.lsp.hover import hover_of
from assay.lsp.telling import tell
from assay.lsp.text import Text
from assay_proto.v1.assay_pb2 import FileReport


def on_line(line, start, end):
    return Range(Position(line, start), Position(line, end))


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "start", "end"), [("utf-8", 9, 14), ("utf-16", 6, 10), ("utf-32", 5, 9)]
)
def test_a_word_is_placed_in_each_encoding(ending, encoding, start, end):
    text, codec = Text(f"# \f\u2028{ending}'é😀' café x{ending}"), PositionCodec(encoding)
    assert text.range_of(2, 6, codec) == on_line(1, start, end)
    assert text.word_at(Position(1, end - 3), codec) == "café"
    assert text.data.count(b"\n") == 2


@pytest.mark.parametrize(
    ("text", "line", "column", "place"),
    [
        ("\treturn x  \r\n", 1, 0, on_line(0, 1, 9)),
        ("\ufeffone two", 1, 5, on_line(0, 5, 8)),
        ("one", 9, 9, on_line(0, 3, 3)),
        ("", 0, 0, on_line(0, 0, 0)),
    ],
)
def test_a_range_stays_within_the_code(text, line, column, place):
    assert Text(text).range_of(line, column, PositionCodec()) == place


def test_a_file_is_unchanged_by_how_an_editor_loads_it(tmp_path):
    (tmp_path / "a.py").write_bytes(b"\xef\xbb\xbfa\r\nb")
    assert Text("a\nb\n").reads_as(Text.on_disk(tmp_path / "a.py"))
    assert not Text("\na\nb").reads_as(Text.on_disk(tmp_path / "a.py"))


@pytest.mark.parametrize("text", ["__init__", "` ![a](b) ``<img src=c>`", "a\n\n# [b](command:c)"])
def test_the_projects_text_stays_text_in_a_hover(text):
    report = FileReport()
    report.maintainability.functions.add(name=text, line=1, end_line=1)
    report.complexity.functions.add(name=text, line=1, end_line=1, time_reason=text)
    blocks = MarkdownIt().parse(hover_of(report, 1, "", MarkupKind.Markdown).value)
    spans = [span for block in blocks for span in block.children or () if span.type != "text"]
    assert [(span.type, span.content) for span in spans] == [
        ("code_inline", text.replace("\n", "\\n"))
    ] * 2


def test_the_projects_text_makes_no_link_in_a_message():
    editor = Mock()
    tell(editor, MessageType.Error, "[a](command:b)\n\x1b[2J")
    assert editor.window_show_message.call_args.args[0].message == r"Assay: [a] (command:b) \x1b[2J"


def test_what_is_no_file_is_not_read(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert Text.on_disk(tmp_path / "pipe") == Text("")
