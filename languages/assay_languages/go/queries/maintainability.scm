; docs/queries.md explains the captures.

(function_declaration name: (_) @function.name body: (_)) @function
(method_declaration
  receiver: (parameter_list
    (parameter_declaration
      name: (_)? @function.receiver
      type: [
        (type_identifier) @function.owner
        (generic_type type: (_) @function.owner)
        (pointer_type [(type_identifier) @function.owner (generic_type type: (_) @function.owner)])
      ]))
  name: (_) @function.name
  body: (_)) @function

; A literal that is given a name is a nested function, and any other is a lambda.
(short_var_declaration
  left: (expression_list . (identifier) @function.name .)
  right: (expression_list . (func_literal) @function .))
(assignment_statement
  left: (expression_list . (identifier) @function.name .)
  right: (expression_list . (func_literal) @function .))
(var_spec . name: (_) @function.name value: (expression_list . (func_literal) @function .))
(func_literal) @nest

[(if_statement) (for_statement)] @decision @structure
"else" @branch @line
(if_statement consequence: (_) @nest)
(if_statement alternative: (block) @nest)
(if_statement alternative: (if_statement) @implied)
(for_statement body: (_) @nest)
[(expression_switch_statement) (type_switch_statement) (select_statement)] @structure
[(expression_case) (type_case) (communication_case)] @decision @nest @line
(default_case) @nest @line
(goto_statement) @branch
(break_statement (label_name)) @branch
(continue_statement (label_name)) @branch

(binary_expression operator: ["&&" "||"]) @decision @logical
(binary_expression) @operation
(unary_expression operator: ["+" "-" "!" "^"]) @operation
[(inc_statement) (dec_statement)] @operation @step
(assignment_statement
  operator: ["+=" "-=" "*=" "/=" "%=" "&=" "|=" "^=" "&^=" "<<=" ">>="]) @operation @assignment

; The header of a counting loop is a `range`, which has no operators.
(for_clause
  condition: (binary_expression left: (identifier) operator: ["<" "<=" ">" ">="]) @implied
  update: [(inc_statement) (dec_statement)] @implied)

(call_expression function: (identifier) @call.function) @call
(call_expression
  function: (selector_expression operand: (identifier) @call.receiver field: (_) @call.method)) @call

(statement_list (_) @line)
(statement_list
  [(comment) (block) (empty_statement) (var_declaration) (const_declaration) (type_declaration)] @implied)
[
  (import_spec) (var_spec) (const_spec) (type_spec) (type_alias) (field_declaration) (method_elem)
  (function_declaration) (method_declaration)
] @line
(comment) @comment
