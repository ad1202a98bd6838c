"""How a language spells a coverage probe in each place where one can go."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto


class Place(Enum):
    """Where a probe goes, relative to a node. Of two on one node, the earlier is the outer."""

    ELSE = auto()
    """In a new else, which follows the node."""
    DEFAULT = auto()
    """In a new default case, which follows the node."""
    DEFAULT_RULE = auto()
    """The same, in a switch whose cases cannot fall through."""
    BEFORE = auto()
    AFTER = auto()
    LINE = auto()
    """Before a statement that cannot share its line."""
    BLOCK = auto()
    """Before a statement that stands alone, in a new block that holds both."""
    RESULT = auto()
    """Before the expression that is the value of a case."""
    HEAD = auto()
    """In the expression with which a statement begins."""
    FALSE = auto()
    """In a condition, reached when it does not hold."""
    FIRST_CASE = auto()
    """After a case's label, unless the flag of its switch says that it was fallen into."""
    FIRST_RULE = auto()
    """Before the body of a case that cannot fall through, setting that flag."""
    FLAG = auto()
    """No probe: it declares that flag around a switch statement."""
    FLAG_IN_EXPRESSION = auto()
    """The same, around a switch that has a value."""
    NO_CASE = auto()
    """After a switch that cannot be given a default, reached if its flag is still unset."""


@dataclass(frozen=True)
class ProbeSyntax:
    templates: Mapping[Place, str]
    """The text for each place that the language's query uses.

    `<code>` stands for the node, `<probe>` for the probe's number, `<indent>` for the node's
    indentation and `<switch>` for a number that tells a switch from the others.
    """
    respellings: tuple[tuple[bytes, bytes], ...] = ()
    """Patterns for valid code that the grammar misreads, each with a stand-in of equal length.

    Only the parser sees the stand-ins.
    """
