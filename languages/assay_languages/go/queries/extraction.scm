; docs/queries.md explains the captures.

(package_clause) @header
(function_declaration name: (_) @definition)
(method_declaration name: (_) @definition)
(type_spec name: (_) @definition)
(function_declaration name: (_) @test (#match? @test "^(Test|Example|Fuzz)"))
[(interpreted_string_literal) (raw_string_literal) (comment)] @literal
(source_file [(expression_statement) (labeled_statement)] @word)
(function_declaration !body) @empty
(function_declaration body: (_) @empty (#match? @empty "^[{](\\s|//.*\\n)*[}]$"))
(method_declaration body: (_) @empty (#match? @empty "^[{](\\s|//.*\\n)*[}]$"))
(package_clause (_) @start (#eq? @start "main"))
(selector_expression field: (_) @input (#any-of? @input "Stdin" "Scan" "Scanf" "Scanln"))
