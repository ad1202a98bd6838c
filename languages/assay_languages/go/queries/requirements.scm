; docs/queries.md explains the captures.

(identifier) @use
(selector_expression field: (_) @member)
(selector_expression operand: (identifier) @owner)
(keyed_element . (literal_element (identifier) @label))
