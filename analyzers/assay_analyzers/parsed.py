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

    def fits(self, nodes: int, depth: int, width: int | None = None) -> bool:
        """Whether the tree is within these limits. Queries are quadratic on deep or wide ones."""
        if self.root.descendant_count > nodes:
            return False
        level = [self.root]
        for room in range(depth, 0, -1):
            if width and any(node.child_count > width for node in level):
                return False
            # A subtree with fewer nodes than there are levels left cannot be too deep.
            level = [kid for node in level if node.descendant_count > room for kid in node.children]
            if not level:
                return True
        return False


def parse(language: Language, code: str) -> Parsed | None:
    """None for a syntax error, and for text that is too costly to parse."""
    source = code.encode()
    tree = language.GRAMMAR.parse_untrusted(source)
    if tree is None or tree.root_node.has_error:
        return None
    return Parsed(language, code, source, tree.root_node)
