; docs/queries.md explains the captures.

(method_invocation name: (_) @member)
(method_reference "::" (identifier) @member)
(field_access field: (_) @label)
(method_invocation object: (identifier) @owner)
(method_reference . (identifier) @owner)
; These run a constructor.
(method_reference (identifier) @member "new")
(object_creation_expression type: [
  (type_identifier) @member
  (generic_type (type_identifier) @member)
  (scoped_type_identifier (type_identifier) @member .)
])
(superclass [(type_identifier) @member (generic_type (type_identifier) @member)])
(enum_declaration name: (_) @member)
