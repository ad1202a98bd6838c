"""Java's probes. Each can complete normally and assigns nothing of the program's.

So javac finds the same statements reachable, and the same variables assigned, as without them.
"""

from assay_languages.probes import Place, ProbeSyntax

_HIT = " $assay.Probes.hit(<probe>);"
_FLAG = "$assayChosen<switch>"

SYNTAX = ProbeSyntax(
    templates={
        Place.BEFORE: _HIT + "<code>",
        Place.AFTER: "<code>" + _HIT,
        Place.BLOCK: "{" + _HIT + "<code>}",
        Place.RESULT: "{" + _HIT + "yield <code>}",
        Place.ELSE: "<code> else {" + _HIT + "}",
        Place.DEFAULT: "<code>default:" + _HIT + "break;",
        Place.DEFAULT_RULE: "<code>default -> {" + _HIT + "}",
        Place.FIRST_CASE: f"<code>if (!{_FLAG}) {{{_FLAG} = true;{_HIT}}}",
        Place.FIRST_RULE: f"{{{_FLAG} = true;{_HIT}<code>}}",
        Place.FLAG: f"{{boolean {_FLAG} = false; <code>}}",
        Place.FLAG_IN_EXPRESSION: f"switch (0) {{default: boolean {_FLAG} = false; yield <code>;}}",
        Place.NO_CASE: (
            f"try {{<code>}} catch (java.lang.Throwable $assayThrown) {{{_FLAG} = true;"
            f"throw $assayThrown;}} finally {{if (!{_FLAG}){_HIT}}}"
        ),
    },
    respellings=(
        (rb"\r(?!\n)", b"\n"),
        (rb"\A\xef\xbb\xbf", b"   "),
        # The file need not be UTF-8.
        (rb"[\x80-\xff]", b"x"),
        # The grammar knows no pattern such as `Shape.Circle(int r)` or `final Circle c`.
        (rb"(?<=\w)\.(?=(?:\w++\.){0,8}+[A-Z]\w*+\()", b"_"),
        (rb"(?<=\bcase )final ", b"      "),
    ),
)
