; docs/queries.md explains the captures. Forms without parts are in complexity.toml.

(cast_expression type: (_) @ignored)

(binary_expression left: (_) @left operator: _ @label right: (_) @right) @binary
(unary_expression operator: _ @label operand: (_) @value) @unary
(assignment_expression left: (_) @target operator: _ @label right: (_) @value) @assign
(update_expression (_) @target) @assign
(update_expression ["++" "--"] @label) @assign
(local_variable_declaration type: (_) @declared declarator: (_) @each_of) @declare
(field_declaration type: (_) @declared declarator: (_) @each_of) @declare
(variable_declarator name: (_) @target dimensions: (_)? @suffix value: (_)? @value) @declare

(method_invocation object: (_)? @receiver name: (_) @label arguments: (_) @passed) @call
; By custom, a receiver in lower case is a variable and not a class.
((method_reference . [(identifier) (field_access)] @receiver (identifier) @label .) @reference
  (#match? @receiver "^[a-z]"))
(field_access object: (_) @receiver field: (_) @label) @member
(array_access array: (_) @receiver index: (_) @at) @index
(object_creation_expression type: (_) @declared arguments: (_) @passed) @new
(object_creation_expression (class_body) @body) @new
(array_creation_expression type: (_) @declared) @array
(array_creation_expression [(dimensions_expr) (array_initializer)] @length) @array

(enhanced_for_statement type: (_) @declared name: (_) @target value: (_) @over body: (_) @body) @each
(for_statement body: (_) @body) @loop
(for_statement init: (_) @start) @loop
(for_statement condition: (_) @condition) @loop
(for_statement update: (_) @update) @loop
(while_statement condition: (_) @condition body: (_) @body) @loop
(do_statement body: (_) @body condition: (_) @condition) @loop
(if_statement condition: (_) @condition consequence: (_) @then alternative: (_)? @otherwise) @if
(ternary_expression condition: (_) @condition consequence: (_) @then alternative: (_) @otherwise) @if
(switch_expression condition: (_) @value) @switch
(switch_expression body: (switch_block [(switch_rule) (switch_block_statement_group)] @clauses)) @switch
(switch_rule (switch_label) @condition (_) @then .) @if
(switch_block_statement_group (switch_label) @condition ":" @label) @if
(switch_block_statement_group (statement) @then) @if
(return_statement (_)? @value) @return

(method_declaration type: (_) @declared name: (_) @label parameters: (_) @parameters body: (_) @body) @function
(constructor_declaration name: (_) @label parameters: (_) @parameters body: (_) @body) @function
(lambda_expression parameters: (_) @parameters body: (_) @body) @function
(formal_parameter type: (_) @declared name: (_) @target dimensions: (_)? @suffix) @declare
(spread_parameter "..." @label (variable_declarator name: (_) @value)) @unary
(class_declaration name: (_) @label body: (_) @body) @class
(record_declaration name: (_) @label body: (_) @body) @class
