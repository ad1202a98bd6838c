; docs/queries.md explains the captures. Forms without parts are in complexity.toml.

(expression_list . (_) . (_)) @tuple

(binary_expression left: (_) @left operator: _ @label right: (_) @right) @binary
(unary_expression operator: _ @label operand: (_) @value) @unary
(variadic_argument (_) @value) @spread
(assignment_statement left: (_) @target operator: _ @label right: (_) @value) @assign
(short_var_declaration left: (_) @target right: (_) @value) @declare
(inc_statement (_) @target "++" @label) @assign
(dec_statement (_) @target "--" @label) @assign
(var_spec name: (identifier) @target) @declare
(var_spec type: (_) @declared) @declare
(var_spec value: (_) @value) @declare
(const_spec name: (identifier) @target value: (_) @value) @declare

(call_expression function: (identifier) @label arguments: (_) @passed) @call
(call_expression function: (selector_expression operand: (_) @receiver field: (_) @label) arguments: (_) @passed) @call
(call_expression function: (func_literal) @callee arguments: (_) @passed) @call
(type_conversion_expression type: (_) @declared operand: (_) @passed) @new
(composite_literal type: (_) @declared body: (_) @passed) @new
(array_type length: (_) @length element: (_) @declared) @array
(var_spec type: (array_type) @shape) @declare
(composite_literal type: (array_type) @shape) @new
(array_type element: (array_type) @shape) @array
(selector_expression operand: (_) @receiver field: (_) @label) @member
(index_expression operand: (_) @receiver index: (_) @at) @index
(slice_expression operand: (_) @receiver) @slice
(slice_expression start: (_) @start) @slice
(slice_expression end: (_) @stop) @slice

(for_statement (range_clause left: (_)? @target right: (_) @over) body: (_) @body) @each
(for_statement (for_clause) body: (_) @body) @loop
(for_statement (for_clause initializer: (_) @start)) @loop
(for_statement (for_clause condition: (_) @condition)) @loop
(for_statement (for_clause update: (_) @update)) @loop
(for_statement (_expression) @condition body: (_) @body) @loop
(for_statement . body: (_) @body) @loop
(if_statement condition: (_) @condition consequence: (_) @then alternative: (_)? @otherwise) @if
(if_statement initializer: (_) @condition) @if
(expression_switch_statement [(expression_case) (default_case)] @clauses) @switch
(expression_switch_statement initializer: (_) @start) @switch
(expression_switch_statement value: (_) @value) @switch
(type_switch_statement value: (_) @value [(type_case) (default_case)] @clauses) @switch
(expression_case value: (_) @condition (statement_list)? @then) @if
(expression_case (statement_list (fallthrough_statement) @label)) @if
(type_case . (_) @condition) @if
(type_case (statement_list) @then) @if
(default_case (statement_list)? @then) @if
(return_statement (_)? @value) @return

(function_declaration name: (_) @label parameters: (_) @parameters body: (_) @body) @function
(method_declaration receiver: (_) @receiver name: (_) @label parameters: (_) @parameters body: (_) @body) @function
(func_literal parameters: (_) @parameters body: (_) @body) @function
(function_declaration result: (_) @declared) @function
(method_declaration result: (_) @declared) @function
(func_literal result: (_) @declared) @function
(function_declaration result: (parameter_list) @results) @function
(method_declaration result: (parameter_list) @results) @function
(func_literal result: (parameter_list) @results) @function
(parameter_declaration name: (identifier) @target) @declare
(variadic_parameter_declaration name: (_) @value "..." @label) @unary
(parameter_declaration type: (_) @declared) @declare
