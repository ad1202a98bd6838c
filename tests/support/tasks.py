"""Builds small tasks for tests."""

from assay_languages.registry import LANGUAGES
from assay_proto.v1.task_pb2 import TASK_KIND_WRITE_TESTS, Task


def make_task(language, files, source_path=None, **fields):
    """`files` maps paths to text. The first is the source unless `source_path` says otherwise."""
    source_path = source_path or next(iter(files))
    fields.setdefault("test_path", LANGUAGES[language].test_path_for(source_path))
    return Task(
        task_id=f"{language}/{source_path}",
        kind=TASK_KIND_WRITE_TESTS,
        language=language,
        files={p: text if isinstance(text, bytes) else text.encode() for p, text in files.items()},
        source_path=source_path,
        **fields,
    )
