; docs/queries.md explains the captures.

(identifier) @name
((type) @quoted_type (#match? @quoted_type "[\"']"))
(attribute attribute: (_) @member)
(keyword_argument name: (_) @label)
(string) @string
(comment) @comment
(block . (expression_statement . (string) @comment .))
(ERROR) @error

(import_statement name: (dotted_name . (_) @import.name) @import @import.module)
(import_statement name: (aliased_import name: (_) @import.module alias: (_) @import.name) @import)
(import_from_statement
  module_name: (_) @import.module
  name: (dotted_name) @import @import.name @import.original)
(import_from_statement
  module_name: (_) @import.module
  name: (aliased_import name: (_) @import.original alias: (_) @import.name) @import)
(import_from_statement module_name: (_) @import.module (wildcard_import) @import @wildcard)
[(import_statement) (import_from_statement)] @header

(class_definition name: (_) @class.name) @class
(class_definition superclasses: (argument_list . (_))) @subclass
(function_definition
  name: (_) @function.name
  parameters: (_) @function.parameters
  body: (_) @function.body) @function
((function_definition "async" @modifier name: (_) @_name) (#match? @_name "^test"))
[(await) (with_statement "async") (for_statement "async") (for_in_clause "async")] @modifier_use
(decorated_definition (decorator) @annotated.annotation definition: (_) @annotated)
(decorator) @annotation
(lambda) @lambda
(class_definition
  body: (block [(function_definition) @method (decorated_definition definition: (_) @method)]))
(block (function_definition) @closure)
(module (function_definition) @candidate)
(class_definition body: (block (function_definition) @candidate))
((function_definition name: (_) @_name) @test (#match? @_name "^test"))
((function_definition name: (_) @_name) @fixture
  (#match? @_name "^(setUp|asyncSetUp|setup)(Class|Module|_method|_class|_function|_module)?$"))
((function_definition name: (_) @_name) @fixture @teardown
  (#match? @_name "^(tearDown|asyncTearDown|teardown)(Class|Module|_method|_class|_function|_module)?$"))
((decorated_definition (decorator) @_decorator definition: (_) @fixture)
  (#match? @_decorator "^@[\\w.]*fixture\\b"))
((decorated_definition (decorator) @_decorator definition: (_) @teardown)
  (#match? @_decorator "autouse\\s*=\\s*True"))
((decorated_definition (decorator) @_decorator definition: (_) @static)
  (#match? @_decorator "^@(static|class)method\\b"))
((decorated_definition (decorator) @_decorator definition: (_) @cached)
  (#match? @_decorator "cache|memo"))

(assignment left: (_) @binding.target right: (_) @binding.value) @binding @declaration @assignment
(assignment left: (_) @binding.target !right) @binding @declaration
(augmented_assignment left: (_) @binding.target) @binding @assignment
(named_expression name: (_) @binding.target) @binding
[(parameters) (lambda_parameters) (as_pattern_target) (case_pattern)] @binding @binding.target @declaration
[(for_statement left: (_) @binding @binding.target) (for_in_clause left: (_) @binding @binding.target)]
[(global_statement) (nonlocal_statement) (delete_statement)] @binding @binding.target @effect
[(assignment left: [(attribute) (subscript) (pattern_list)]) (augmented_assignment)] @effect
((return_statement (_) @_value) @result (#not-eq? @_value "None"))
(yield) @result
[(return_statement) (continue_statement) (break_statement)] @jump

(call arguments: (_) @call.arguments) @call
(call function: (identifier) @call.name) @call
(call function: (attribute object: (_) @call.receiver attribute: (_) @call.name)) @call
(argument_list (_) @argument)
(call arguments: (generator_expression) @lambda)
(expression_statement [(call) @statement (await (call) @statement)])
(assert_statement . (_) @assert.condition) @assert
(raise_statement) @throw

(if_statement condition: (_) @branch.condition consequence: (_) @branch.then) @branch
(elif_clause condition: (_) @branch.condition consequence: (_) @branch.then) @branch
[(for_statement) (while_statement) (match_statement) (with_statement) (try_statement)] @fork
(try_statement body: (_) @handler.guarded (except_clause) @handler)
(except_clause value: (_) @handler.type) @handler
((with_statement
  (with_clause (with_item value: (call function: (_) @_callee arguments: (_) @handler.type) @handler))
  body: (_) @handler.guarded)
  (#match? @_callee "^(contextlib\\.)?suppress$"))

(true) @true
(false) @false
(none) @false @null
((integer) @false (#eq? @false "0"))
((integer) @true (#match? @true "^[1-9]"))
([(tuple . (_) @_first) (list . (_) @_first) (set . (_) @_first) (dictionary . (_) @_first)] @true
  (#not-match? @_first "^[*#]"))
[(string (string_content)) (generator_expression) (lambda)] @true
((call
  function: [(identifier) @_callee (attribute attribute: (_) @_callee)]
  arguments: (argument_list . (_) @type_test.value . (identifier) @type_test.type)) @type_test
  (#any-of? @_callee "isinstance" "assertIsInstance"))
((call
  function: [(identifier) @_callee (attribute attribute: (_) @_callee)]
  arguments: (argument_list . (_) . (identifier) @_type)) @true
  (#any-of? @_callee "isinstance" "assertIsInstance")
  (#eq? @_type "object"))
((call function: (identifier) @_callee arguments: (argument_list . (_) @lookup.value .)) @lookup
  (#eq? @_callee "callable"))
((call
  function: (identifier) @_callee
  arguments: (argument_list . (_) @lookup.value . (string) @lookup.member .)) @lookup
  (#eq? @_callee "hasattr"))
[(list) (dictionary) (set) (tuple) (list_comprehension) (dictionary_comprehension) (set_comprehension)] @collection
(parenthesized_expression . (_) @group.inner) @group
(not_operator argument: (_) @not.inner) @not
(boolean_operator left: (_) @or.left "or" right: (_) @or.right) @or
(boolean_operator left: (_) @and.left "and" right: (_) @and.right) @and
(comparison_operator . (_) @comparison.left . (_) @comparison.right .) @comparison
(while_statement) @poll
(for_statement right: (_) @loop.table body: (_) @loop.body) @loop
[(list) (tuple) (dictionary)] @table @table.rows
