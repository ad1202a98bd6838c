; docs/queries.md explains the captures.

[(comment) (empty_statement) "," ";"] @layout
(for_clause ";" @meaningful)
; The output that an example's comment gives is its assertion.
((function_declaration
  name: (_) @_name
  body: (block [(comment) @expectation (statement_list (comment) @expectation)]))
  (#match? @_name "^Example")
  (#match? @expectation "^(//|/\\*)\\s*(?i:(unordered )?output):"))

; A group of declarations equals the same ones written singly.
[
  (import_declaration) (import_spec_list) (var_declaration) (var_spec_list) (type_declaration)
  (statement_list) (literal_element) (parenthesized_expression)
] @transparent
; Constants keep their group, since iota counts within it.
(const_declaration) @as.constants

[(interpreted_string_literal) (raw_string_literal)] @string
(raw_string_literal) @string.raw

[(function_declaration) (method_declaration) (func_literal)] @scope
(parameter_declaration name: (_) @local)
(variadic_parameter_declaration name: (_) @local)
(var_spec name: (identifier) @local)
(const_spec name: (identifier) @local)
(short_var_declaration left: (expression_list (identifier) @local))
(range_clause left: (expression_list (identifier) @local))
(receive_statement left: (expression_list (identifier) @local))
(type_switch_statement alias: (expression_list (identifier) @local))
; Without types a key cannot be told from a field's name, which is far more common.
(keyed_element key: (literal_element (identifier) @member))

[(identifier) (field_identifier) (package_identifier)] @part.name
(type_identifier) @part.type
[
  (int_literal) (float_literal) (imaginary_literal) (rune_literal)
  (interpreted_string_literal) (raw_string_literal) (true) (false) (nil)
] @part.value
(call_expression) @part.call
[(parameter_declaration) (variadic_parameter_declaration)] @part.parameter
(composite_literal) @part.value
[(literal_value) (keyed_element)] @part.entry
(field_declaration) @part.field
(package_clause) @unit.package
(import_spec) @unit.import
(function_declaration name: (_) @title) @unit.function
(method_declaration name: (_) @title) @unit.function
(function_declaration name: (_) @_name (#match? @_name "^(Test|Example|Fuzz)")) @unit.test
[(var_spec) (type_spec) (type_alias) (const_declaration)] @unit.declaration
(source_file (_) @unit.statement)
(statement_list (_) @unit.statement)
[(expression_case) (type_case) (default_case) (communication_case)] @unit.clause
((expression_statement) @unit.assertion (#match? @unit.assertion "^(assert|require)\\."))
(if_statement
  consequence: (block (statement_list (expression_statement) @_report))
  (#match? @_report "^(t|tb|b)\\.(Error|Fatal|Fail)")) @unit.assertion
