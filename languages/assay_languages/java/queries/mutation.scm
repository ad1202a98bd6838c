; docs/queries.md explains the captures.

(method_declaration type: (_) @function.result name: (_) @function.name) @function
(constructor_declaration name: (_) @function.name) @function
(compact_constructor_declaration name: (_) @function.name) @function
(lambda_expression) @function
(method_invocation name: (_) @callee)
(method_reference (identifier) @callee .)
(object_creation_expression type: [(type_identifier) @callee (generic_type (type_identifier) @callee)])
(enum_declaration name: (_) @callee)

; A bare `_` also takes the body `;`, which is not a named node.
(for_statement body: _ @step.block)
(enhanced_for_statement body: _ @step.block)
(while_statement body: _ @step.block)
(do_statement body: _ @step.block)

[(annotation) (annotation_type_declaration) (assert_statement)] @ignored
; A changed label may be the same as another, which does not compile.
(switch_label (expression) @ignored)
(for_statement update: (_) @ignored)
((variable_declarator name: (_) @_name) @ignored (#eq? @_name "serialVersionUID"))
; A capacity, and logging.
(object_creation_expression type: (_) @_type arguments: (argument_list . (decimal_integer_literal) @ignored)
  (#match? @_type "^(StringBuilder|ArrayList|HashMap|HashSet|ArrayDeque)(<|$)"))
((expression_statement) @ignored (#match? @ignored "^(log|logger|LOG|LOGGER)[.](trace|debug|fine|info|warn|error|severe)"))

(parenthesized_expression) @parentheses
[(binary_expression) (unary_expression) (assignment_expression) (update_expression)] @operation
(unary_expression operator: "!") @not

(if_statement condition: (_) @condition)
(while_statement condition: (_) @condition)
(do_statement condition: (_) @condition)
(for_statement condition: (_) @condition)
(for_statement condition: (_) @counted update: (_))
(ternary_expression condition: (_) @condition)
(guard (_) @condition)
(while_statement condition: (parenthesized_expression (true) @ignored))
(do_statement condition: (parenthesized_expression (true) @ignored))

[
  (decimal_integer_literal) (hex_integer_literal) (octal_integer_literal) (binary_integer_literal)
  (decimal_floating_point_literal)
] @number
(unary_expression operator: "-" operand: [(decimal_integer_literal) (decimal_floating_point_literal)]) @number
[(true) (false)] @boolean
(string_literal) @string @sequence
(character_literal) @string
(null_literal) @empty
([(object_creation_expression) (array_creation_expression) (method_invocation)] @empty
  (#match? @empty "^(new (ArrayList|HashSet|HashMap)<[^(]*>[(][)]|new [A-Za-z]+(.0.|.. *[{][}])|(List|Set|Map)[.]of[(][)]|(Collections|Optional)[.]empty[A-Za-z]*[(][)])$"))

(return_statement (expression) @return.value) @return

[(expression_statement) (break_statement) (continue_statement)] @removable
(throw_statement) @removable @exit
(return_statement "return" . ";") @removable @exit
(expression_statement (switch_expression)) @kept
(switch_block_statement_group (break_statement "break" . ";") @kept)
(switch_block_statement_group (block (break_statement "break" . ";") @kept))
(method_declaration body: (block (_) @last .))
