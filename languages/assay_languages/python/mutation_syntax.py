"""Python's mutants. The worker adds the steps, since in text some would need a new line."""

from assay_languages.mutation_syntax import MutationSyntax

# No builtin is named, because the source may hide it.
_ZEROS = (
    "{'bool': False, 'int': 0, 'float': 0.0, 'str': '', 'bytes': b'',"
    " 'list': [], 'tuple': (), 'set': {*()}, 'dict': {}}"
)

SYNTAX = MutationSyntax(
    steps={},
    negated="not (<code>)",
    removed="(None<newlines>)",
    zeroed=f"({_ZEROS}.get((<code>).__class__.__name__))",
    booleans=("True", "False"),
    synonyms={"and": "&&", "or": "||", "//": "/", "//=": "/="},
    opposites={"in": "not in", "not in": "in", "is": "is not", "is not": "is"},
    idioms={
        "constant.start": "1, <code>",
        "boundary.below": "(<code>) + 1",
        "boundary.through": "<code> - 1",
    },
)
