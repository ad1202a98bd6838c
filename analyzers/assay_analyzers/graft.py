"""Adds bare tests to a test file.

The captures of `graft.scm`:

    @header    a package line or import declaration at the top level
    @package   the package line
    @import    what to leave out if the file already has the same `@import.name`
    @member    what belongs inside a class, unless it is in a `@class` already
    @host      a class's body that could take it; the largest does
    @verbatim  text whose lines must not be indented
"""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from assay_analyzers.captures import Captures
from assay_languages.syntax import Grammar

_MARGIN = re.compile(rb"[ \t]*")
_USUAL_INDENT = b"    "


def without_tests(grammar: Grammar, source: bytes) -> str:
    """A file that compiles beside `source`, and holds nothing."""
    file = Captures(grammar, "graft", source)
    return "".join(f"{file.text(node)}\n" for node in file.nodes("package")[:1])


def graft(grammar: Grammar, test_file: str, tests: str) -> str:
    file, new = (Captures(grammar, "graft", text.encode()) for text in (test_file, tests))
    source, headers_end = file.source, _end_of(file.nodes("header"))
    hosts = file.nodes("host") if _has_bare_member(new) else []
    if host := max(hosts, key=lambda node: node.end_byte - node.start_byte, default=None):
        place, indent = _place_in(host, source)
        source = b"%b\n\n%b%b" % (source[:place], _body(new, indent), source[place:])
    else:
        source = b"%b\n\n%b\n" % (source.rstrip(), _body(new, b""))
    if imports := b"\n".join(_missing_imports(new, file.names("import.name"))):
        imports = b"\n" + imports if headers_end else imports + b"\n"
    return (source[:headers_end] + imports + source[headers_end:]).decode()


def _end_of(nodes: Iterable[Node]) -> int:
    return max((node.end_byte for node in nodes), default=0)


def _has_bare_member(new: Captures) -> bool:
    # Captures of equal start are in this order, so a member that is a class counts as a member.
    marks = [(node.start_byte, 0, node.end_byte) for node in new.nodes("member")]
    marks += [(node.start_byte, 1, node.end_byte) for node in new.nodes("class")]
    class_end = 0
    for start, is_class, end in sorted(marks):
        if is_class:
            class_end = max(class_end, end)
        elif start >= class_end:
            return True
    return False


def _place_in(host: Node, source: bytes) -> tuple[int, bytes]:
    """Where its last member ends, and how its members are indented."""
    if not (members := host.named_children):
        return host.children[0].end_byte, _USUAL_INDENT
    line_start = members[-1].start_byte - members[-1].start_point.column
    return members[-1].end_byte, _margin(source, line_start) or _USUAL_INDENT


def _margin(source: bytes, line_start: int) -> bytes:
    found = _MARGIN.match(source, line_start)
    return found[0] if found else b""


def _missing_imports(new: Captures, present: set[str]) -> Iterator[bytes]:
    text = bytearray(new.source)
    for match in new.matches["import"]:
        if new.text(match["import.name"][0]) in present:
            _blank(text, match["import"][0])
    for node in new.nodes("package"):
        _blank(text, node)
    for node in new.nodes("header"):
        if kept := text[node.start_byte : node.end_byte].strip():
            yield bytes(kept)


def _body(new: Captures, indent: bytes) -> bytes:
    """All but the headers, moved from its own margin to `indent`."""
    text, is_verbatim = bytearray(new.source), bytearray(len(new.source))
    for node in new.nodes("header"):
        _blank(text, node)
    for start, end in (node.byte_range for node in new.nodes("verbatim")):
        is_verbatim[start + 1 : end] = b"\1" * (end - start - 1)
    margin = _margin(new.source, text.rfind(b"\n", 0, len(text) - len(text.lstrip())) + 1)
    lines, offset = [], 0
    for line in bytes(text).split(b"\n"):
        if line and is_verbatim[offset]:
            lines.append(line)
        else:
            lines.append(indent + line.removeprefix(margin) if line.strip() else b"")
        offset += len(line) + 1
    return b"\n".join(lines).strip(b"\n")


def _blank(text: bytearray, node: Node) -> None:
    text[node.start_byte : node.end_byte] = b" " * (node.end_byte - node.start_byte)
