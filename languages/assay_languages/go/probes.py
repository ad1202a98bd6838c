"""Go's probes. None changes whether a statement is a terminating one."""

from assay_languages.probes import Place, ProbeSyntax

_HIT = " _assayHit(<probe>);"
_FLAG = "_assayChosen<switch>"

SYNTAX = ProbeSyntax(
    templates={
        Place.BEFORE: _HIT + "<code>",
        Place.AFTER: "<code>" + _HIT,
        Place.BLOCK: "{" + _HIT + "<code>}",
        Place.ELSE: "<code> else {" + _HIT + "}",
        Place.DEFAULT: "<code>default:" + _HIT,
        Place.FIRST_CASE: f"<code>if {_FLAG} == 0 {{{_FLAG} = 1;{_HIT}}};",
        # A block could not take the label of a `break`, and a `goto` may not skip a declaration.
        Place.FLAG: f"switch {_FLAG} := 0; {{default: <code>}}",
    },
    # Since Go 1.26 `new` takes a value too. The grammar lets it take only a type.
    respellings=(
        (rb"\bnew\((?![\s\[*(<]|(?:map|chan|func|struct|interface)\b|[\w.]+\[)", b"New("),
    ),
)
