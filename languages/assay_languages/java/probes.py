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
        Place.FLAG: f"{{boolean {_FLAG} = false; <code>}}",
        Place.FLAG_IN_EXPRESSION: f"switch (0) {{default: boolean {_FLAG} = false; yield <code>;}}",
    },
    respellings=((rb"\r(?!\n)", b"\n"),),
)
