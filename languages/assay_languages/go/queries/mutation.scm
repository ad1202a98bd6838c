; docs/queries.md explains the captures.

(function_declaration name: (_) @function.name) @function
(method_declaration name: (_) @function.name) @function
(func_literal) @function
(call_expression function: [(identifier) @callee (selector_expression field: (_) @callee)])

(for_statement body: (block "{" @step.after))
(goto_statement) @step.block

[(import_declaration) (type_declaration) (array_type) (field_declaration)] @ignored
; A changed label may be the same as another, which does not compile.
(expression_switch_statement value: (_) (expression_case value: (_) @ignored))
(for_clause update: (_) @ignored)
; A capacity, and logging.
(call_expression function: (identifier) @_make arguments: (argument_list (_) (_) (_) @ignored)
  (#eq? @_make "make"))
((expression_statement) @ignored (#match? @ignored "^(s?log|logger)[.](Print|Debug|Info|Warn|Error)"))

(parenthesized_expression) @parentheses
[(binary_expression) (unary_expression) (assignment_statement) (inc_statement) (dec_statement)] @operation
(unary_expression operator: "!") @not

(if_statement condition: (_) @condition)
(for_statement (_expression) @condition)
(for_clause condition: (_) @condition)
(for_clause condition: (_) @counted update: (_))
(expression_switch_statement !value (expression_case value: (expression_list (_) @condition)))

[(int_literal) (float_literal)] @number
(unary_expression operator: "-" operand: [(int_literal) (float_literal)]) @number
[(true) (false)] @boolean
[(interpreted_string_literal) (raw_string_literal)] @string @sequence
(rune_literal) @string
(nil) @empty
((composite_literal) @empty (#match? @empty "^[^{]*[{][}]$"))

(return_statement (expression_list (_) @return.value)) @return
(_ result: (parameter_list (parameter_declaration name: (_) @_each type: (_) @function.result))) @function
(_ result: (parameter_list (parameter_declaration !name type: (_) @function.result))) @function
(_ result: (_simple_type) @function.result) @function

(statement_list [
  (assignment_statement) (inc_statement) (dec_statement) (expression_statement) (send_statement)
  (break_statement) (continue_statement)
] @removable)
((return_statement) @removable @exit (#eq? @exit "return"))
((expression_statement) @exit (#match? @exit "^panic[(]"))
((assignment_statement) @kept (#match? @kept "^_ *="))
(expression_case (statement_list (break_statement) @kept) (#eq? @kept "break"))
(type_case (statement_list (break_statement) @kept) (#eq? @kept "break"))
(default_case (statement_list (break_statement) @kept) (#eq? @kept "break"))
(function_declaration body: (block (statement_list (_) @last .)))
(method_declaration body: (block (statement_list (_) @last .)))
