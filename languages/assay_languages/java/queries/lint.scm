; docs/queries.md explains the captures.

[(identifier) (type_identifier)] @name
(field_access field: (_) @member)
(method_invocation object: (_) name: (_) @member)
(string_literal) @string
(character_literal) @string
[(line_comment) (block_comment)] @comment
(ERROR) @error

(package_declaration [(identifier) (scoped_identifier)] @package)
((import_declaration
  (scoped_identifier scope: (_) @import.module name: (_) @import.name @import.original)) @import
  (#not-match? @import "\\*\\s*;$"))
(import_declaration [(identifier) (scoped_identifier)] @import.module (asterisk)) @import @wildcard
[(package_declaration) (import_declaration)] @header

[
  (class_declaration name: (_) @class.name)
  (enum_declaration name: (_) @class.name)
  (interface_declaration name: (_) @class.name)
  (record_declaration name: (_) @class.name)
] @class
(method_declaration
  name: (_) @function.name
  parameters: (_) @function.parameters
  body: (_) @function.body) @function
(constructor_declaration name: (_) @function.name body: (_) @function.body) @function @constructor
(compact_constructor_declaration name: (_) @function.name body: (_) @function.body) @function @constructor
(modifiers "public" @modifier)
(method_declaration (modifiers "static")) @static
[
  (method_declaration (modifiers [(marker_annotation) (annotation)] @annotated.annotation))
  (class_declaration (modifiers [(marker_annotation) (annotation)] @annotated.annotation))
] @annotated
[(marker_annotation) (annotation)] @annotation
(lambda_expression) @lambda
((method_declaration (modifiers [(marker_annotation) (annotation)] @_mark)) @test
  (#match? @_mark "^@[\\w.]*(Test|TestFactory|TestTemplate)\\b"))
((class_declaration
  superclass: (_) @_base
  body: (class_body (method_declaration name: (_) @_name) @test @named_by_runner))
  (#match? @_base "TestCase$")
  (#match? @_name "^test"))
((method_declaration (modifiers (marker_annotation) @_mark)) @fixture
  (#match? @_mark "[@.]Before(Each|All|Class)?$"))
; A source of parameters runs before its tests, as set-up does.
((method_declaration type: (_) @_type) @fixture (#match? @_type "\\bArguments\\b"))
((method_declaration (modifiers (marker_annotation) @_mark)) @fixture @teardown
  (#match? @_mark "[@.]After(Each|All|Class)?$"))
((method_declaration (modifiers (marker_annotation) @_mark)) @method (#eq? @_mark "@Override"))
((element_value_pair key: (_) @_key) @expectation (#match? @_key "^expected(Exceptions)?$"))

(variable_declarator name: (_) @binding.target value: (_) @binding.value) @binding @declaration
(variable_declarator name: (_) @binding.target !value) @binding @declaration
[
  (formal_parameter name: (_) @binding @binding.target @declaration)
  (catch_formal_parameter name: (_) @binding @binding.target @declaration)
  (enhanced_for_statement name: (_) @binding @binding.target @declaration)
  (resource name: (_) @binding @binding.target @declaration)
  (enum_constant name: (_) @binding @binding.target @declaration)
  (lambda_expression parameters: [(identifier) (inferred_parameters)] @binding @binding.target @declaration)
]
(assignment_expression left: (_) @binding.target right: (_) @binding.value) @binding @assignment @effect
(update_expression) @binding @binding.target @assignment @effect
(return_statement (_)) @result
[(return_statement) (continue_statement) (break_statement)] @jump

(method_invocation !object name: (_) @call.name arguments: (_) @call.arguments) @call
(method_invocation object: (_) @call.receiver name: (_) @call.name arguments: (_) @call.arguments) @call
(method_reference . (_) @call.receiver (identifier) @call.name @member .) @call
(method_reference . (_) @call.name "new") @call
(object_creation_expression
  type: [(type_identifier) @call.name (generic_type . (_) @call.name) (scoped_type_identifier (_) @call.name .)]
  arguments: (_) @call.arguments) @call @instance
(explicit_constructor_invocation) @effect
(argument_list (_) @argument)
(expression_statement (method_invocation) @statement)
(lambda_expression body: (method_invocation) @dropped)
(assert_statement . (_) @assert.condition) @assert
(throw_statement) @throw

(if_statement condition: (_) @branch.condition consequence: (_) @branch.then) @branch
[
  (for_statement) (enhanced_for_statement) (while_statement) (do_statement) (switch_expression)
  (try_statement) (try_with_resources_statement)
] @fork
(try_statement body: (_) @handler.guarded (catch_clause) @handler)
(try_with_resources_statement body: (_) @handler.guarded (catch_clause) @handler)
(catch_clause (catch_formal_parameter (catch_type) @handler.type)) @handler

(true) @true
(false) @false
(null_literal) @null
[(array_initializer) (array_creation_expression) (this)] @collection
(parenthesized_expression . (_) @group.inner) @group
(unary_expression operator: "!" operand: (_) @not.inner) @not
(binary_expression left: (_) @or.left operator: "||" right: (_) @or.right) @or
(binary_expression left: (_) @and.left operator: "&&" right: (_) @and.right) @and
(binary_expression
  left: (_) @comparison.left
  operator: ["==" "!=" "<" "<=" ">" ">="]
  right: (_) @comparison.right) @comparison
[(while_statement) (do_statement)] @poll
(enhanced_for_statement value: (_) @loop.table body: (_) @loop.body) @loop
(array_initializer) @table @table.rows

(method_declaration type: [(integral_type) (floating_point_type) (boolean_type)] !dimensions) @primitive
(local_variable_declaration
  type: [(integral_type) (floating_point_type) (boolean_type)]
  declarator: (variable_declarator !dimensions) @primitive)
(instanceof_expression left: (_) @type_test.value right: (_) @type_test.type) @type_test
((method_invocation
  name: (_) @_name
  arguments: (argument_list . (class_literal (_) @type_test.type) . (_) @type_test.value)) @type_test
  (#eq? @_name "assertInstanceOf"))
((method_invocation
  object: (method_invocation name: (_) @_opener arguments: (argument_list . (_) @type_test.value .))
  name: (_) @_name
  arguments: (argument_list (class_literal (_) @type_test.type))) @type_test
  (#eq? @_opener "assertThat")
  (#eq? @_name "isInstanceOf"))
