"""The names that a task leaves an answer no choice about."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from assay_analyzers.parsed import Parsed
from assay_analyzers.readability.mentions import mentions_in
from assay_analyzers.readability.outline import Outline, outline_of
from assay_languages.language import Language
from assay_languages.limits import MAX_RESPONSE_BYTES
from assay_languages.tasks import answer_path
from assay_proto.v1.task_pb2 import Task

_MOST_SOURCES = 50
# A name, with any type parameters, and what follows it in brackets of up to three levels.
_SIGNATURE = re.compile(
    r"\b(\w++)(?:\[[^\[\]]*+\])? ?\((?=((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+))"
)
_QUOTED_OR_MEMBER = re.compile(r"`(\w+)`|\w\.(\w+)")
_WORD = re.compile(r"\w+")


def dictated(outline: Outline, task: Task, names: set[str]) -> set[str]:
    """Those of the names that the entry point, the prompt, the stub or the tests spell out."""
    if not names:
        return set()
    language, own = outline.parsed.language, {function.name for function in outline.functions}
    entry = task.entry_point.rpartition(".")[2]  # The answer may have renamed it.
    given = {*task.entry_point.split("."), *_in_prompt(task.prompt, own | {entry})}
    for source, is_test in islice(_sources(language, task), _MOST_SOURCES):
        if len(source) <= MAX_RESPONSE_BYTES:
            # A language is a module, which can be hashed.
            given |= _in_source(language, source, is_test)  # type: ignore[arg-type]
    if task.free_name:
        given.discard(entry)
    return names & given


def _in_prompt(prompt: str, functions: set[str]) -> Iterator[str]:
    for name, parameters in _SIGNATURE.findall(prompt):
        if name in functions:
            yield name
            yield from _WORD.findall(parameters)
    for in_quotes, member in _QUOTED_OR_MEMBER.findall(prompt):
        yield in_quotes or member


def _sources(language: Language, task: Task) -> Iterator[tuple[bytes, bool]]:
    """The task's code, the nearest first, each piece with whether it is a test of the answer."""
    yield task.prelude.encode(), False
    yield task.program.appended.encode(), True
    others = sorted(task.files, key=lambda path: (not language.is_test_path(path), path))
    for path in dict.fromkeys([task.source_path, task.test_path, *others]):
        if path in task.files and path.endswith(language.SUFFIX):
            is_test = path == task.test_path or language.is_test_path(path)
            yield task.files[path], is_test and path != answer_path(task)


@lru_cache(maxsize=4 * _MOST_SOURCES)
def _in_source(language: Language, source: bytes, is_test: bool) -> set[str]:
    """What a test uses but does not define, or what other code uses or declares."""
    # A stub need not be well formed.
    tree = language.GRAMMAR.parse_untrusted(source)
    code = source.decode(errors="replace")
    outline = outline_of(Parsed(language, code, source, tree.root_node)) if tree else None
    if not outline:
        return set()
    names = {mention.name for mention in mentions_in(outline)}
    if is_test:
        return names - set(map(outline.text, outline.captured("field").values()))
    for capture in ("name", "signature", "argument", "field"):
        names.update(map(outline.text, outline.captured(capture).values()))
    return names
