; docs/queries.md explains the captures.

[(import_statement) (import_from_statement)] @header
(function_definition name: (_) @definition)
(class_definition name: (_) @definition)
(function_definition name: (_) @test (#match? @test "^test"))
[(string) (comment)] @literal
(module (expression_statement . [(identifier) (list) (assignment !right)] .) @word)
