"""Keeps text from elsewhere from steering the terminal."""

import sys


def printable(text: str) -> str:
    """Spells out escape codes, line breaks and marks that reorder text."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def tell(message: str) -> None:
    """One line on standard error, which leaves standard output to the results."""
    print(printable(message), file=sys.stderr)
