; docs/queries.md explains the captures.

(package_declaration [(identifier) (scoped_identifier)] @package.name) @package @preamble

(import_declaration (scoped_identifier name: (_) @import.name) @import.path . ";") @import
(import_declaration (identifier) @import.name @import.path . ";") @import
(import_declaration [(identifier) (scoped_identifier)] @import.path (asterisk)) @import

(program [
  (class_declaration name: (_) @definition @class)
  (interface_declaration name: (_) @definition)
  (enum_declaration name: (_) @definition)
  (record_declaration name: (_) @definition)
])
(program (class_declaration (modifiers "public") name: (_) @class.chief))
(program (class_declaration
  name: (_) @class.chief
  body: (class_body (method_declaration (modifiers (marker_annotation name: (_) @_marker))))
  (#match? @_marker "Test$")))
(program (class_declaration body: (class_body [
  (method_declaration (modifiers "static") name: (_) @member)
  (class_declaration name: (_) @nested)
  (interface_declaration name: (_) @nested)
  (field_declaration (modifiers "static") declarator: (variable_declarator name: (_) @member))
  (enum_declaration name: (_) @nested)
  (record_declaration name: (_) @nested)
])))

[(identifier) (type_identifier)] @name
(method_invocation object: (_) name: (_) @foreign)
(field_access field: (_) @foreign)
