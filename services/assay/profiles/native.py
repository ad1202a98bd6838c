"""Lets what counts coverage count the stock engine's too."""

from assay_proto.v1.result_pb2 import Coverage


def countable(coverage: Coverage) -> Coverage:
    """The native tool's nearest units stand in for Assay's own."""
    if not coverage.HasField("native"):
        return coverage
    native = coverage.native
    statements = native.statements if native.HasField("statements") else native.lines
    return Coverage(functions=native.functions, statements=statements, branches=native.branches)
