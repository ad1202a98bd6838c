"""Groups the reasons why responses failed, so that names and numbers do not split one cause."""

import re
from collections import Counter
from importlib.resources import files
from itertools import groupby

from assay.report.standings import Cause
from assay_proto.enums import name_of
from assay_proto.v1 import result_pb2 as pb

_KEPT = 5
_CHARACTERS = 300
_GAP = "\N{HORIZONTAL ELLIPSIS}"
_FIXED = {
    pb.STATUS_FAILED: "an assertion failed",
    pb.STATUS_EARLY_EXIT: "the process ended early",
    pb.STATUS_TIMEOUT: "it ran out of time",
    pb.STATUS_MEMORY_LIMIT: "it used too much memory or too many processes",
    pb.STATUS_OUTPUT_LIMIT: "it printed or wrote too much",
}
_WORDS = frozenset(
    word
    for line in files("assay.report").joinpath("message_words.txt").read_text("utf-8").splitlines()
    if not line.startswith("#")
    for word in line.split()
)
# Alone, a word of each is as likely to be a name or a type.
_PHRASES = {"in a", "from a", "not a", "string literal", "argument list", "index out", "nil map"}
_EXCEPTION = re.compile(r"(?:[\w$]+\.)*([\w$]*(?:Error|Exception))(?::|$)")
_PLACE = re.compile(r"^\S+:\d+: ")
# What stood where something else was expected, and a guess at what was meant.
_DETAIL = re.compile(r"(?:, found |\. Did you mean|\. Perhaps |, but does have).*")
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}")
_EXPECTED = re.compile(r"(?:(?<=expected )|(?<=missing ))'[^']+'|'[^']+'(?= expected| was never)")
_QUOTED = re.compile(r"""(?<!\w)(?:'[^']*'|"[^"]*"|`[^`]*`)""")
_NAME_BY_PLACE = re.compile(r"(?<=: )\S+$|(?:(?<=field )|(?<=variable ))\S+(?= in | is | might )")


class Causes:
    def __init__(self) -> None:
        self._counts: Counter[tuple[str, str]] = Counter()
        self._examples: dict[tuple[str, str], str] = {}

    def add(self, result: pb.Result) -> None:
        if result.status in (pb.STATUS_UNSPECIFIED, pb.STATUS_PASSED, pb.STATUS_HARNESS_ERROR):
            return
        key = name_of(pb.Status, result.status), cause_of(result)
        self._counts[key] += 1
        # The least and not the first, so that the order of the responses changes nothing.
        self._examples[key] = min(result.reason, self._examples.get(key, result.reason))

    def commonest(self) -> list[Cause]:
        ranked = sorted(self._counts.items(), key=lambda item: (-item[1], item[0]))
        return [Cause(*key, count, self._examples[key]) for key, count in ranked[:_KEPT]]


def cause_of(result: pb.Result) -> str:
    if result.status == pb.STATUS_COMPILE_ERROR:
        return _pattern(result.diagnostics[0].message if result.diagnostics else result.reason)
    if result.status == pb.STATUS_RUNTIME_ERROR:
        errors = (t.message for t in result.tests.results if t.outcome == pb.OUTCOME_ERRORED)
        message = _first_line(next(filter(None, errors), result.reason))
        exception = next(filter(None, map(_EXCEPTION.match, message.split())), None)
        return exception[1] if exception else _pattern(message)
    return _FIXED.get(result.status, result.reason)


def _first_line(message: str) -> str:
    return message[:_CHARACTERS].strip().partition("\n")[0]


def _pattern(message: str) -> str:
    """Keeps the words that tools use in their messages, and leaves a gap for any other."""
    text = _DETAIL.sub("", _PLACE.sub("", _first_line(message)))
    expected = _EXPECTED.search(text)
    parts = [text[: expected.start()], text[expected.end() :]] if expected else [text]
    pattern = f" {expected[0] if expected else ''} ".join(map(_masked, parts)).strip()
    return pattern if pattern.strip(_GAP) else "another message"


def _masked(text: str) -> str:
    text, found = _QUOTED.sub(_GAP, text), 1
    while found:
        text, found = _BRACKETS.subn(_GAP, text)
    words = ["", *_NAME_BY_PLACE.sub(_GAP, text).split(), ""]
    triples = zip(words, words[1:], words[2:], strict=False)
    kept = (word if _is_known(before, word, after) else _GAP for before, word, after in triples)
    return " ".join(word for word, _ in groupby(kept))


def _is_known(before: str, word: str, after: str) -> bool:
    if _PHRASES & {f"{before} {word}", f"{word} {after}"}:
        return True
    return word.rstrip(",:;.") in _WORDS or bool(_EXCEPTION.fullmatch(word) and word.endswith(":"))
