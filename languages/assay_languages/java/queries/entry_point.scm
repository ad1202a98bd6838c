; docs/queries.md explains the captures.

(program (class_declaration
  name: (_) @function.owner
  body: (class_body
    (method_declaration name: (_) @function.name parameters: (_) @function.parameters body: (_)) @function)))

(method_declaration type: (_) @result name: (_) @of)
(method_declaration (modifiers "static" @static) name: (_) @of)
(method_declaration (modifiers "private" @private) name: (_) @of)
(method_declaration type_parameters: (_) @generics name: (_) @of)
(method_declaration name: (_) @of (throws) @throws)
((method_declaration name: (_) @of @aside)
  (#match? @of "^(main|(run_?)?([Tt]ests?|[Dd]emo|[Ee]xamples?)(_.*|[A-Z0-9].*)?)$"))
((method_declaration (modifiers (marker_annotation name: (_) @aside)) name: (_) @of)
  (#match? @aside "Test$"))
; An override gives way to any other method, before or after it.
((class_body
  (method_declaration)
  (method_declaration (modifiers (marker_annotation name: (_) @aside)) name: (_) @of))
  (#match? @aside "Override$"))
((class_body
  (method_declaration (modifiers (marker_annotation name: (_) @aside)) name: (_) @of)
  (method_declaration))
  (#match? @aside "Override$"))

(formal_parameters
  (formal_parameter type: (_) @parameter.type name: (_) @parameter !dimensions)) @parameters
(formal_parameters
  (formal_parameter type: (_) @parameter.type name: (_) @parameter dimensions: (_) @parameter.suffix)) @parameters
(formal_parameters
  (spread_parameter (_) @parameter.type . (variable_declarator) @parameter @parameter.rest)) @parameters

(method_invocation name: (_) @use)
(method_invocation object: (_) @member.owner name: (_) @member)
(method_reference . (_) @member.owner (identifier) @use @member .)
(return_statement (_)) @return

(method_invocation name: (_) @call.name arguments: (_) @call.arguments)
