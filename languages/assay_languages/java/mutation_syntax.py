"""Java's steps and mutants. javac takes what is under `if (false)` to be reachable."""

from assay_languages.mutation_syntax import MutationSyntax
from assay_languages.probes import Place

_STEP = " $assay.Probes.step();"
_UTIL = r"(java\.util\.)?"

SYNTAX = MutationSyntax(
    steps={Place.AFTER: "<code>" + _STEP, Place.BLOCK: "{" + _STEP + "<code>}"},
    negated="!(<code>)",
    removed="{if (false) {<code>}}",
    zeroed="((java.lang.Object) (<code>) == null ? <zero> : <zero>)",
    zeros={
        "boolean|Boolean": "false",
        "byte|Byte": "(byte) 0",
        "short|Short": "(short) 0",
        "char|Character": "(char) 0",
        "int|Integer": "0",
        "long|Long": "0L",
        "float|Float": "0F",
        "double|Double": "0D",
        "String": '""',
        r"(?![A-Z]\[)[\w.]+(\[\])+": "new <type> {}",
        _UTIL + "(List|ArrayList|Collection|Iterable)(<.*>)?": "new java.util.ArrayList<>()",
        _UTIL + "(Set|HashSet)(<.*>)?": "new java.util.HashSet<>()",
        _UTIL + "(Map|HashMap)(<.*>)?": "new java.util.HashMap<>()",
        _UTIL + "Optional(<.*>)?": "java.util.Optional.empty()",
        ".*": "null",
    },
)
