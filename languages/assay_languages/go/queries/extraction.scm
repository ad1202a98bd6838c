; docs/queries.md explains the captures.

(package_clause) @header
(function_declaration name: (_) @definition)
(method_declaration name: (_) @definition)
(type_spec name: (_) @definition)
(function_declaration name: (_) @test (#match? @test "^(Test|Example|Fuzz)"))
[(interpreted_string_literal) (raw_string_literal) (comment)] @literal
(source_file [(expression_statement) (labeled_statement)] @word)
