"""The faults that Assay expects. Bad model output is none of them: it is a result."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from assay_proto.v1.result_pb2 import Diagnostic


class AssayError(Exception):
    """A fault whose message is all that a person needs; it is shown without a traceback."""


class InputError(AssayError):
    """A task, response, flag or setting is wrong."""


class UncompilableError(InputError):
    """A task's own code does not compile."""

    def __init__(self, message: str, diagnostics: Iterable["Diagnostic"]) -> None:
        super().__init__(message)
        self.diagnostics = list(diagnostics)


class SetupError(AssayError):
    """A toolchain, library or kernel feature cannot be had."""


class DiskFullError(SetupError):
    """Nothing can be judged, whatever the task, until there is room again."""


class ServiceError(AssayError):
    """The service did not answer, or failed. Retrying may help."""


class WorkerError(AssayError):
    """A worker died or misbehaved through no fault of the code it ran. Retrying may help."""
