"""Go's steps and mutants. None leaves a variable, an import or a label unused."""

from assay_languages.mutation_syntax import MutationSyntax
from assay_languages.probes import Place

_STEP = " _assayStep();"

SYNTAX = MutationSyntax(
    steps={Place.AFTER: "<code>" + _STEP, Place.BLOCK: "{" + _STEP + "<code>}"},
    negated="!(<code>)",
    removed="if false {<code>}",
    zeroed="func() (_ <type>) { var _ <type> = <code>; return }()",
)
