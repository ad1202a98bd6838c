"""Turns code into a tree without layout, as the language's `diff.scm` directs."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

import tree_sitter

from assay_analyzers.diff import strings
from assay_analyzers.diff.parsing import parse
from assay_analyzers.diff.tree import Node, Tree
from assay_languages.syntax import Grammar

BROKEN = "syntax error"
_CHILD = "\0"
_PUNCTUATION = frozenset([*"()[]{},;:.", _CHILD])
_NEXT_LINE = re.compile(rb"[ \t]*\n[ \t]*")
# Roles that give way to any other that a node has.
_VAGUE_ROLES = ("function", "statement", "modifier")


def read(grammar: Grammar, code: str) -> Tree:
    """Raises TooComplexError for code that is past the limits."""
    source = code.removeprefix("\ufeff").replace("\r\n", "\n").encode()
    root = parse(grammar, source)
    reader = _Reader(source, grammar.captures("diff", root))
    return Tree(reader.convert(root), source)


@dataclass(slots=True)
class _Open:
    """A node whose children are still being read."""

    syntax: tree_sitter.Node
    tokens: list[str] = field(default_factory=list)
    children: list[Node] = field(default_factory=list)


class _Reader:
    def __init__(self, source: bytes, captures: dict[str, list[tree_sitter.Node]]) -> None:
        self._source = source
        self._marked: defaultdict[str, set[int]] = defaultdict(set)
        self._kinds: dict[int, str] = {}
        self._roles: dict[int, tuple[str, bool]] = {}
        for name in sorted(captures, key=_precedence):
            ids = self._marked[name] = {node.id for node in captures[name]}
            group, _, word = name.partition(".")
            if group == "as":
                self._kinds |= dict.fromkeys(ids, word)
            elif group in ("unit", "part"):
                self._roles |= dict.fromkeys(ids, (word, group == "unit"))
        marked = self._marked
        self._layout = marked["layout"] - marked["meaningful"]
        self._strings = marked["string"] | marked["string.part"]
        self._whole = self._strings | marked["word"] | marked["verbatim"]
        self._fixed_names = marked["member"] | marked["title"]
        self._expectations: list[Node] = []
        # The outermost function that is being read, and the names in it.
        self._scope: tree_sitter.Node | None = None
        self._names: list[tuple[Node, int]] = []

    def convert(self, root: tree_sitter.Node) -> Node:
        top = _Open(root)
        # The root itself is an error when the parser could not recover.
        stack = [(top, iter([root] if root.is_error else root.children))]
        while stack:
            current, rest = stack[-1]
            broken = current.syntax.is_error
            for syntax in rest:
                key = syntax.id
                if key in self._layout and not syntax.is_missing:
                    self._keep_expectation(syntax, current)
                    continue
                if not (syntax.is_named or broken or syntax.is_missing or key in self._roles):
                    current.tokens.append(syntax.type)
                elif not syntax.child_count or (key in self._whole and not syntax.has_error):
                    current.tokens.append(syntax.type if syntax.is_missing else _CHILD)
                    current.children.append(self._leaf(syntax, current.syntax))
                else:
                    if self._scope is None and key in self._marked["scope"]:
                        self._scope = syntax
                    stack.append((_Open(syntax), iter(syntax.children)))
                    break
            else:
                stack.pop()
                if stack:
                    self._close(current, stack[-1][0])
        for node in self._expectations:
            lines = self._source[node.start : node.end].decode(errors="replace").split("\n")
            node.label = node.form = "\n".join(map(str.strip, lines))
        return Node("file", "", "", 0, len(self._source), top.children, role="file")

    def _keep_expectation(self, layout: tree_sitter.Node, parent: _Open) -> None:
        """A comment that the runner checks is one leaf, with the comments that continue it."""
        last = parent.children[-1] if parent.children else None
        start, end = layout.start_byte, layout.end_byte
        if (
            last
            and last.kind == layout.type
            and _NEXT_LINE.fullmatch(self._source, last.end, start)
        ):
            last.end = end
        elif layout.id in self._marked["expectation"]:
            node = Node(layout.type, "", "", start, end, role="expected output", is_unit=True)
            self._expectations.append(node)
            parent.tokens.append(_CHILD)
            parent.children.append(node)

    def _leaf(self, syntax: tree_sitter.Node, parent: tree_sitter.Node) -> Node:
        key, kind, start, end = syntax.id, syntax.type, syntax.start_byte, syntax.end_byte
        text = self._source[start:end].decode(errors="replace")
        if syntax.is_missing or syntax.is_error:
            return Node(BROKEN, text or kind, text or kind, start, end, role=BROKEN)
        if key in self._strings:
            kind = "bytes" if key in self._marked["string.bytes"] else "string"
            text = self._content(text, key, parent)
        elif key in self._marked["word"]:
            text = self._spelled(syntax)
        node = Node(kind, text, text, start, end)
        node.role, node.is_unit = self._roles.get(key, ("", False))
        if key in self._marked["title"]:
            node.title = text
        elif self._scope is not None and node.role == "name" and key not in self._fixed_names:
            self._names.append((node, key))
        return node

    def _spelled(self, word: tree_sitter.Node) -> str:
        tokens, waiting = [], [word]
        while waiting:
            syntax = waiting.pop()
            waiting += syntax.children
            if not syntax.child_count and syntax.id not in self._layout:
                tokens.append(self._source[syntax.start_byte : syntax.end_byte])
        return b"".join(reversed(tokens)).decode(errors="replace")

    def _content(self, text: str, key: int, parent: tree_sitter.Node) -> str:
        if key in self._marked["string.part"]:
            return strings.respelled(text, raw=parent.id in self._marked["string.raw"])
        text = strings.unquoted(text)
        if key in self._marked["string.indented"]:
            text = strings.unindented(text)
        return strings.respelled(text, raw=key in self._marked["string.raw"])

    def _close(self, done: _Open, parent: _Open) -> None:
        syntax, children = done.syntax, done.children
        key = syntax.id
        if self._scope is syntax:
            self._bind_locals(syntax.start_byte)
        if key in self._marked["transparent"]:
            parent.tokens += [_CHILD] * len(children)
            parent.children += children
            return
        if key in self._marked["preamble"] and children and children[-1].is_unit:
            node = children.pop()
            node.children[:0] = children
            node.form = f"{_CHILD} " * len(children) + node.form
        elif key in self._marked["string.joined"] and _are_plain_strings(children):
            text = "".join(child.label for child in children)
            node = Node(children[0].kind, text, text, syntax.start_byte, syntax.end_byte)
            node.role = children[0].role
        else:
            node = self._branch(done)
        parent.tokens.append(_CHILD)
        parent.children.append(node)

    def _branch(self, done: _Open) -> Node:
        syntax, children = done.syntax, done.children
        key = syntax.id
        tokens = [] if key in self._kinds else done.tokens
        label = " ".join([token for token in tokens if token not in _PUNCTUATION])
        kind = self._kinds.get(key, syntax.type)
        node = Node(kind, label, " ".join(tokens), syntax.start_byte, syntax.end_byte, children)
        if syntax.is_error:
            node.role, node.is_unit = BROKEN, True
        elif role := self._roles.get(key):
            node.role, node.is_unit = role
            if node.is_unit:
                node.title = next((c.title for c in children if c.title and not c.is_unit), "")
        return node

    def _bind_locals(self, scope: int) -> None:
        def names(capture: str) -> set[tuple[str, str]]:
            marked = self._marked[capture]
            return {(node.kind, node.label) for node, key in self._names if key in marked}

        local = names("local") - names("global")
        for node, _ in self._names:
            if (node.kind, node.label) in local:
                node.variable = (scope, node.label)
        self._scope, self._names = None, []


def _precedence(capture: str) -> tuple[bool, bool, str]:
    """Later captures override earlier ones."""
    word = capture.partition(".")[2]
    return word != "statement", word not in _VAGUE_ROLES, capture


def _are_plain_strings(nodes: list[Node]) -> bool:
    return len({node.kind for node in nodes}) == 1 and not any(node.children for node in nodes)
