; docs/queries.md explains the captures.

[(comment) (line_continuation) "," ";" (string_start) (string_end)] @layout
(import_from_statement ["(" ")"] @layout)
(future_import_statement ["(" ")"] @layout)
(with_clause ["(" ")"] @layout)
(class_definition superclasses: (_) @layout (#match? @layout "^\\(\\s*\\)$"))
; A docstring, or a string used as a comment. An f-string runs code.
((expression_statement . (string) @_text) @layout
  (#eq? @_text @layout)
  (#not-match? @_text "^[rR]?[fF]"))
; These commas make a tuple.
(subscript "[" . (_) . "," @meaningful . "]")
(expression_statement "," @meaningful)

[(parenthesized_expression) (type)] @transparent
[(tuple) (expression_list)] @as.tuple
(pattern_list) @as.targets
((tuple_pattern) @as.targets (#match? @as.targets ","))
(format_specifier) @verbatim
(import_statement (dotted_name) @word)
(import_from_statement (dotted_name) @word)

(string . (string_start) @_start (#not-match? @_start "[fF]")) @string
(string . (string_start) @_start (#match? @_start "[rR]")) @string.raw
(string . (string_start) @_start (#match? @_start "[bB]")) @string.bytes
(string_content) @string.part
(concatenated_string) @string.joined

[(function_definition) (lambda)] @scope
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope
(parameters (identifier) @local)
(lambda_parameters (identifier) @local)
(typed_parameter (identifier) @local)
(default_parameter name: (identifier) @local)
(typed_default_parameter name: (identifier) @local)
(list_splat_pattern (identifier) @local)
(dictionary_splat_pattern (identifier) @local)
(assignment left: (identifier) @local)
(named_expression name: (identifier) @local)
(for_statement left: (identifier) @local)
(for_in_clause left: (identifier) @local)
(pattern_list (identifier) @local)
(tuple_pattern (identifier) @local)
(list_pattern (identifier) @local)
(as_pattern_target (identifier) @local)
(global_statement (identifier) @global)
(attribute attribute: (_) @member)
(keyword_argument name: (_) @member)

(identifier) @part.name
[(integer) (float) (true) (false) (none) (string) (concatenated_string)] @part.value
(decorator) @part.decorator
(call) @part.call
(keyword_argument) @part.argument
[(tuple) (list) (set) (dictionary)] @part.value
(pair) @part.entry
(function_definition name: (_) @title) @unit.function
(function_definition name: (_) @_name (#match? @_name "^test")) @unit.test
(class_definition name: (_) @title) @unit.class
; What is decorated stays one thing, with its decorators as parts.
(decorated_definition) @preamble
[(import_statement) (import_from_statement) (future_import_statement)] @unit.import
(module (_) @unit.statement)
(block (_) @unit.statement)
[(elif_clause) (else_clause) (except_clause) (finally_clause)] @unit.clause
(assert_statement) @unit.assertion
(expression_statement
  (call function: (attribute attribute: (_) @_name))
  (#match? @_name "^(assert|fail$|raises$)")) @unit.assertion
(with_statement
  (with_clause . (with_item) @_item)
  (#match? @_item "^(\\w+\\.)?(raises|warns|assert\\w+)\\(")) @unit.assertion
