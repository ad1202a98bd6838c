"""Checks a review against the `want PART RULE` comments in the code."""

import re

from assay_languages.registry import LANGUAGES
from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_CODE, Task


def solution_task(language):
    path = LANGUAGES[language].source_path_for("Solution")
    task = Task(task_id="review", kind=TASK_KIND_WRITE_CODE, language=language, source_path=path)
    task.entry_point = "solve"
    task.calls.cases.add(input="[]", expected="1")
    return task


def found(review):
    return sorted(
        (each.line, part, each.rule) for part, own in vars(review).items() for each in own
    )


def wanted(code):
    lines = enumerate(code.split("\n"), 1)
    return sorted((n, *each) for n, line in lines for each in re.findall(r"want (\w+) (\S+)", line))


def gave_up(line, tool):
    return [(line, part, f"{tool}/gave-up") for part in ("layout", "smells", "style")]
