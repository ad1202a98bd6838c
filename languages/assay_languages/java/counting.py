"""Java's operands."""

from assay_languages.counting import Counting

COUNTING = Counting(
    atoms=frozenset(
        {"identifier", "this", "true", "false", "null_literal"}
        | {"character_literal", "string_literal"}
        | {f"{base}_integer_literal" for base in ("decimal", "hex", "octal", "binary")}
        | {f"{base}_floating_point_literal" for base in ("decimal", "hex")}
    ),
    members=frozenset({"field_access"}),
    wrappers=frozenset({"parenthesized_expression"}),
)
