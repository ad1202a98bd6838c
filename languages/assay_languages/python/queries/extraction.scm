; docs/queries.md explains the captures.

[(import_statement) (import_from_statement)] @header
(function_definition name: (_) @definition)
(class_definition name: (_) @definition)
(function_definition name: (_) @test (#match? @test "^test"))
[(string) (comment)] @literal
(module (expression_statement . [(identifier) (list) (assignment !right)] .) @word)
((block) @empty (#eq? @empty ""))
(function_definition
  body: (block . [(pass_statement) (expression_statement (string))] @empty .))
(function_definition body: (block . (expression_statement (string)) . (pass_statement) @empty .))
(module
  [(expression_statement (call)) (if_statement) (for_statement) (while_statement) (with_statement)
   (try_statement) (raise_statement)] @start)
((identifier) @input (#any-of? @input "input" "stdin" "open" "fileinput" "read"))
