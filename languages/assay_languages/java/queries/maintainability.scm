; docs/queries.md explains the captures.

(method_declaration name: (_) @function.name parameters: (_) @function.parameters body: (_)) @function
(constructor_declaration name: (_) @function.name parameters: (_) @function.parameters) @function
(compact_constructor_declaration name: (_) @function.name) @function
[(class_body) (interface_body) (enum_body)] @class
(lambda_expression) @nest

(modifiers) @no_decisions @no_operations
(assert_statement) @decision
(assert_statement (_) @no_decisions)

[
  (if_statement) (for_statement) (enhanced_for_statement) (while_statement) (do_statement)
] @decision @structure @line
[(ternary_expression) (catch_clause)] @decision @structure
(ternary_expression (_) @nest)
(catch_clause body: (_) @nest)
"else" @branch @line
(if_statement consequence: (_) @nest)
(if_statement alternative: (_) @nest)
(if_statement alternative: (if_statement) @implied)
(for_statement body: (_) @nest)
(enhanced_for_statement body: (_) @nest)
(while_statement body: (_) @nest)
(do_statement body: (_) @nest)
(switch_expression body: (_) @nest) @structure
(switch_label "case") @decision
(break_statement (identifier)) @branch
(continue_statement (identifier)) @branch

(binary_expression operator: ["&&" "||"]) @decision @logical
[(binary_expression) (unary_expression)] @operation
(update_expression) @operation @step
(assignment_expression
  operator: ["+=" "-=" "*=" "/=" "%=" "&=" "|=" "^=" "<<=" ">>=" ">>>="]) @operation @assignment

; The header of a counting loop is a `range`, which has no operators.
(for_statement init: (local_variable_declaration) @implied)
(for_statement
  condition: (binary_expression left: (identifier) operator: ["<" "<=" ">" ">="]) @implied
  update: (update_expression) @implied)

(method_invocation !object name: (_) @call.method arguments: (_) @call.arguments) @call
(method_invocation object: (this) name: (_) @call.method arguments: (_) @call.arguments) @call

[
  (import_declaration) (class_declaration) (interface_declaration) (enum_declaration)
  (record_declaration) (annotation_type_declaration) (enum_constant) (field_declaration)
  (constant_declaration) (method_declaration) (constructor_declaration)
  (compact_constructor_declaration) (static_initializer) (annotation) (marker_annotation)
  (local_variable_declaration) (expression_statement) (explicit_constructor_invocation)
  (return_statement) (break_statement) (continue_statement) (yield_statement) (throw_statement)
  (assert_statement) (synchronized_statement) (switch_expression) (switch_label)
  (try_statement) (try_with_resources_statement) (catch_clause) (finally_clause)
] @line
[(line_comment) (block_comment)] @comment
