"""What the compiler, or a run, said about an answer."""

import re

from assay_analyzers.repair.surroundings import Surroundings
from assay_proto.v1.result_pb2 import Result


class Complaints:
    def __init__(self, result: Result, around: Surroundings) -> None:
        path = str(around.path)
        own = [d for d in result.diagnostics if d.path == path or d.path not in around.task.files]
        said = [] if result.diagnostics else [result.reason, result.output.stderr]
        said += (test.message for test in result.tests.results)
        self._own_text = "\n".join([*said, *(diagnostic.message for diagnostic in own)])
        self.text = "\n".join([*said, *(diagnostic.message for diagnostic in result.diagnostics)])
        """With what was said of other files, such as the tests of a solution."""
        refusal = re.compile(around.dialect.refused_import)
        self.refused_lines = {d.line for d in own if d.path == path and refusal.search(d.message)}
        self.undefined = self._found(around.dialect.undefined)
        self.unknown_imports = self._found(around.dialect.unknown_import)
        self.unused_imports = self._found(around.dialect.unused_import)

    def _found(self, pattern: str) -> set[str]:
        return {match[match.lastindex or 0] for match in re.finditer(pattern, self._own_text)}
