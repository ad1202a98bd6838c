"""Writes docs/lint.md from the rules and their examples. With --check, fails if it is stale."""

import re
import sys
from collections.abc import Iterable
from difflib import unified_diff
from pathlib import Path
from string import Template
from textwrap import fill
from typing import NamedTuple

from assay_analyzers.captures import DEEPEST, MOST_NODES
from assay_analyzers.lint.linter import MOST_PER_RULE, rules_for
from assay_analyzers.lint.rule import Rule
from assay_analyzers.lint.rules import RULES
from assay_languages.registry import LANGUAGES

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/lint.md"
TEMPLATE = ROOT / "scripts/lint_docs.md"
# The tests hold these to their `want:` marks, like any other fixture.
EXAMPLES = ROOT / "tests/analyzers/lint/fixtures/examples.txt"


class Example(NamedTuple):
    language: str
    code: str

    @property
    def wanted(self) -> list[str]:
        return " ".join(re.findall(r"want:(.*)", self.code)).split()

    @property
    def lines(self) -> list[str]:
        return re.sub(r" +\S+ want:.*", "", self.code).strip().splitlines()


def fenced(language: str, lines: Iterable[str]) -> str:
    return "\n".join([f"```{language}", *map(str.rstrip, lines), "```"])


def read_examples() -> dict[str, Example]:
    parts = re.split(r"^-- (.*)\n", EXAMPLES.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]
    examples = {}
    for title, code in zip(parts[::2], parts[1::2], strict=True):
        if title.startswith("subject "):
            (language,) = (name for name, each in LANGUAGES.items() if title.endswith(each.SUFFIX))
        examples[title] = Example(language, code)
    return examples


def row(rule: Rule) -> str:
    names = [name.title() for name, language in LANGUAGES.items() if rule in rules_for(language)]
    return f"| [`{rule.id}`](#{rule.id}) | {', '.join(names)} | {rule.reason} |"


def section(rule: Rule, examples: dict[str, Example]) -> str:
    wrong, right = examples.get(rule.id), examples.get(f"{rule.id} corrected")
    if not wrong or not right or rule.id not in wrong.wanted or right.wanted:
        sys.exit(
            f"{EXAMPLES.relative_to(ROOT)} needs a section `-- {rule.id}` that wants this rule, "
            f"and `-- {rule.id} corrected`, which wants none."
        )
    prose = fill(" ".join(rule.finds.split()), 100, break_on_hyphens=False)
    _, _, _, *change = unified_diff(wrong.lines, right.lines, n=len(wrong.lines))
    return f"### {rule.id}\n\n{prose}\n\n{fenced('diff', change)}"


def page() -> str:
    examples = read_examples()
    subjects = (each for title, each in examples.items() if title.startswith("subject "))
    return Template(TEMPLATE.read_text(encoding="utf-8")).substitute(
        table="\n".join(map(row, RULES)),
        subjects="\n\n".join(fenced(each.language, each.lines) for each in subjects),
        rules="\n\n".join(section(rule, examples) for rule in RULES),
        most=MOST_PER_RULE,
        deepest=DEEPEST,
        nodes=f"{MOST_NODES:,}",
    )


if __name__ == "__main__":
    if "--check" not in sys.argv:
        PAGE.write_text(page(), encoding="utf-8")
    elif PAGE.read_text(encoding="utf-8") != page():
        sys.exit("docs/lint.md is stale. Run `python scripts/lint_docs.py`.")
