"""Finds, among the files that were not copied, those that a failure names."""

import re
from os.path import commonpath
from pathlib import PurePosixPath

from assay.projects.subject import Subject
from assay_proto.v1 import result_pb2 as pb

_MISSING = re.compile(r"no such file|no matching files|no module named|not found|not exist", re.I)


def withheld_named_in(result: pb.Result, subject: Subject) -> list[str]:
    if result.status in (pb.STATUS_PASSED, pb.STATUS_NO_TESTS):
        return []
    faulty = (t for t in result.tests.results if t.outcome != pb.OUTCOME_SKIPPED)
    messages = [result.reason, *(d.message for d in result.diagnostics)]
    text = "\n".join([*messages, *(test.message for test in faulty)])
    source, names = subject.task.source_path, set[str]()
    for line in text.splitlines():
        words = {word.rstrip(".") for word in re.findall(r"[\w.-]+", line)}
        # A name such as "build" may be a mere word, unless something is said to be missing.
        if _MISSING.search(line):
            suffix = PurePosixPath(source).suffix
            names |= words | {word.rpartition(".")[2] + suffix for word in words}
        else:
            names |= {word for word in words if "." in word}
    named = [path for path in subject.withheld if path.rstrip("/").split("/")[-1] in names]
    # Of namesakes the last stays: the one that is spelled out, or else the nearest.
    named.sort(key=lambda path: (path in text, len(commonpath([path, source])), path))
    return sorted({PurePosixPath(path).name: path for path in named}.values())
