"""Keeps text from elsewhere from steering the terminal."""


def printable(text: str) -> str:
    """Spells out escape codes, line breaks and marks that reorder text."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
