"""What a source file declares, read without a compiler."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import PurePosixPath

from assay_languages.java.language import GRAMMAR
from assay_languages.java.nodes import parts, text, top_level_types

_NAME = re.compile(r"[\w$.]{1,300}")
_MAX_CLASSES = 100
_BODIES = ("block", "constructor_body")


def declared_classes(path: str, source: bytes) -> list[str]:
    """The top-level ones, by names such as `a.B`. If the grammar sees none, the file's own."""
    tree = GRAMMAR.parse_untrusted(source)
    top = tree.root_node.children if tree else []
    package = next(
        (text(parts(n)[-1]) for n in top if n.type == "package_declaration" and parts(n)), b""
    )
    if not tree and (found := re.search(rb"(?m)^\s{0,9}package ([\w.]+);", source)):
        package = found[1]
    home = "".join(package.decode(errors="replace").split())
    names = (
        [name.decode(errors="replace") for name in top_level_types(tree.root_node)] if tree else []
    )
    if not tree or tree.root_node.has_error or not names:
        names.append(PurePosixPath(path).stem)
    full = (f"{home}.{name}" if home else name for name in dict.fromkeys(names))
    return list(filter(_NAME.fullmatch, full))[:_MAX_CLASSES]


def users_of(path: str, sources: Mapping[str, bytes]) -> dict[str, bytes]:
    """Those that name the file's class, or the class of another that does."""
    by_word = defaultdict(list)
    for each, source in sources.items():
        for word in set(re.findall(rb"[A-Z]\w*", source)):
            by_word[word].append(each)
    users: dict[str, bytes] = {}
    waiting = [path]
    while waiting:
        named = by_word.pop(PurePosixPath(waiting.pop()).stem.encode(), [])
        users |= {each: sources[each] for each in named}
        waiting += named
    return users


def outline(source: bytes) -> bytes:
    """All that other files are compiled against: its tokens, less comments and bodies."""
    tree = GRAMMAR.parse_untrusted(source)
    # An escape such as \u002a can end a comment for javac, and not for the grammar.
    if (
        not tree
        or tree.root_node.has_error
        or re.search(rb"\\u+00(0[adAD]|2[2afAF7]|5[cC]|7[bdBD])", source)
    ):
        return source
    tokens, waiting = [], [tree.root_node]
    while waiting:
        node = waiting.pop()
        if node.type in _BODIES:
            tokens.append(b"{}")
        elif node.child_count and node.type != "string_literal":
            waiting += node.children
        elif not node.is_extra:
            tokens.append(text(node))
    return b"\0".join(tokens)
