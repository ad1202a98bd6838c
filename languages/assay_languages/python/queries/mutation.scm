; docs/queries.md explains the captures.

(function_definition name: (_) @function.name) @function
(lambda) @function
(call function: [(identifier) @callee (attribute attribute: (_) @callee)])
(decorator (identifier) @callee)
; What a cache holds outlasts the test that filled it.
(decorated_definition (decorator) @_decorator definition: (function_definition name: (_) @callee.lasting)
  (#match? @_decorator "cache|memo"))

[(type) (decorator) (assert_statement) (case_pattern)] @ignored
(expression_statement . [(string) (concatenated_string)] .) @ignored
((if_statement condition: (_) @_guard) @ignored (#match? @_guard "^(__name__ *==|(typing[.])?TYPE_CHECKING$)"))
((assignment left: (identifier) @_name) @ignored (#match? @_name "^__.*__$"))
((assignment type: (type) @_type) @ignored (#match? @_type "TypeAlias$"))
((call function: (_) @_maker) @ignored (#match? @_maker "(^|[.])(TypeVar|NewType|ParamSpec|namedtuple|getLogger)$"))
((subscript value: (_) @_generic) @ignored (#match? @_generic "^(typing[.])?(Literal|Annotated|Optional|Union)$"))
(call function: (_) @_cast arguments: (argument_list . (_) @ignored) (#match? @_cast "^(typing[.])?cast$"))
(call function: (_) @_check arguments: (argument_list (_) . (_) @ignored) (#eq? @_check "isinstance"))
((expression_statement) @ignored (#match? @ignored "^(log|logger|logging|LOG|LOGGER)[.](debug|info|warn|error|exception|critical)"))

(parenthesized_expression) @parentheses
[(binary_operator) (unary_operator) (boolean_operator) (comparison_operator) (augmented_assignment)] @operation
(not_operator) @not

(if_statement condition: (_) @condition)
(elif_clause condition: (_) @condition)
(while_statement condition: (_) @condition)
(conditional_expression "if" . (_) @condition)
(if_clause (_) @condition)
(while_statement condition: (true) @ignored)

; `range` leaves unwritten the start and the comparison of a counted loop.
(call function: (identifier) @_range arguments: (argument_list . (expression) @constant.start @boundary.below .)
  (#eq? @_range "range"))
(call function: (identifier) @_range arguments: (argument_list . (_) . (expression) @boundary.below .)
  (#eq? @_range "range") (#not-match? @boundary.below "[+] *1$"))
(call function: (identifier) @_range arguments: (argument_list . (_) . (binary_operator) @boundary.through .)
  (#eq? @_range "range") (#match? @boundary.through "[+] *1$"))
(call function: (identifier) @_range
  arguments: (argument_list . (_) . (binary_operator operator: "+" @ignored right: (_) @ignored @_one) .)
  (#eq? @_range "range") (#eq? @_one "1"))
(call function: (identifier) @_range arguments: (argument_list (_) (_) (_) @ignored) (#eq? @_range "range"))

[(integer) (float)] @number
(unary_operator operator: "-" argument: [(integer) (float)]) @number
[(true) (false)] @boolean
(string) @string
(concatenated_string (string) @ignored . (string))
(concatenated_string) @literal
(none) @empty
([(list) (tuple) (dictionary) (call)] @empty (#match? @empty "^(..|(set|list|dict|tuple)[(][)])$"))

; With no compiler to reject `"a" - b`, these tell what is no number.
[(string) (concatenated_string) (list) (tuple) (list_comprehension) (subscript (slice))] @sequence
((call function: (_) @_maker) @sequence
  (#match? @_maker "^(str|repr|chr|list|tuple|sorted|bytes)$|[.](join|format|lower|upper|[lr]?strip|replace|split|title|capitalize)$"))
((type) @sequence (#match? @sequence "^(str|bytes|[lL]ist|[tT]uple)($|[^A-Za-z_])"))
(assignment left: (_) @variable right: (_) @variable.source)
(assignment left: (_) @variable type: (_) @variable.source)
(typed_parameter (identifier) @variable type: (_) @variable.source)
(typed_default_parameter name: (_) @variable type: (_) @variable.source)

(return_statement (expression) @return.value) @return
(return_statement (expression_list (expression) @return.value)) @return

(expression_statement [(call) (await) (augmented_assignment) (assignment right: (_))]) @removable
[(break_statement) (continue_statement) (delete_statement)] @removable
(raise_statement) @removable @exit
((return_statement) @removable @exit (#eq? @exit "return"))
((expression_statement) @kept (#match? @kept "^super[(][)][.]__init__[(]"))
(function_definition body: (block (_) @last .))

; The first assignment to a name is what other languages write as a declaration.
(expression_statement (assignment left: [
  (identifier) @removable.target
  (pattern_list (identifier) @removable.target)
  (tuple_pattern (identifier) @removable.target)
] right: (_))) @removable
[(block) (function_definition)] @scope
(assignment left: [(identifier) @binding (pattern_list (identifier) @binding) (tuple_pattern (identifier) @binding)] right: (_))
(parameters [(identifier) @binding (_ . (identifier) @binding)])
(for_statement left: (identifier) @binding)
(global_statement (identifier) @binding)
(nonlocal_statement (identifier) @binding)
