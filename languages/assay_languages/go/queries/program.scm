; What cases.py needs to know about a program of checks.
(call_expression) @call

(identifier) @name

[
  (short_var_declaration left: (expression_list (identifier) @variable))
  (range_clause left: (expression_list (identifier) @variable))
  (var_spec (identifier) @variable)
  (parameter_declaration (identifier) @variable)
]

(func_literal) @closure

; Statements that would mean something else inside a new function.
[
  (return_statement)
  (break_statement)
  (continue_statement)
  (goto_statement)
  (defer_statement)
  (labeled_statement)
] @jump

[
  (short_var_declaration)
  (assignment_statement)
] @assignment

; A row of a table that holds a result beside the expected one.
(keyed_element
  .
  (literal_element
    (identifier) @_key)
  (literal_element
    (call_expression) @row)
  (#eq? @_key "actual"))
