"""Splits a response into fenced blocks and the text between them, leaving out its reasoning."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice

from assay.extraction import bare
from assay.extraction.reader import WINDOW, Reader
from assay.text_files import plain

_REASONING = r"think|thinking|thought|reasoning|reflection|scratchpad|seed:think"
_TAG = re.compile(
    rf"[<◁]/?(?i:{_REASONING})[>▷]|\[/?THINK\]"
    r"|<\|(?:(?:begin|end)_of_thought|channel\|>(?:analysis|final)<\|message)\|>"
)
_CLOSING = re.compile("/|end_of|final")
_FENCE = re.compile(r"(?P<fence>`{3,}+|^[ \t]*+~{3,}+)", re.MULTILINE)
# Stop tokens that a provider let through, and the tags that some models put around an answer.
_DELIMITER = re.compile(
    r"<\|(?:eot_id|im_end|endoftext|end_of_text|return|(?:begin|end)_of_solution)\|>"
    r"|<end_of_turn>|</s>|</?answer>"
)
_MARK = re.compile(f"{_FENCE.pattern}|{_TAG.pattern}|{_DELIMITER.pattern}", re.MULTILINE)
_INFO = re.compile(r"[ \t{.]*+(?P<tag>[\w+#-]*+)(?P<rest>[^\n`]*+)")
_PLAIN_TAG = re.compile(r"[a-z0-9]*+")
_QUOTE_MARKS = re.compile(r"(?:[ \t]*+>){1,9}")


@dataclass(frozen=True)
class Piece:
    text: str
    tag: str | None = None
    """A fenced block's language in lower case, or empty. None for text outside the fences."""
    closed: bool = False


def split(text: str, reader: Reader) -> tuple[list[Piece], bool]:
    """The pieces that are not blank, and whether any reasoning was left out."""
    # A file that was pasted into a block brings its byte-order mark along.
    text = plain(text).replace("\n\ufeff", "\n")
    if pieces := _around_one_tidy_block(text, reader):
        return pieces, False
    return _split_in_full(text, reader)


def _around_one_tidy_block(text: str, reader: Reader) -> list[Piece]:
    """What `_split_in_full` gives for most responses, in a tenth of its time. Else nothing."""
    if text.count("```") != 2 or "~~~" in text or _TAG.search(text) or _DELIMITER.search(text):
        return []
    before, block, after = text.split("```")
    tag, _, code = block.partition("\n")
    if not (
        before[-1:] in ("", "\n")
        and _PLAIN_TAG.fullmatch(tag)
        and code.endswith("\n")
        and after[:1] in ("", "\n")
        and not reader.opening_line.search(before + tag)
    ):
        return []
    pieces = Piece(before[:-1]), Piece(code[:-1], tag, closed=True), Piece(after)
    return [piece for piece in pieces if piece.text.strip()]


def _split_in_full(text: str, reader: Reader) -> tuple[list[Piece], bool]:
    used = set(text) if not text.isascii() else ()
    shield = next(chr(code) for code in count(0xE000) if chr(code) not in used)
    text = _DELIMITER.sub("\n", _shield_literals(_without_code_span(text), reader, shield))
    answer = _without_reasoning(text)
    pieces = [
        Piece(body, tag, closed)
        for part, tag, closed in _between_fences(answer, reader)
        if (body := part.replace(shield, "")).strip()
    ]
    return pieces, len(answer) < len(text)


def _without_code_span(text: str) -> str:
    """Takes off the single backticks that some models put around a whole answer."""
    span = text.strip()
    is_span = span.startswith("`") and span.endswith("`") and span.count("`") == 2
    return span[1:-1] if is_span else text


def _shield_literals(text: str, reader: Reader, shield: str) -> str:
    """Breaks up the fences and tags that lie in a string or comment of the code."""
    if _is_one_plain_block(text, reader):
        return text
    parts = []
    copied = searched = 0
    start: int | None = None
    literals: list[range] = []
    for mark in _MARK.finditer(text):
        if start is None and (opening := reader.opening_line.search(text, searched, mark.start())):
            start = opening.start()
            literals = _literals(text[start : start + WINDOW], reader)
        searched = mark.end()
        if start is not None and _is_inside(literals, mark.start() - start, mark.end() - start):
            parts += [text[copied : mark.start()], shield.join(mark[0])]
            copied = mark.end()
        else:
            start = None
    return "".join([*parts, text[copied:]])


def _literals(text: str, reader: Reader) -> list[range]:
    """Those of the code with which a text begins. Quotes in the prose after it make none."""
    literals = reader.literals(text)
    if not literals:
        return []
    lines = bare.prose_lines(text, 0, reader)
    end = next((line for line in lines if not _is_inside(literals, line, line)), len(text))
    return [span for span in literals if span.start < end]


def _is_inside(spans: list[range], start: int, end: int) -> bool:
    index = bisect_left(spans, start, key=lambda span: span.start) - 1
    return index >= 0 and end <= spans[index].stop


def _is_one_plain_block(text: str, reader: Reader) -> bool:
    """The common case, which needs no parser."""
    marks = list(islice(_MARK.finditer(text), 3))
    return (
        len(marks) == 2
        and all(mark["fence"] for mark in marks)
        and text[marks[1].start() - 1] == "\n"
        and not reader.opening_line.search(text, 0, marks[0].start())
    )


def _without_reasoning(text: str) -> str:
    kept: list[str] = []
    position = 0
    opened: re.Match[str] | None = None
    for tag in _TAG.finditer(text):
        if not _CLOSING.search(tag[0]):
            opened = opened or tag
            continue
        # A chat template may hold the opening tag, so that the response begins inside it.
        if opened:
            kept.append(text[position : opened.start()])
        else:
            kept.clear()
        position, opened = tag.end(), None
    # Reasoning that was cut off runs to the end. A tag in the middle of a line is only a mention.
    is_cut_off = opened and not text[position : opened.start()].rpartition("\n")[2].strip()
    return "".join([*kept, text[position : opened.start() if opened and is_cut_off else None]])


def _between_fences(text: str, reader: Reader) -> Iterator[tuple[str, str | None, bool]]:
    """The fields of each piece. Unlike in Markdown, a fence may share its line, or interrupt."""
    position = quotes = 0
    open_fence = ""
    open_tag: str | None = None
    for mark in _FENCE.finditer(text):
        fence = mark[0].lstrip()
        info = _INFO.match(text, mark.end())
        if not info or (open_tag in reader.tags and not fence.startswith(open_fence)):
            continue
        if open_fence and fence[0] != open_fence[0]:
            continue
        part = text[position : mark.start()].rstrip(" \t")
        yield _unquoted(part, quotes).removesuffix("\n"), open_tag, bool(open_fence)
        position = mark.end()
        tag, rest = info["tag"], info["rest"].strip()
        if open_fence:
            open_fence, open_tag, quotes = "", None, 0
            if rest or not tag.islower():
                continue
        if reader.opening_line.match(info[0]):
            tag = ""
        elif reader.opening_line.match(rest):
            position = info.end("tag")
        else:
            position = info.end()
        position += text.startswith("\n", position)
        open_fence, open_tag = fence, tag.lower()
        margin = _QUOTE_MARKS.match(part, part.rfind("\n") + 1)
        quotes = margin[0].count(">") if margin else 0
    yield _unquoted(text[position:], quotes), open_tag, False


def _unquoted(block: str, depth: int) -> str:
    """Without the marks of the blockquotes in which its fence opened."""
    return re.sub(rf"(?m)^(?:[ \t]*+> ?){{1,{depth}}}", "", block) if depth else block
