"""Turns a test program's own exits into calls on its runner. A solution's still end the JVM."""

import re

from tree_sitter import Node

from assay_languages.java.language import GRAMMAR
from assay_languages.java.nodes import child, parts, text, within

EXIT = b"$assay$exit"
"""Stands for a class whose name is chosen for each answer, so that none can use it."""

EXIT_CLASS = b"\nclass %s { static $assay.Checks checks; }" % EXIT
CALLEE = EXIT + b".checks.exit"
_UNWIND = EXIT + b".checks.unwind();"
_ENDINGS = re.compile(rb"(java\.lang\.)?(System\.exit|Runtime\.getRuntime\(\)\.(exit|halt))")
_FAILURE = re.compile(rb"\(\s*-?[1-9]\d*\s*\)")
SUCCESS = re.compile(re.escape(CALLEE) + rb"\s*\(\s*0\s*\);")
"""The statement that was `System.exit(0);`."""


def redirected(source: bytes) -> bytes:
    if b"exit" not in source and b"halt" not in source:
        return source
    nodes = list(within(GRAMMAR.parse(source).root_node))
    calls = (node for node in nodes if node.type == "method_invocation")
    callees = ((call.start_byte, child(call, "name").end_byte) for call in calls)
    endings = [(a, b) for a, b in callees if _ENDINGS.fullmatch(b"".join(source[a:b].split()))]
    edits = [(start, end, CALLEE) for start, end in endings]
    if edits:  # An exit is now a throw, which no `catch` may stop.
        bodies = (child(node, "body") for node in nodes if node.type == "catch_clause")
        edits += [(body.start_byte, body.start_byte + 1, b"{" + _UNWIND) for body in bodies]
    for start, end, replacement in sorted(edits, reverse=True):
        source = source[:start] + replacement + source[end:]
    return source


def is_exit(node: Node) -> bool:
    return node.type == "method_invocation" and text(node).startswith(CALLEE)


def is_failure(node: Node) -> bool:
    """Whether the call, or statement, exits with a literal code other than 0."""
    call = parts(node)[0] if node.type == "expression_statement" else node
    return is_exit(call) and bool(_FAILURE.fullmatch(text(child(call, "arguments"))))
