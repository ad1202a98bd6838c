"""What every command says to the person and to the shell."""

import sys

from assay.escaping import printable

EXIT_FELL_SHORT = 1
"""The command did its work, and what it found is not all well."""


def tell(message: str) -> None:
    """One line on standard error, which leaves standard output to the results."""
    print(printable(message), file=sys.stderr)
