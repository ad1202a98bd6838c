"""Lines and operands exactly as radon 6.0.1 counts them on Python 3.11, but in linear time."""

import ast
import re
import unicodedata
import warnings
from collections.abc import Hashable, Iterator

from assay_languages.counting import Counting, Lines

_STRING = "|".join(
    rf"{q}{q}{q}(?:[^{q}\\]++|\\.|{q}(?!{q}{q}))*+(?:{q}{q}{q})?|{q}(?:[^{q}\\\n]++|\\.)*+{q}?"
    for q in "\"'"
)
_PREFIXED_STRING = rf"(?P<prefix>[A-Za-z]{{0,2}})(?>{_STRING})"
_GAP = r"(?:\s|\\\n|#[^\n]*+)*+"
_NUMBER = r"(?:\d[\d_]*+\.?|\.\d)[\d_]*+(?:[eE][-+]?[\d_]++)?[jJ]?"

_LANDMARK = re.compile(rf"{_STRING}|#[^\n]*+|\\\n|:=|[][(){{}}:;\n]", re.DOTALL)
_LONE_STRING = re.compile(_PREFIXED_STRING, re.DOTALL)
_STRING_OR_COMMENT = re.compile(rf"{_PREFIXED_STRING}|#[^\n]*+", re.DOTALL)
_NO_TOKEN = re.compile(_GAP)
_ONE_TOKEN = re.compile(
    rf"{_GAP}(?:{_PREFIXED_STRING}|\w++|{_NUMBER}|\.\.\.|[])}}]){_GAP}", re.DOTALL
)

_FEW_DIGITS = 20

# An odd escape in an answer's literal is no news for our own log.
_LITERAL = "<operand>"
warnings.filterwarnings("ignore", module=_LITERAL)


def _lines(code: str) -> Iterator[Lines]:
    # radon also ends a line at a form feed and the like, where the tree's rows go on.
    pieces = [
        (row, stripped)
        for row, line in enumerate(code.removeprefix("\ufeff").split("\n"))
        for piece in line.splitlines()
        if (stripped := piece.strip())
    ]
    text = "".join(f"{piece}\n" for _, piece in pieces)
    first = 0
    for start, end, logical, comments in _statements(text):
        row, count = pieces[first][0], text.count("\n", start, end) + 1
        first += count
        if _LONE_STRING.fullmatch(text, start, end):
            yield Lines(row, logical, comment=count if count > 1 else 0)
        else:
            yield Lines(row, logical, 0 if text[start] == "#" else count, comments)


def _statements(text: str) -> Iterator[tuple[int, int, int, int]]:
    """The start, end, logical lines and comments of each line with those that continue it."""
    start = part = depth = logical = comments = 0
    after_colon = None
    for landmark in _LANDMARK.finditer(text):
        token = landmark[0]
        if token in "([{":
            depth += 1
        elif token in ")]}":
            depth -= 1
        elif token == ":":
            after_colon = landmark.end()
        elif token[0] == "#":
            comments += 1
        elif token == ";" or (token == "\n" and depth <= 0):
            end = landmark.start()
            if after_colon is None:
                logical += not _NO_TOKEN.fullmatch(text, part, end)
            else:
                # Any colon that does not end the line is taken to open a body, even a slice's.
                # Before a semicolon, radon looks for the end one token too early.
                ending = _ONE_TOKEN if token == ";" else _NO_TOKEN
                logical += 1 if ending.fullmatch(text, after_colon, end) else 2
            part, after_colon = end + 1, None
            if token == "\n":
                yield start, end, logical, comments
                start, logical, comments = part, 0, 0


def _identity(atom: str) -> Hashable:
    """radon compares values: 1, 1.0 and True are one operand, and so are `a` and "a"."""
    if atom.isidentifier() and atom not in ("True", "False", "None"):
        return unicodedata.normalize("NFKC", atom)
    if atom.isdecimal() and len(atom) < _FEW_DIGITS:
        return (hex(int(atom)),)
    if any("f" in (part["prefix"] or "").lower() for part in _STRING_OR_COMMENT.finditer(atom)):
        return object()
    try:
        value = ast.literal_eval(ast.parse(f"({atom})", _LITERAL, "eval"))
    except (SyntaxError, ValueError):
        return object()
    if isinstance(value, str):
        return value
    # Numbers are kept as text, since an answer could choose ones whose hashes collide.
    if value == 0 or isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        return (hex(int(value.real)),)
    return (repr(value),)


COUNTING = Counting(
    atoms=frozenset(
        {"identifier", "integer", "float", "true", "false", "none", "ellipsis"}
        | {"string", "concatenated_string"}
    ),
    members=frozenset({"attribute", "member_type"}),
    # The grammar binds the star of `*a + b`, and the `as` of `a or b as c`, too tightly.
    wrappers=frozenset({"parenthesized_expression", "type", "list_splat", "as_pattern"}),
    identity=_identity,
    lines=_lines,
)
