"""The faults that Assay expects. Bad model output is none of them: it is a result."""


class AssayError(Exception):
    """A fault whose message is all that a person needs; it is shown without a traceback."""


class InputError(AssayError):
    """A task, response, flag or setting is wrong."""


class SetupError(AssayError):
    """A toolchain, library or kernel feature cannot be had."""


class WorkerError(AssayError):
    """A worker died or misbehaved through no fault of the code it ran. Retrying may help."""
