; docs/queries.md explains the captures.

(module . (expression_statement (string)) @preamble)
(future_import_statement) @preamble

(import_statement name: (dotted_name . (identifier) @import.name) @import.path) @import
(import_statement name: (aliased_import name: (_) @import.path alias: (_) @import.name)) @import
(import_from_statement
  module_name: (_) @import.path
  [
    name: (dotted_name) @import.name @import.taken
    name: (aliased_import name: (_) @import.taken alias: (_) @import.name)
    (wildcard_import) @import.taken
  ]) @import

(module [
  (function_definition name: (_) @definition)
  (class_definition name: (_) @definition @class)
  (decorated_definition (function_definition name: (_) @definition))
  (decorated_definition (class_definition name: (_) @definition @class))
  (expression_statement (assignment left: (identifier) @definition))
])
(module (class_definition
  name: (_) @class.chief
  body: (block (function_definition name: (_) @_method (#match? @_method "^test")))
  (#not-match? @class.chief "^Test")))

(module [(function_definition) (class_definition) (decorated_definition)] @example.after)
(module [
  (expression_statement [(call) (assignment right: (call))])
  (assert_statement)
  (if_statement)
  (for_statement)
  (while_statement)
  (try_statement)
] @example)

(identifier) @name
(attribute attribute: (_) @foreign)
(keyword_argument name: (_) @foreign)
(attribute object: (identifier) @qualifier attribute: (_) @qualifier.member)
[
  (function_definition name: (_) @bound)
  (class_definition name: (_) @bound)
  (parameters (identifier) @bound)
  (lambda_parameters (identifier) @bound)
  (typed_parameter . (identifier) @bound)
  (default_parameter name: (_) @bound)
  (typed_default_parameter name: (_) @bound)
  (list_splat_pattern (identifier) @bound)
  (dictionary_splat_pattern (identifier) @bound)
  (assignment left: (identifier) @bound)
  (named_expression name: (_) @bound)
  (for_statement left: (identifier) @bound)
  (for_in_clause left: (identifier) @bound)
  (pattern_list (identifier) @bound)
  (tuple_pattern (identifier) @bound)
  (as_pattern_target (identifier) @bound)
]
