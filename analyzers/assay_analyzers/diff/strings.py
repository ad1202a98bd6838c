"""The content of a string literal, spelled one way however it was quoted."""

import re
import textwrap

_OPENING = re.compile(r"""[A-Za-z]*("{3}|'{3}|["'`])""")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
# Escapes that one style of quotes needs and another does not.
_OPTIONAL = {'"': '"', "'": "'", "n": "\n", "t": "\t", "\n": ""}


def unquoted(literal: str) -> str:
    opening = _OPENING.match(literal)
    return literal[opening.end() :].removesuffix(opening[1]) if opening else literal


def unindented(content: str) -> str:
    """Drops the opening line and the margin, which the closing quotes also set."""
    return textwrap.dedent(content.partition("\n")[2] + "|")[:-1]


def respelled(content: str, *, raw: bool) -> str:
    if raw:
        return content.replace("\\", "\\\\")
    return _ESCAPE.sub(lambda escape: _OPTIONAL.get(escape[1], escape[0]), content)
