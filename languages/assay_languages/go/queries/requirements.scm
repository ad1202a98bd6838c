; docs/queries.md explains the captures.

(identifier) @use
(selector_expression field: (_) @member)
(keyed_element . (literal_element (identifier) @member))
