"""How a language spells steps and mutants."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from assay_languages.probes import Place


@dataclass(frozen=True)
class MutationSyntax:
    """In a template, `<code>` stands for a node and `<newlines>` for the line breaks in it."""

    steps: Mapping[Place, str]
    """A step after a function's opening, and in a block. Empty if the driver adds the steps."""
    negated: str
    removed: str
    """A statement that is not run. All that it names must stay used, and what follows reachable."""
    zeroed: str
    """A returned value, evaluated and exchanged for the `<zero>` of its declared `<type>`."""
    zeros: Mapping[str, str] = field(default_factory=dict)
    """The first whose pattern matches the whole of a type gives its `<zero>`."""
    booleans: tuple[str, str] = ("true", "false")
    synonyms: Mapping[str, str] = field(default_factory=dict)
    """Operators that it spells otherwise than C does, each with C's spelling."""
    opposites: Mapping[str, str] = field(default_factory=dict)
    """Comparisons that C lacks, each with its negation."""
    idioms: Mapping[str, str] = field(default_factory=dict)
    """Templates for captures named `OPERATOR.WHAT`, where it leaves an operator unwritten."""
