"""Finds the code in a model's response."""

from dataclasses import dataclass

from assay.extraction import dqe, smart
from assay.extraction.prompt import reads_as_prose
from assay.extraction.reader import Reader
from assay.text_files import plain
from assay_languages.errors import InputError
from assay_languages.registry import language_named
from assay_proto.v1.result_pb2 import ResponseForm
from assay_proto.v1.task_pb2 import Response, Task

__all__ = ["RULES", "Extraction", "extract"]

RULES = ("smart", *dqe.FENCE_LINES)


@dataclass(frozen=True)
class Extraction:
    code: str | None
    """None when there is nothing to run."""
    form: ResponseForm


def extract(response: Response, task: Task, rule: str) -> Extraction:
    """The rule applies to raw model text. A solution or a completion is already code."""
    if rule not in RULES:
        raise InputError(f"unknown extraction rule {rule!r}; choose from {', '.join(RULES)}")
    field = response.WhichOneof("answer")
    if field is None:
        return Extraction(None, ResponseForm())
    text: str = getattr(response, field)
    if field == "response":
        code, form = smart.read(text, task) if rule == "smart" else dqe.read(text, rule)
        return Extraction(code, form)
    text = plain(text)
    continues = field == "completion" and not reads_as_prose(
        task.prompt, Reader(language_named(task.language))
    )
    code = task.prompt + text if continues else text
    form = ResponseForm(no_error=True, not_empty=bool(text.strip()))
    return Extraction(code if code.strip() else None, form)
