"""Writes docs/lint.md from the rules. With --check, fails if it is stale instead."""

import sys
from pathlib import Path
from string import Template
from textwrap import dedent, fill

from assay_analyzers.lint.linter import MOST_PER_RULE, rules_for
from assay_analyzers.lint.parts import DEEPEST, MOST_NODES
from assay_analyzers.lint.rule import SUBJECTS, Rule
from assay_analyzers.lint.rules import RULES
from assay_languages.registry import LANGUAGES

PAGE = Path(__file__).resolve().parent.parent / "docs" / "lint.md"
TEMPLATE = Path(__file__).with_name("lint_docs.md")


def fenced(code: str, path: str) -> str:
    (name,) = (name for name, language in LANGUAGES.items() if path.endswith(language.SUFFIX))
    return f"```{name}\n{dedent(code).strip()}\n```"


def row(rule: Rule) -> str:
    names = [name.title() for name, language in LANGUAGES.items() if rule in rules_for(language)]
    return f"| [`{rule.id}`](#{rule.id}) | {', '.join(names)} | {rule.reason} |"


def section(rule: Rule) -> str:
    example = rule.example
    prose = fill(" ".join(f"{rule.finds} {rule.reason}".split()), 100, break_on_hyphens=False)
    wrong, right = (fenced(code, example.subject) for code in (example.wrong, example.right))
    return f"### {rule.id}\n\n{prose}\n\n{wrong}\n\nCorrected:\n\n{right}"


def page() -> str:
    return Template(TEMPLATE.read_text(encoding="utf-8")).substitute(
        table="\n".join(map(row, RULES)),
        subjects="\n\n".join(fenced(code, path) for path, code in SUBJECTS.items()),
        rules="\n\n".join(map(section, RULES)),
        most=MOST_PER_RULE,
        deepest=DEEPEST,
        nodes=f"{MOST_NODES:,}",
    )


if __name__ == "__main__":
    if "--check" not in sys.argv:
        PAGE.write_text(page(), encoding="utf-8")
    elif PAGE.read_text(encoding="utf-8") != page():
        sys.exit("docs/lint.md is stale. Run `python scripts/lint_docs.py`.")
