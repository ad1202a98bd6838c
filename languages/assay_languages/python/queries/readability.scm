; docs/queries.md explains the captures.

(function_definition name: (_) @name) @function
(lambda "lambda") @lambda
(class_definition name: (_) @name) @type
(class_definition name: (_) @subtype superclasses: (_))
(attribute object: (call function: (identifier) @_super) attribute: (_) @super (#eq? @_super "super"))
((decorator) @mark.forced (#match? @mark.forced "^@(\\w+\\.)?override\\b"))
((function_definition name: (_) @entry) (#match? @entry "^test([^a-z]|$)"))
((function_definition name: (_) @main) (#eq? @main "main"))
(module (if_statement condition: (_) @_test consequence: (_) @guard) (#match? @_test "^[^!]*__main__[^!]*$"))

(parameters [
  (identifier) @argument
  (default_parameter name: (_) @argument)
  (typed_default_parameter name: (_) @argument)
  (typed_parameter (identifier) @argument)
  (typed_parameter (_ (identifier) @argument) type: (_))
  (list_splat_pattern (identifier) @argument)
  (dictionary_splat_pattern (identifier) @argument)
] (#not-match? @argument "^(self|cls)$"))

(lambda_parameters [(identifier) @brief (default_parameter name: (_) @brief)])
(lambda_parameters [(list_splat_pattern (_) @brief) (dictionary_splat_pattern (_) @brief)])
(for_statement left: [(identifier) @brief [(pattern_list) (tuple_pattern) (list_pattern)] @brief.all])
(for_in_clause left: [(identifier) @brief [(pattern_list) (tuple_pattern) (list_pattern)] @brief.all])
(as_pattern_target [
  (identifier) @brief
  (tuple (identifier) @brief)
  (list (identifier) @brief)
  (parenthesized_expression (identifier) @brief)
])
(assignment left: (identifier) @variable)
(named_expression name: (_) @variable)
(pattern_list (identifier) @variable)
(tuple_pattern (identifier) @variable)
(list_pattern (identifier) @variable)
(list_splat_pattern (identifier) @variable)
(case_pattern [(dotted_name . (identifier) @brief .) (as_pattern (identifier) @brief)])
(keyword_pattern (dotted_name . (identifier) @brief .))
(splat_pattern (identifier) @brief)
(assignment
  left: (attribute object: (identifier) @_owner attribute: (_) @field)
  (#any-of? @_owner "self" "cls"))
(pattern_list
  (attribute object: (identifier) @_owner attribute: (_) @field)
  (#any-of? @_owner "self" "cls"))
(augmented_assignment left: (identifier) @changed)
([
  (if_statement (block (expression_statement (assignment left: (identifier) @apart))))
  (elif_clause (block (expression_statement (assignment left: (identifier) @apart))))
  (else_clause (block (expression_statement (assignment left: (identifier) @apart))))
  (try_statement (block (expression_statement (assignment left: (identifier) @apart))))
  (except_clause (block (expression_statement (assignment left: (identifier) @apart))))
] (#match? @apart "^_*[A-Z]"))
; An assignment that makes or names a type.
(assignment
  left: (identifier) @constant
  right: (call function: (_) @_maker)
  (#match? @_maker "\\b(namedtuple|NamedTuple|NewType|TypedDict|TypeVar(Tuple)?|ParamSpec|(Int|Str)?Enum)$"))
(assignment
  left: (identifier) @constant
  right: [(identifier) (attribute) (subscript) (binary_operator)] @_type
  (#match? @constant "^_?[A-Z]")
  (#match? @_type "^([a-z]\\w*\\.)*(int|float|complex|bool|str|bytes|object|type|list|tuple|(frozen)?set|(default)?dict|deque|ndarray|[A-Z][a-z]\\w*)($|\\[| *\\|)"))
(assignment left: (identifier) @constant type: (_) @_type (#match? @_type "\\bTypeAlias$"))

(module (_) @statement)
(block (_) @statement)
(decorated_definition definition: (_) @statement)
[
  (class_definition)
  (function_definition)
  (future_import_statement)
  (import_from_statement)
  (import_statement)
  (pass_statement)
  (try_statement)
] @inert
[(case_clause) (decorated_definition) (expression_statement . (ellipsis) .)] @ignored
[(case_clause) (elif_clause) (else_clause) (except_clause) (finally_clause) (try_statement)] @clause

(comment) @comment
((expression_statement . [(string) (concatenated_string)] .) @comment @string
  (#not-match? @comment "^[rR]?[fFtTbB]"))
(function_definition
  body: (block . (expression_statement . [(string) (concatenated_string)] .) @docstring))

(for_statement body: (_) @loop.body) @loop.for
(for_in_clause) @loop.for
(while_statement body: (_) @loop.body) @loop.while
