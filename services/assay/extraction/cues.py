"""What the English around a block says of it."""

import re

_VERSION = r"(?:approach|attempt|code|function|implementation|solution|tests?|version)"
_WRONG = r"(?:wrong|incorrect|buggy|broken)"
_FAILS = r"(?:fails?|(?:do|does|will|would) not work|(?:do|does|wo|would)n.t work)"
_THIS = rf"(?:this|that|it|the above)(?: {_VERSION})?"

_CORRECTION = re.compile(
    r"\b(?:correct(?!ly|ness)|fix(?!ture)|final(?!ly)|updat|revis|mistake|sorry|apolog|oops|wait"
    r"|actually)",
    re.IGNORECASE,
)
_FAULT = re.compile(
    rf"\b(?<!if )(?<!when )(?<!case ){_THIS} (?:is {_WRONG}|{_FAILS}\b(?! if| unless))",
    re.IGNORECASE,
)
_ASIDE = re.compile(
    r"\b(?:alternativ|if you|you (?:can|could|may|might)|another|additional|optional"
    r"|for (?:comparison|reference))",
    re.IGNORECASE,
)
_BAD_EXAMPLE = re.compile(
    r"\b(?:common|typical|frequent|classic) (?:mistake|error|bug|pitfall)"
    rf"|(?<!of )\b(?:your|the) (?:original|old|{_WRONG}) {_VERSION}(?: (?:had|has|was)\b|\W*+$)"
    r"|\b(?:why not|(?:do not|don.t|never) (?:do|write)) (?:it like )?this\W*+$"
    rf"|\((?:{_WRONG}|{_FAILS})\)"
    rf"|^\W*+(?:before|original|bad|{_WRONG})(?: {_VERSION})?[*_]*+(?::\W*+)?$",
    re.IGNORECASE,
)
# With one of these, a sentence that names a fault goes on to its remedy.
_REMEDY = re.compile(
    r"\b(?:correct|fix|avoid|prevent|instead|without|so\b|here|should|replac|rewr|chang"
    r"|improv|resolv|revis|updat|better|new\b|right\b)",
    re.IGNORECASE,
)
_VERDICT = re.compile(
    rf"\W*+{_THIS} (?:is|gives (?:the|an?)) {_WRONG}\b[^.:\n]*+(?:\.|$)", re.IGNORECASE
)
_SENTENCE_END = re.compile(r"[.!?]\s|\n")


def announces_correction(prose: str) -> bool:
    """A fault that is named after an aside has been offered is the aside's own."""
    return bool(_CORRECTION.search(prose) or _FAULT.search(_ASIDE.split(prose, maxsplit=1)[0]))


def offers_aside(prose: str) -> bool:
    return bool(_ASIDE.search(prose))


def disowns(before: str, after: str) -> bool:
    """Whether the block between them is shown as what not to write."""
    label = last_sentence(before)
    return bool((_BAD_EXAMPLE.search(label) and not _REMEDY.search(label)) or _VERDICT.match(after))


def last_sentence(prose: str) -> str:
    return _SENTENCE_END.split(prose.rstrip())[-1]
