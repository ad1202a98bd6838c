; docs/queries.md explains the captures. Lines are counted in counting.py.

(function_definition name: (_) @function.name) @function
(class_definition) @class
(lambda) @nest

; A decorator's inner function is not nested.
(function_definition body: (block . (function_definition) @implied . (return_statement (identifier)) .))

; radon reads only the body of a function, and looks for decisions only in the body of a class.
(function_definition [(parameters) (type) (type_parameter)] @no_decisions @no_operations)
(decorator) @no_decisions
(decorated_definition (decorator) @no_operations definition: (function_definition))
(class_definition superclasses: (_) @no_decisions)
(assert_statement) @decision
(assert_statement (_) @no_decisions)

[(if_statement) (for_statement) (while_statement) (for_in_clause)] @decision @structure
(conditional_expression) @decision @structure
(conditional_expression (_) @nest)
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

(except_clause) @decision @structure
(except_clause (block) @nest)
(try_statement (else_clause) @decision)
; radon does not know `except*`.
(except_clause "*") @exempt
(try_statement (except_clause "*") (else_clause) @exempt)

(match_statement body: (_) @nest) @structure
(case_clause) @decision
((match_statement body: (block (case_clause) @case.any)) @exempt
  (#match? @case.any "^case\\b[(\\s]*+(?!(None|True|False)\\b)[^\\W\\d]\\w*+[)\\s]*+(:|if\\b)"))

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
(complex_pattern "-" @sign . (_) . (_)) @prefixed
(await (binary_operator operator: "**") @prefixed)

(call function: (identifier) @call.function) @call
((call function: (attribute object: (identifier) @call.self attribute: (_) @call.method)) @call
  (#any-of? @call.self "self" "cls"))
