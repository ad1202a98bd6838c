"""Chooses among the versions of an answer: drafts, corrections, excerpts and asides."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property

from assay.extraction import cues
from assay.extraction.candidates import WORD, Candidate
from assay.extraction.reader import WINDOW, Reader

# Between two operands, `//` may divide.
_COMMENT = re.compile(r"(?:(?:^|(?<=[;{]))[ \t]*+//|(?<!\S)#).*+", re.MULTILINE)
_CALLED = re.compile(r"(?:\bself\.|\bthis\.|(?<![\w.]))(\w++)\(")
_ELISION = re.compile(
    r"^[ \t]*+(?:(?:\.\.\.|…)[ \t]*+(?:$|#|//)|(?:#|//|/\*)[ (\[]*+(?:\.\.\.(?!\w)|…(?!\w)"
    r"|(?:the )?rest of (?:the |your )?(?:code|function|method|class|file|tests)\b))",
    re.MULTILINE | re.IGNORECASE,
)
_LONG_STRING = re.compile(r'""".*?"""', re.DOTALL)
_MOST_VERSIONS = 1000


def choose(
    candidates: Sequence[Candidate],
    reader: Reader,
    rank: Callable[[Candidate], tuple[bool, ...]],
    contents: Callable[[str], frozenset[str]],
    given: Callable[[], frozenset[str]],
) -> Candidate:
    """The last version among the best.

    `contents` names what a version should have most of, and `given` what the task may supply.
    """
    if len(candidates) == 1:
        return candidates[0]
    ranks = [*map(rank, candidates)]
    best = max(ranks)
    equals = [c for c, ranked in zip(candidates, ranks, strict=True) if ranked == best]
    versions = (_Version(c, reader, contents(c.code)) for c in equals[:_MOST_VERSIONS])
    chosen, supplied = next(versions), given()
    for version in versions:
        if not version.is_unfinished(chosen, supplied) and version.replaces(chosen):
            chosen = version
    return chosen.candidate


class _Version:
    def __init__(self, candidate: Candidate, reader: Reader, contents: frozenset[str]) -> None:
        self.candidate = candidate
        self.contents = contents
        self.code = candidate.code[:WINDOW]
        self.reading = reader.read(candidate.code)
        self.is_elided = bool(_ELISION.search(_LONG_STRING.sub("", self.code)))
        self.is_disowned = cues.disowns(candidate.lead_in, candidate.sequel)
        self.is_correction = cues.announces_correction(candidate.lead_in)

    def is_unfinished(self, old: "_Version", given: frozenset[str]) -> bool:
        """It leaves out code that the old one has: a body, or a helper that it calls."""
        new_names, old_names = self.reading.definitions, old.reading.definitions
        calls, words = Counter(_CALLED.findall(self.code)), Counter(WORD.findall(self.code))
        # A name that is not only called may be imported, or a variable.
        only_called = {name for name in calls if calls[name] == words[name]}
        # In a correction of full length, "... more tests" only invites the reader to go on.
        is_in_full = self.is_correction and len(self.lines) >= len(old.lines)
        return (
            (self.is_elided and not old.is_elided and not is_in_full)
            # A new mock or base class may be empty on purpose.
            or (self.reading.empty_bodies > old.reading.empty_bodies and new_names <= old_names)
            # A correction may have dropped a helper for a built-in one.
            or not (self.is_correction or old_names.isdisjoint(only_called - new_names - given))
        )

    def replaces(self, old: "_Version") -> bool:
        """Whether it is a new version, rather than an excerpt, an aside or a bad example."""
        if self.is_disowned and not old.is_disowned:
            return False
        lead_in = self.candidate.lead_in
        is_small = 2 * len(self.contents) <= len(old.contents)
        if self._only_repeats(old):
            # A correction may do no more than delete lines.
            return (
                (old.is_disowned or cues.announces_correction(cues.last_sentence(lead_in)))
                and self.reading.has_header == old.reading.has_header
                and not is_small
            )
        if old.is_disowned or self.is_correction or self._fills_in(old):
            return not (is_small and self.contents < old.contents)
        is_cut_off = self.candidate.may_be_cut_off and old.candidate.closed
        return not (is_small or is_cut_off or cues.offers_aside(lead_in))

    def _only_repeats(self, old: "_Version") -> bool:
        """It has no line of its own, and begins later or ends sooner."""
        return self.lines.keys() <= old.lines.keys() and any(
            next(end, "") not in self.lines for end in (iter(old.lines), reversed(old.lines))
        )

    def _fills_in(self, old: "_Version") -> bool:
        return self.reading.definitions >= old.reading.definitions and (
            self.reading.empty_bodies < old.reading.empty_bodies
            or (old.is_elided and not self.is_elided)
        )

    @cached_property
    def lines(self) -> dict[str, None]:
        """The distinct ones in order, without comments, spaces and braces at their ends."""
        lines = ("".join(line.split()) for line in _COMMENT.sub("", self.code).split("\n"))
        return dict.fromkeys(filter(None, (line.strip("{};") for line in lines)))
