"""Which of ruff's rules make a review, and under which heading. docs/linters.md says why."""

import re
from collections.abc import Sequence

from assay_languages.python.language import GRAMMAR
from assay_languages.review import Review
from assay_proto.v1.result_pb2 import Finding

_LAYOUT = (
    *("E101", "E111", "E117", "E201", "E202", "E203", "E211", "E222", "E225", "E271", "E272"),
    "E275",
)
_STYLE = (
    *("E401", "E703", "E711", "E712", "E713", "E714", "E721", "E722", "E731", "E742", "E743"),
    *("F403", "N801", "N804", "N805", "N806", "N807", "N815", "W191"),
)
_SMELLS = (
    *("A001", "B", "C4", "SIM", "PLE", "PLW", "F401", "F402", "F5", "F6", "F811", "F841", "W605"),
    *("PLC0206", "PLR0124", "PLR0133", "PLR0911", "PLR0912", "PLR0913", "PLR0915", "PLR1702"),
    *("PLR1704", "PLR1711", "PLR1714", "PLR1730", "PLR1733", "PLR1736", "PLR5501", "RET503"),
)
_SECURITY = ("S",)
_OFF = (
    *("B903", "B905", "B911", "B912", "C408", "SIM105", "SIM108", "SIM300", "PLW0717", "PLW1514"),
    *("PLW2901", "PLW3301", "S4", "S603", "S607"),
)
_OFF_IN_TESTS = ("S101", "S311", "B011", "B023", "PLR0124")

_BANDIT = re.compile(r"S\d+")
_QUOTED = re.compile(r"`([^`]+)`")


def settings(*, of_tests: bool) -> str:
    """A ruff.toml. Most of pycodestyle is still in preview."""
    chosen = [*_LAYOUT, *_STYLE, *_SMELLS, *_SECURITY]
    off = [*_OFF, *(_OFF_IN_TESTS if of_tests else ())]
    return f"[lint]\npreview = true\nselect = {chosen}\nignore = {off}\n"


def sort_out(findings: Sequence[Finding], text: bytes) -> Review:
    review = Review()
    off_width = {"ruff/E111", "ruff/E117"}
    is_steady = any(each.rule in off_width for each in findings) and _has_one_step(text)
    for finding in findings:
        code = finding.rule.removeprefix("ruff/")
        if _is_excused(code, finding.message):
            continue
        if code in _STYLE or (is_steady and finding.rule in off_width):
            review.style.append(finding)
        elif code in _LAYOUT:
            review.layout.append(finding)
        elif _BANDIT.fullmatch(code):
            review.security.append(finding)
        else:
            review.smells.append(finding)
    return review


def _is_excused(code: str, message: str) -> bool:
    """A local constant, or a name in a script that has no letter case."""
    name = "".join(_QUOTED.findall(message)[:1])
    is_upper, is_lower = name == name.upper(), name == name.lower()
    return is_upper and (code == "N806" or (code == "N801" and is_lower))


def _has_one_step(text: bytes) -> bool:
    """Whether every block is indented by the same amount, though not by PEP 8's four spaces."""
    tree = GRAMMAR.parse_untrusted(text)
    waiting, steps = [tree.root_node] if tree else [], set()
    while waiting:
        node = waiting.pop()
        for child in node.named_children:
            waiting.append(child)
            if child.type == "block":
                first = next((each for each in child.named_children if not each.is_extra), child)
                if first.start_point.row > node.start_point.row:
                    steps.add(first.start_point.column - node.start_point.column)
    return len(steps) == 1
