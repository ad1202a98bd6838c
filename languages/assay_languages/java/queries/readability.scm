; docs/queries.md explains the captures.

(method_declaration name: (_) @name body: (_)) @function @method
(method_declaration name: (_) @signature !body)
(constructor_declaration name: (_) @name @forced) @function
(compact_constructor_declaration name: (_) @name @forced) @function
(lambda_expression) @lambda
(class_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(record_declaration name: (_) @name) @type
(object_creation_expression (class_body) @type)
(class_declaration name: (_) @subtype [(superclass) (super_interfaces)])
(enum_declaration name: (_) @subtype (super_interfaces))
(record_declaration name: (_) @subtype (super_interfaces))
(method_invocation object: (super) name: (_) @super)
((marker_annotation name: (_) @mark.forced) (#any-of? @mark.forced "Override" "java.lang.Override"))
(object_creation_expression
  (class_body (method_declaration (modifiers ["public" "protected"]) name: (_) @forced)))
((method_declaration name: (_) @entry) (#eq? @entry "main"))
([(annotation name: (_) @mark.entry) (marker_annotation name: (_) @mark.entry)]
  (#match? @mark.entry "^((Parameterized|Repeated)?Test|(Before|After)(Each|All|Class)?)$"))

(formal_parameter name: (identifier) @argument)
(spread_parameter (variable_declarator name: (identifier) @argument))
(variable_declarator name: (identifier) @variable)
(field_declaration (variable_declarator name: (identifier) @field))
(lambda_expression parameters: [
  (identifier) @brief
  (inferred_parameters (identifier) @brief)
  (formal_parameters (formal_parameter name: (identifier) @brief))
])
(method_declaration parameters: (_) @brief.all !body)
(for_statement init: (local_variable_declaration (variable_declarator name: (identifier) @brief)))
(enhanced_for_statement name: (identifier) @brief)
(catch_formal_parameter name: (identifier) @brief)
(resource name: (identifier) @brief)
(instanceof_expression name: (identifier) @brief)
(type_pattern (identifier) @brief)
(record_pattern_component (identifier) @brief)
(assignment_expression left: (identifier) @changed)
(update_expression (identifier) @changed)
(enum_constant name: (_) @constant)
(constant_declaration (variable_declarator name: (_) @constant))
(field_declaration
  (modifiers) @_modifiers
  (variable_declarator name: (_) @constant)
  (#match? @_modifiers "static\\s+final|final\\s+static"))
([
  (field_declaration (modifiers "final") (variable_declarator name: (_) @constant))
  (local_variable_declaration (modifiers "final") (variable_declarator name: (_) @constant))
] (#match? @constant "^[A-Z][A-Z\\d_]*$"))

(block (_) @statement)
(constructor_body (_) @statement)
(switch_block_statement_group (statement) @statement)
(switch_rule [(expression_statement) (throw_statement)] @statement)
(labeled_statement (statement) @statement)
; A body without braces.
(if_statement consequence: (_) @statement (#not-match? @statement "^\\{"))
(if_statement alternative: (_) @statement (#not-match? @statement "^(\\{|if\\b)"))
(for_statement body: (_) @statement (#not-match? @statement "^\\{"))
(enhanced_for_statement body: (_) @statement (#not-match? @statement "^\\{"))
(while_statement body: (_) @statement (#not-match? @statement "^\\{"))
[(field_declaration) (import_declaration) (package_declaration)] @statement @inert
[(class_declaration) (record_declaration) (try_statement)] @inert
(labeled_statement) @ignored
["else" "try" "catch" "finally" (switch_label)] @clause

[(line_comment) (block_comment)] @comment

(for_statement body: (_) @loop.body) @loop.for
(enhanced_for_statement body: (_) @loop.body) @loop.for
(while_statement body: (_) @loop.body) @loop.while
(do_statement body: (_) @loop.body) @loop.while
