"""Keeps text from elsewhere from steering a terminal or an editor, or passing for Markdown."""

import re


def printable(text: str) -> str:
    """Spells out escape codes, line breaks and marks that reorder text."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def code_span(text: str) -> str:
    """Nothing is markup in a code span, and only a run of backticks as long as its own ends it."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{printable(text)}{padding}{fence}"


def unlinked(text: str) -> str:
    """For where plain text is shown, but `[text](target)` becomes a link."""
    return text.replace("](", "] (")
