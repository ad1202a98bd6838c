; docs/queries.md explains the captures.

[(package_declaration) (import_declaration)] @header
(method_declaration name: (_) @definition)
(class_declaration name: (_) @definition)
(enum_declaration name: (_) @definition)
(interface_declaration name: (_) @definition)
(record_declaration name: (_) @definition)
(method_declaration
  (modifiers [(marker_annotation name: (_) @_annotation) (annotation name: (_) @_annotation)])
  name: (_) @test
  (#match? @_annotation "Test(Factory|Template)?$"))
(method_declaration name: (_) @test (#match? @test "^test"))
[(string_literal) (line_comment) (block_comment)] @literal
(program (labeled_statement) @word)
(method_declaration !body) @empty
(method_declaration body: (_) @empty (#match? @empty "^[{](\\s|//.*\\n)*[}]$"))
(method_declaration name: (_) @start (#eq? @start "main"))
(field_access field: (_) @input (#eq? @input "in"))
(method_invocation name: (_) @input (#eq? @input "readln"))
