"""An answer that is parsed once for all the static measures."""

from dataclasses import dataclass

from tree_sitter import Node

from assay_languages.language import Language


@dataclass(frozen=True)
class Parsed:
    language: Language
    code: str
    source: bytes
    """`code` in UTF-8, which the nodes' offsets refer to."""
    root: Node


def parse(language: Language, code: str) -> Parsed | None:
    """None for a syntax error."""
    source = code.encode()
    tree = language.GRAMMAR.parse_untrusted(source)
    if tree is None or tree.root_node.has_error:
        return None
    return Parsed(language, code, source, tree.root_node)
