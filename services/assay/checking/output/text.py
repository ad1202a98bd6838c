"""Prints remarks as a compiler would, and then a summary."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from rich.cells import cell_len, chop_cells
from rich.console import Console
from rich.text import Text

from assay.checking.output.outcome import Outcome
from assay.checking.output.remarks import Remark, remarks_of
from assay.checking.output.summary import summary_of
from assay.escaping import printable

_STYLES = {"error": "bold red", "warning": "bold yellow", "note": "bold cyan"}
_MOST_OF_A_RULE = {"error": 8, "warning": 3, "note": 5}
_MOST_OF_A_STAGE = 12
_MOST_DETAIL_LINES = 6
_LONGEST_LINE = 240
_NARROWEST = 40
_LEAST_ROOM = 20
_LABEL_WIDTH = 11


class Printer:
    def __init__(self, console: Console, outcome: Outcome, *, show_all: bool) -> None:
        self._console = console
        self._outcome = outcome
        self._show_all = show_all
        self._width = max(console.width, _NARROWEST)
        self._lines_of = cache(outcome.lines_of)
        self._seen: set[Remark] = set()
        self._shown: Counter[str] = Counter()
        self._hidden: Counter[str] = Counter()

    def print_news(self) -> None:
        """Prints what the latest stage added."""
        printed = 0
        news = [each for each in dict.fromkeys(remarks_of(self._outcome)) if each not in self._seen]
        self._seen.update(news)
        for remark in sorted(news, key=lambda remark: remark.level != "error"):
            has_room = self._shown[remark.rule] < _MOST_OF_A_RULE[remark.level]
            if self._show_all or (has_room and printed < _MOST_OF_A_STAGE):
                self._print(*self._rendered(remark), Text())
                self._shown[remark.rule] += 1
                printed += 1
            else:
                self._hidden[remark.rule] += 1

    def print_summary(self, shortfalls: Sequence[str]) -> None:
        rows = summary_of(self._outcome)
        if self._hidden:
            rows.append(("Not shown", f"{self._hidden.total():,} more; --all shows them"))
        rows += [("Too low", shortfall) for shortfall in shortfalls]
        for label, value in rows:
            first, *others = self._wrapped(printable(value), _LABEL_WIDTH)
            style = "bold red" if label == "Too low" else "bold"
            self._print(Text.assemble((label.ljust(_LABEL_WIDTH), style), first))
            self._print(*(Text(" " * _LABEL_WIDTH + line) for line in others))

    def _rendered(self, remark: Remark) -> Iterator[Text]:
        headline, *details = remark.message.strip().splitlines() or [""]
        yield from self._heading(remark, headline)
        gutter = " " * max(len(str(remark.line)), 4)
        lines = self._lines_of(remark.path)
        if 0 < remark.line <= len(lines):
            room = self._width - len(gutter) - 3
            quoted, offset = _excerpt(lines[remark.line - 1], remark.column, room)
            yield Text.assemble((f"{remark.line:>{len(gutter)}} | ", "dim"), quoted)
            caret = " " * offset + "^", _STYLES[remark.level]
            yield Text.assemble((f"{gutter} | ", "dim"), caret)
        details = [line for line in details if line.strip()]
        if len(details) > _MOST_DETAIL_LINES and not self._show_all:
            details[_MOST_DETAIL_LINES - 1 :] = ["..."]
        for detail in details:
            for line in self._wrapped(self._tamed(detail), len(gutter) + 3):
                yield Text.assemble((f"{gutter} = ", "dim"), line)

    def _heading(self, remark: Remark, headline: str) -> Iterator[Text]:
        numbers = f":{remark.line}:{remark.column or self._indent(remark)}" if remark.line else ""
        lead = Text.assemble(
            (f"{printable(remark.path)}{numbers}: ", "bold"),
            (f"{remark.level}:", _STYLES[remark.level]),
        )
        said = f"{self._tamed(headline)} [{printable(remark.rule)}]"
        # The place stays whole, since editors and terminals make a link of it.
        room = self._width - lead.cell_len - 1
        first = self._wrapped(said, lead.cell_len + 1)[0] if room >= _LEAST_ROOM else ""
        yield Text.assemble(lead, first and f" {first}")
        if rest := said.removeprefix(first).strip():
            yield from (Text(f"  {line}") for line in self._wrapped(rest, 2))

    def _indent(self, remark: Remark) -> int:
        line = "".join(self._lines_of(remark.path)[remark.line - 1 : remark.line])
        return len(line) - len(line.lstrip()) + 1

    def _tamed(self, line: str) -> str:
        is_cut = len(line) > _LONGEST_LINE and not self._show_all
        return _spelled(f"{line[:_LONGEST_LINE]}..." if is_cut else line)

    def _wrapped(self, text: str, indent: int) -> list[str]:
        room = self._width - indent
        lines = textwrap.wrap(text, room, break_on_hyphens=False) or [""]
        return [part for line in lines for part in chop_cells(line, room) or [""]]

    def _print(self, *lines: Text) -> None:
        for line in lines:
            self._console.print(line, soft_wrap=True)


def _excerpt(line: str, column: int, room: int) -> tuple[str, int]:
    """As much of a line as fits around a column, and how many cells lie before that."""
    split = column - 1 if column else len(line) - len(line.lstrip())
    before = _spelled(line[max(split - room, 0) : split])
    after = _spelled(line[split : split + room + 1])
    if cell_len(before + after) > room and cell_len(before) > room // 2:
        before = "..." + chop_cells(before[::-1], room // 2 - 3)[0][::-1]
    if cell_len(before + after) > room:
        after = chop_cells(after, room - cell_len(before) - 3)[0] + "..."
    return (before + after).rstrip(), cell_len(before)


def _spelled(text: str) -> str:
    return printable(text.replace("\t", "    "))
