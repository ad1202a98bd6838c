"""What a language's real formatter and linters say of the quality of a file."""

from dataclasses import dataclass, field

from assay_proto.v1.result_pb2 import Finding


@dataclass
class Review:
    layout: list[Finding] = field(default_factory=list)
    """Unsound indentation and spacing."""
    style: list[Finding] = field(default_factory=list)
    """Other departures from the language's style guide."""
    smells: list[Finding] = field(default_factory=list)
    security: list[Finding] = field(default_factory=list)
