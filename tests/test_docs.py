"""The manual's links lead somewhere, and the commands and flags that it shows exist."""

import re
import subprocess
import sys
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
import typer
from markdown_it import MarkdownIt

from assay.cli.main import app

ROOT = Path(__file__).parent.parent
README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").glob("*.md"))]
ASSAY = typer.main.get_command(app)
FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]*")
# A lone flag on these may be pytest's, pip's, Maven's, go's or a benchmark's.
ABOUT_OTHER_PROGRAMS = ("python", "java", "go", "benchmarks")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


@cache
def tokens(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text())
    return [token for block in blocks for token in (block, *(block.children or ()))]


def anchors(page):
    """As GitHub makes them."""
    seen, found = Counter(), set()
    for opening, title in pairwise(tokens(page)):
        if opening.type == "heading_open":
            slug = re.sub(r"[^\w -]", "", title.content.lower()).replace(" ", "-")
            found.add(f"{slug}-{seen[slug]}" if seen[slug] else slug)
            seen[slug] += 1
    return found


def links(page):
    """Each relative one, as its file and anchor."""
    for token in tokens(page):
        url = urlsplit(token.attrs.get("href") or token.attrs.get("src") or "none:")
        if not url.scheme:
            yield (page.parent / unquote(url.path)).resolve() if url.path else page, url.fragment


def lines_of_code(page):
    for token in tokens(page):
        if token.type == "code_inline" or (token.type == "fence" and token.info != "python"):
            yield from token.content.replace("\\\n", " ").splitlines()


def flags_of(command):
    return {"--help", *(flag for p in command.params for flag in (*p.opts, *p.secondary_opts))}


def flags_under(command):
    return flags_of(command).union(*map(flags_under, getattr(command, "commands", {}).values()))


@cache
def flags_of_an_analyzer():
    argv = [sys.executable, "-m", "assay.analyzer", "--help"]
    return set(FLAG.findall(subprocess.check_output(argv, text=True)))


def unknown_in(line):
    """The subcommands and flags of a line that its `assay` command lacks."""
    if shown := re.search(r"-m assay\.analyzer (.*)", line):
        return set(FLAG.findall(shown[1])) - flags_of_an_analyzer()
    if not (shown := re.match(r"(?:\$ )?(?:\.venv/bin/)?assay ([^#|>&]*)", line)):
        return set()
    command, words = ASSAY, shown[1].split()
    while words and words[0].isalpha() and words[0].islower() and hasattr(command, "commands"):
        if (word := words.pop(0)) not in command.commands:
            return {word}
        command = command.commands[word]
    return set(FLAG.findall(shown[1])) - flags_of(command)


@each_page
def test_links_resolve(page):
    assert not [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]


@each_page
def test_commands_exist(page):
    assert not {line: unknown for line in lines_of_code(page) if (unknown := unknown_in(line))}


def test_lone_flags_exist():
    known = flags_under(ASSAY)
    assert not [
        (page.name, flag)
        for page in PAGES
        for token in tokens(page)
        if token.type == "code_inline" and token.content.startswith("--")
        for flag in FLAG.findall(token.content)
        if flag not in known and page.stem not in ABOUT_OTHER_PROGRAMS
    ]


@pytest.mark.parametrize(
    ("line", "unknown"),
    [
        ("assay tasks verify logic --runs 2 | sort --reverse", set()),
        (".venv/bin/assay scroe a b", {"scroe"}),
        ("assay report RUN --jobs 2", {"--jobs"}),
    ],
)
def test_a_slip_in_a_command_is_noticed(line, unknown):
    assert unknown_in(line) == unknown


def test_the_readme_lists_every_page():
    assert {file for file, _ in links(README)} >= set(PAGES) - {README}


def test_the_architecture_names_every_folder_of_the_services():
    folders = {f"{file.parent.name}/" for file in ROOT.glob("services/assay/*/__init__.py")}
    assert folders <= set(lines_of_code(ROOT / "docs/architecture.md"))
