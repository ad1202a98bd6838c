; docs/queries.md explains the captures.

(package_clause (package_identifier) @package.name) @package @preamble

; An import without brackets goes with its keyword.
(import_declaration (import_spec !name path: (_ (_) @import.path @import.name))) @import
(import_declaration (import_spec name: (package_identifier) @import.name path: (_ (_) @import.path))) @import
(import_declaration (import_spec name: [(dot) (blank_identifier)] path: (_ (_) @import.path))) @import
(import_spec_list (import_spec !name path: (_ (_) @import.path @import.name)) @import)
(import_spec_list (import_spec name: (package_identifier) @import.name path: (_ (_) @import.path)) @import)
(import_spec_list (import_spec name: [(dot) (blank_identifier)] path: (_ (_) @import.path)) @import)

(function_declaration name: (_) @definition)
(source_file [
  (type_declaration (_ name: (_) @definition))
  (const_declaration (const_spec name: (_) @definition))
  (var_declaration (var_spec name: (_) @definition))
  (var_declaration (var_spec_list (var_spec name: (_) @definition)))
])

; An import's name is only ever a qualifier.
(selector_expression operand: (identifier) @name @qualifier field: (_) @qualifier.member)
(qualified_type package: (_) @name @qualifier name: (_) @qualifier.member)
