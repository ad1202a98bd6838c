; docs/queries.md explains the captures.

[(line_comment) (block_comment) ","] @layout
(program ";" @layout)
(block ";" @layout)
(class_body ";" @layout)
(interface_body ";" @layout)
(constructor_body ";" @layout)
(enum_body_declarations ";" @layout)
(resource_specification ";" @layout)
((annotation_argument_list) @layout (#match? @layout "^\\(\\s*\\)$"))

[(parenthesized_expression) (modifiers) (enum_body_declarations) (inferred_parameters)] @transparent
[(annotation) (marker_annotation)] @as.annotation
[(scoped_identifier) (asterisk) (integral_type) (floating_point_type)] @word
(modifiers _ @part.modifier)

(string_literal) @string
((string_literal) @string.indented (#match? @string.indented "^\"\"\""))

[(method_declaration) (constructor_declaration) (lambda_expression) (static_initializer)] @scope
(formal_parameter name: (_) @local)
(spread_parameter (variable_declarator name: (_) @local))
(local_variable_declaration (variable_declarator name: (_) @local))
(catch_formal_parameter name: (_) @local)
(enhanced_for_statement name: (_) @local)
(resource name: (_) @local)
(instanceof_expression name: (_) @local)
(type_pattern (identifier) @local)
(inferred_parameters (identifier) @local)
(lambda_expression parameters: (identifier) @local)
(field_access field: (_) @member)
(method_invocation name: (_) @member)
(method_reference "::" (identifier) @member)
(element_value_pair key: (_) @member)

[(identifier) (scoped_identifier)] @part.name
[(type_identifier) (integral_type) (floating_point_type) (boolean_type) (void_type)] @part.type
[
  (decimal_integer_literal) (hex_integer_literal) (octal_integer_literal) (binary_integer_literal)
  (decimal_floating_point_literal) (hex_floating_point_literal)
  (character_literal) (string_literal) (true) (false) (null_literal)
] @part.value
[(annotation) (marker_annotation)] @part.annotation
[(method_invocation) (object_creation_expression)] @part.call
[(formal_parameter) (spread_parameter)] @part.parameter
(array_initializer) @part.value
(throws) @part.throws
(package_declaration) @unit.package
(import_declaration) @unit.import
(class_declaration name: (_) @title) @unit.class
(interface_declaration name: (_) @title) @unit.class
(enum_declaration name: (_) @title) @unit.class
(record_declaration name: (_) @title) @unit.class
(method_declaration name: (_) @title) @unit.function
(constructor_declaration name: (_) @title) @unit.function
(method_declaration
  (modifiers [(marker_annotation name: (_) @_name) (annotation name: (_) @_name)])
  (#match? @_name "(^|\\.)(Test|ParameterizedTest|RepeatedTest|TestFactory)$")) @unit.test
(field_declaration) @unit.field
(program (_) @unit.statement)
(block (_) @unit.statement)
(constructor_body (_) @unit.statement)
(switch_block_statement_group (statement) @unit.statement)
[(catch_clause) (finally_clause) (switch_block_statement_group) (switch_rule)] @unit.clause
(assert_statement) @unit.assertion
((expression_statement) @unit.assertion
  (#match? @unit.assertion "^(\\w+\\.)*(assert\\w*|fail|verify\\w*)\\s*\\("))
