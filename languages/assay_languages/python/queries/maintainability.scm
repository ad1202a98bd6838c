; docs/maintainability.md explains the captures. Lines are counted in counting.py.

(function_definition name: (_) @function.name) @function
(class_definition) @class
(lambda) @nest

; A decorator's inner function is not nested.
(function_definition body: (block . (function_definition) @implied . (return_statement) .))

; radon reads only the body of a function, and looks for decisions only in the body of a class.
(function_definition [(parameters) (type) (type_parameter)] @no_decisions @no_operations)
(decorator) @no_decisions
(decorated_definition (decorator) @no_operations definition: (function_definition))
(class_definition superclasses: (_) @no_decisions)
(assert_statement) @decision @no_decisions

[(if_statement) (for_statement) (while_statement) (for_in_clause)] @decision @structure
(conditional_expression) @decision @structure @nest
(elif_clause) @decision @branch @nest
(else_clause) @branch @nest
(if_statement consequence: (_) @nest)
(for_statement body: (_) @nest)
(while_statement body: (_) @nest)
(for_statement alternative: (_) @decision)
(while_statement alternative: (_) @decision)

(list_comprehension (if_clause) @decision @branch)
(set_comprehension (if_clause) @decision @branch)
(dictionary_comprehension (if_clause) @decision @branch)
(generator_expression (if_clause) @decision @branch)

; radon does not know `except*`.
(except_clause) @structure @nest
(except_clause "except" . [(expression) ":"]) @decision
(try_statement (except_clause "except" . [(expression) ":"]) . (comment)* . (else_clause) @decision)

(match_statement body: (_) @nest) @structure
(case_clause) @decision
(match_statement
  body: (block
    (case_clause . (case_pattern . ["_" (dotted_name . (identifier) .)] .) . [(if_clause) ":"]))) @defaulted

(boolean_operator) @decision @logical @operation
[
  (binary_operator) (unary_operator) (not_operator) (comparison_operator)
  (union_type) (complex_pattern)
] @operation
(augmented_assignment) @operation @assignment
(case_pattern "-" @sign)
(union_pattern "-" @sign)
(dict_pattern "-" @sign)
(keyword_pattern "-" @sign)

(call function: (identifier) @call.function) @call
((call function: (attribute object: (identifier) @call.self attribute: (_) @call.method)) @call
  (#any-of? @call.self "self" "cls"))
