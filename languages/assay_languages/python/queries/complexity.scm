; docs/queries.md explains the captures. Forms without parts are in complexity.toml.

(binary_operator left: (_) @left operator: _ @label right: (_) @right) @binary
(boolean_operator left: (_) @left operator: _ @label right: (_) @right) @binary
(comparison_operator . (_) @left . operators: _ @label . (_) @right) @binary
(unary_operator operator: _ @label argument: (_) @value) @unary
(list_splat_pattern "*" @label (_) @value) @unary
(list (list_splat (_) @value) @spread)
(set (list_splat (_) @value) @spread)
(tuple (list_splat (_) @value) @spread)
(expression_list (list_splat (_) @value) @spread)
(dictionary (dictionary_splat (_) @value) @spread)
(not_operator "not" @label argument: (_) @value) @unary
(assignment left: (_) @target right: (_) @value) @assign
(augmented_assignment left: (_) @target operator: _ @label right: (_) @value) @assign
(aliased_import name: (dotted_name (identifier) @value) alias: (_) @target) @assign
(named_expression name: (_) @target value: (_) @value) @assign

(call function: (identifier) @label arguments: (_) @passed) @call
(call function: (attribute object: (_) @receiver attribute: (_) @label) arguments: (_) @passed) @call
(delete_statement "del" @label (subscript value: (_) @receiver subscript: (_) @passed)) @call
(string (interpolation expression: (_) @value)) @template
(keyword_argument name: (_) @label value: (_) @value) @keyword
(pair key: (_) @key value: (_) @value) @keyword
(attribute object: (_) @receiver attribute: (_) @label) @member
(subscript value: (_) @receiver subscript: (_) @at) @index
(slice) @slice
((slice . (_) @start) @slice (#not-match? @slice "^:"))
((slice . (_) @stop) @slice (#match? @slice "^:[^:]"))
((slice . (_) . (_) @stop) @slice (#not-match? @slice "^:|::"))

(list_comprehension "[" @label body: (_) @value) @gather
(set_comprehension "{" @label body: (_) @value) @gather
(dictionary_comprehension "{" @label body: (_) @value) @gather
(generator_expression body: (_) @value) @gather
(list_comprehension [(for_in_clause) (if_clause)] @clauses) @gather
(set_comprehension [(for_in_clause) (if_clause)] @clauses) @gather
(dictionary_comprehension [(for_in_clause) (if_clause)] @clauses) @gather
(generator_expression [(for_in_clause) (if_clause)] @clauses) @gather
(for_in_clause left: (_) @target right: (_) @over) @each
(if_clause (_) @condition) @if

(for_statement left: (_) @target right: (_) @over body: (_) @body) @each
(while_statement condition: (_) @condition body: (_) @body) @loop
(if_statement condition: (_) @condition consequence: (_) @then) @if
(if_statement alternative: (_) @otherwise) @if
(elif_clause condition: (_) @condition consequence: (_) @then) @if
(conditional_expression . (_) @then "if" . (_) @condition "else" . (_) @otherwise) @if
(match_statement subject: (_) @value) @switch
(match_statement body: (block (case_clause) @clauses)) @switch
(case_clause consequence: (_) @then) @if
((case_clause (case_pattern) @condition) @if (#not-eq? @condition "_"))
(case_clause guard: (_) @condition) @if
(return_statement (_)? @value) @return
(yield (_) @value) @yield

(function_definition name: (_) @label parameters: (_) @parameters body: (_) @body) @function
(function_definition return_type: (_) @declared) @function
(decorated_definition (decorator (_) @decorators) definition: (function_definition) @function)
(lambda parameters: (_)? @parameters body: (_) @body) @function
(typed_parameter . (_) @target type: (_) @declared) @declare
(default_parameter name: (_) @target value: (_) @value) @declare
(typed_default_parameter name: (_) @target type: (_) @declared value: (_) @value) @declare
(class_definition name: (_) @label body: (_) @body) @class
