; docs/queries.md explains the captures.

[(identifier) (type_identifier) (package_identifier)] @name
(field_identifier) @name @member
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @string
(comment) @comment
(ERROR) @error

(package_clause (package_identifier) @package)
(import_spec !name path: (_ (_) @import.module @import.name)) @import
(import_spec name: (package_identifier) @import.name path: (_ (_) @import.module)) @import
; Ginkgo, Gomega and gocheck are made to be imported with a dot.
((import_spec name: (dot) path: (_ (_) @import.module)) @import @wildcard
  (#not-match? @import.module "onsi/(ginkgo|gomega)|goconvey|check\\.v1"))
[(package_clause) (import_declaration)] @header

(type_spec name: (_) @class.name) @class
(function_declaration
  name: (_) @function.name
  parameters: (_) @function.parameters
  body: (_) @function.body) @function
(method_declaration
  receiver: (_) @function.parameters @function.receiver
  name: (_) @function.name
  body: (_) @function.body) @function @method
(func_literal) @lambda
([(function_declaration name: (_) @_name) (method_declaration name: (_) @_name)] @test
  (#match? @_name "^(Test|Fuzz)($|[^a-z])")
  (#not-eq? @_name "TestMain"))
((function_declaration name: (_) @_name) @example (#match? @_name "^Example"))
((comment) @expectation (#match? @expectation "^//\\s*([Uu]nordered o|[Oo])utput:"))
((function_declaration parameters: (_) @_parameters) @candidate
  (#match? @_parameters "^\\(\\w+ \\*testing\\.T\\)$"))
((function_declaration name: (_) @_name) @fixture (#match? @_name "^(TestMain|init)$"))
((method_declaration name: (_) @_name) @fixture (#match? @_name "^(Setup(Test|Suite)|BeforeTest)$"))
((method_declaration name: (_) @_name) @fixture @teardown
  (#match? @_name "^(TearDown(Test|Suite)|AfterTest)$"))
((parameter_declaration name: (_) @handle type: (_) @_type) (#match? @_type "^\\*?testing\\.(T|B|F|TB)$"))

(short_var_declaration left: (_) @binding.target right: (_) @binding.value) @binding @declaration
(var_spec name: (_) @binding.target) @binding @declaration
(const_spec name: (_) @binding.target) @binding @declaration
(var_spec value: (_) @binding.value) @binding
(const_spec value: (_) @binding.value) @binding
[
  (parameter_declaration name: (_) @binding @binding.target @declaration)
  (range_clause left: (_) @binding @binding.target @declaration)
  (receive_statement left: (_) @binding @binding.target @declaration)
]
((assignment_statement left: (_) @binding.target right: (_) @binding.value) @binding @assignment @effect
  (#not-eq? @binding.target "_"))
[(inc_statement) (dec_statement)] @binding @binding.target @assignment @effect
; Whoever is given the address can change the variable.
(unary_expression operator: "&" operand: (identifier) @binding @binding.target)
(send_statement) @effect
(function_declaration result: (_) @result)
(method_declaration result: (_) @result)
[(return_statement) (continue_statement) (break_statement)] @jump

(call_expression arguments: (_) @call.arguments) @call
(call_expression function: (identifier) @call.name) @call
(call_expression function: (selector_expression operand: (_) @call.receiver field: (_) @call.name)) @call
(composite_literal type: [(type_identifier) @call.name (qualified_type name: (_) @call.name)]) @call
(argument_list (_) @argument)
[
  (expression_statement (call_expression) @statement)
  (defer_statement (call_expression) @statement)
  (go_statement (call_expression) @statement)
]
((assignment_statement left: (_) @_left right: (expression_list (call_expression) @dropped))
  (#match? @_left "^[_, ]+$"))
((call_expression function: (identifier) @_callee) @throw (#eq? @_callee "panic"))
((call_expression function: (identifier) @_callee) @recovery (#eq? @_callee "recover"))

(if_statement condition: (_) @branch.condition consequence: (_) @branch.then) @branch
[(for_statement) (expression_switch_statement) (type_switch_statement) (select_statement)] @fork

(true) @true
(false) @false
(nil) @null
[(composite_literal) (type_conversion_expression)] @collection
(parenthesized_expression . (_) @group.inner) @group
(unary_expression operator: "!" operand: (_) @not.inner) @not
(binary_expression left: (_) @or.left operator: "||" right: (_) @or.right) @or
(binary_expression left: (_) @and.left operator: "&&" right: (_) @and.right) @and
(binary_expression
  left: (_) @comparison.left
  operator: ["==" "!=" "<" "<=" ">" ">="]
  right: (_) @comparison.right) @comparison
(for_statement . [(block) (binary_expression) (unary_expression) (call_expression)]) @poll
(for_statement (range_clause right: (_) @loop.table) body: (_) @loop.body) @loop
(composite_literal type: [(slice_type) (map_type)] body: (_) @table.rows) @table
