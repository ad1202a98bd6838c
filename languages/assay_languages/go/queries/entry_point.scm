; docs/queries.md explains the captures.

(function_declaration name: (_) @function.name parameters: (_) @function.parameters) @function
(source_file (var_declaration (var_spec name: (_) @alias)))

(function_declaration name: (_) @of result: (_) @result)
(function_declaration name: (_) @of type_parameters: (_) @generics)
((function_declaration name: (_) @of @aside)
  (#match? @of "^(main|init|_|(run_?)?([Tt]ests?|[Dd]emo|[Ee]xamples?|Benchmark|Fuzz)(_.*|[A-Z0-9].*)?)$"))

(parameter_list (parameter_declaration name: (_) @parameter type: (_) @parameter.type)) @parameters
(parameter_list (parameter_declaration !name type: (_) @parameter @parameter.type)) @parameters
(parameter_list
  (variadic_parameter_declaration type: (_) @parameter @parameter.type @parameter.rest)) @parameters

(identifier) @use
[
  (parameter_declaration name: (_) @local)
  (variadic_parameter_declaration name: (_) @local)
  (var_spec name: (_) @local)
  (const_spec name: (_) @local)
  (short_var_declaration left: (expression_list (identifier) @local))
  (range_clause left: (expression_list (identifier) @local))
]
(function_declaration result: (_) @return)

(call_expression
  function: [(identifier) @call.name (selector_expression field: (_) @call.name)]
  arguments: (_) @call.arguments)
(argument_list (variadic_argument)) @call.spread
