; docs/queries.md explains the captures.

(function_declaration name: (_) @name) @function
(method_declaration name: (_) @name) @function @method
(method_elem name: (_) @signature)
(func_literal) @lambda
(type_spec name: (_) @name) @type
((function_declaration name: (_) @entry @forced)
  (#match? @entry "^(main|(Test|Benchmark|Example|Fuzz)([^a-z].*)?)$"))
((function_declaration name: (_) @forced body: (block (statement_list))) (#eq? @forced "init"))
((method_declaration name: (_) @forced)
  (#match? @forced "^(String|GoString|Error|Unwrap|Len|Less|Swap|Push|Pop|Read|Write|Close|ServeHTTP|(Unm|M)arshal[A-Z]\\w*)$"))

(function_declaration parameters: (parameter_list (_ name: (_) @argument)))
(method_declaration parameters: (parameter_list (_ name: (_) @argument)))
(parameter_declaration name: (_) @variable)
(variadic_parameter_declaration name: (_) @variable)
(var_spec name: (identifier) @variable)
(short_var_declaration left: (expression_list (identifier) @variable))
(field_declaration name: (field_identifier) @field)
(method_declaration receiver: (parameter_list (_ name: (_) @brief)))
(func_literal parameters: (parameter_list (_ name: (_) @brief)))
[(function_type) (method_elem)] @brief.all
(range_clause left: (expression_list (identifier) @brief))
(receive_statement left: (expression_list (identifier) @brief))
(type_switch_statement alias: (expression_list (identifier) @brief))
(for_clause initializer: (short_var_declaration left: (expression_list (identifier) @brief)))
(if_statement initializer: (short_var_declaration left: (expression_list (identifier) @brief)))
(assignment_statement left: (expression_list (identifier) @changed))
(inc_statement (identifier) @changed)
(dec_statement (identifier) @changed)
(const_spec name: (identifier) @constant)

(statement_list (_) @statement)
(labeled_statement (label_name) (_) @statement)
(source_file [(const_declaration) (import_declaration) (package_clause) (var_declaration)] @statement @inert)
(type_declaration) @inert
[(labeled_statement) (empty_statement)] @ignored
["else" "case" "default"] @clause

(comment) @comment

; A `for` with no more than a condition is Go's `while`.
(for_statement body: (_) @loop.body) @loop.while
(for_statement [(range_clause) (for_clause initializer: (_)) (for_clause update: (_))]) @loop.for
