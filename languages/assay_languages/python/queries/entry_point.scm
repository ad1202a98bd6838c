; docs/queries.md explains the captures.

(module [
  (function_definition name: (_) @function.name parameters: (_) @function.parameters) @function
  (decorated_definition
    (function_definition name: (_) @function.name parameters: (_) @function.parameters)) @function
])
(module
  (class_definition name: (_) @function.owner body: (block [
    (function_definition name: (_) @function.name parameters: (_) @function.parameters) @function
    (decorated_definition
      (function_definition name: (_) @function.name parameters: (_) @function.parameters) @function)
  ])))
(module (expression_statement
  (assignment left: (identifier) @alias right: [(lambda) (identifier)])))

(function_definition name: (_) @of return_type: (_) @result)
((function_definition name: (_) @of @private) (#match? @of "^_"))
((function_definition name: (_) @of @aside)
  (#match? @of "^_*(main|(run_?)?([Tt]ests?|[Dd]emo|[Ee]xamples?)(_.*|[A-Z0-9].*)?)$"))

(parameters (identifier) @parameter) @parameters
(parameters (typed_parameter . (identifier) @parameter type: (_) @parameter.type)) @parameters
(parameters (default_parameter name: (_) @parameter @parameter.optional)) @parameters
(parameters
  (typed_default_parameter name: (_) @parameter @parameter.optional type: (_) @parameter.type)) @parameters
(parameters (list_splat_pattern) @parameter @parameter.rest) @parameters
(parameters (typed_parameter . (list_splat_pattern) @parameter @parameter.rest)) @parameters

(identifier) @use
(attribute object: (_) @member.owner attribute: (_) @member)
(keyword_argument name: (_) @member @member.owner)
[
  (parameters (identifier) @local)
  (lambda_parameters (identifier) @local)
  (typed_parameter . (identifier) @local)
  (default_parameter name: (_) @local)
  (typed_default_parameter name: (_) @local)
  (assignment left: (identifier) @local)
  (named_expression name: (_) @local)
  (for_statement left: (identifier) @local)
  (for_in_clause left: (identifier) @local)
  (pattern_list (identifier) @local)
  (tuple_pattern (identifier) @local)
  (as_pattern_target (identifier) @local)
  (function_definition name: (_) @local)
]
[(return_statement (_)) (yield)] @return

(call
  function: [(identifier) @call.name (attribute attribute: (_) @call.name)]
  arguments: (argument_list) @call.arguments)
(argument_list [(list_splat) (dictionary_splat)]) @call.spread
