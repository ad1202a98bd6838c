"""Says why Python cannot compile a file."""

# The last three are for a null byte, or nesting too deep for the parser.
NOT_COMPILED = (SyntaxError, ValueError, RecursionError, MemoryError)
# A recursion limit. Compiling a tree takes more stack than compiling its text does.
TREE_DEPTH = 10_000


def diagnostic_of(error: Exception, path: str) -> dict[str, object]:
    if isinstance(error, SyntaxError):
        line, column = (max(number or 0, 0) for number in (error.lineno, error.offset))
        return {"path": path, "line": line, "column": column, "message": error.msg[:1000]}
    return {"path": path, "message": str(error) or "too deeply nested"}


def syntax_fault(text: bytes, path: str) -> dict[str, object] | None:
    try:
        compile(text, path, "exec", dont_inherit=True)
    except NOT_COMPILED as error:
        return diagnostic_of(error, path)
    return None
