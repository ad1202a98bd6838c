"""The profile `checklist`: ten points for each readability rule that is met."""

from collections.abc import Iterator

from assay.profiles.profile import Profile, Share, scaled
from assay_proto.v1.result_pb2 import Points, Readability, ReadabilityRules, Result

RULES = tuple(ReadabilityRules.DESCRIPTOR.fields_by_name)


def _points(result: Result) -> Iterator[Points]:
    if not result.HasField("readability"):
        return iter([Points(name="parses", possible=100, reason="there is no code that parses")])
    shares = {rule: _share(result.readability, rule) for rule in RULES}
    return scaled(shares, dict.fromkeys(RULES, 1))


def _share(readability: Readability, rule: str) -> Share:
    if getattr(readability.rules, rule):
        return 1, "the rule is met"
    breaches = (f"line {b.line}: {b.message}" for b in readability.breaches if b.rule == rule)
    return 0, next(breaches, "the rule is broken")


PROFILE = Profile("checklist", _points, aggregate="mean", needs="readability")
