"""Python's probes. The worker provides both names as builtins; the function returns None."""

from assay_languages.probes import Place, ProbeSyntax

_SET = "__assay_hits__[<probe>] = 1"
_CALL = "__assay_hit__(<probe>)"

SYNTAX = ProbeSyntax(
    templates={
        Place.BEFORE: f"{_SET}; <code>",
        Place.AFTER: f"<code>; {_SET}",
        Place.LINE: f"{_SET}\n<indent><code>",
        Place.HEAD: f" {_CALL} or (<code>)",
        Place.FALSE: f" (<code>) or {_CALL}",
        Place.DEFAULT: f"<code>\n<indent>case _: {_SET}",
    },
    respellings=(
        (rb"\r(?!\n)", b"\n"),
        # The file need not be UTF-8. Form feeds, like a BOM, are no indentation.
        (rb"\A\xef\xbb\xbf", b"\f\f\f"),
        (rb"[\x80-\xff]", b"x"),
        # In a tuple without parentheses, the grammar lets a star stand only before a name.
        (rb"(?<=[ ,=])\*(?=[\[(])", b"+"),
    ),
)
