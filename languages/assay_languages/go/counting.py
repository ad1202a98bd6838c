"""Go's operands."""

from assay_languages.counting import Counting

COUNTING = Counting(
    atoms=frozenset(
        {"identifier", "field_identifier", "true", "false", "nil", "iota"}
        | {"int_literal", "float_literal", "imaginary_literal", "rune_literal"}
        | {"interpreted_string_literal", "raw_string_literal"}
    ),
    members=frozenset({"selector_expression"}),
    wrappers=frozenset({"parenthesized_expression", "expression_list"}),
)
