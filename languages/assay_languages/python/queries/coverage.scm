; docs/queries.md explains the captures.

(function_definition body: (block (_) @function.entry) @function)
(class_definition body: (block) @outside)

(block (_) @statement @place.before)
(elif_clause) @statement

[
  (class_definition)
  (decorated_definition)
  (function_definition)
  (match_statement)
  (try_statement)
  (with_statement)
] @place.line

(if_statement condition: (_) @place.head) @headed
(elif_clause condition: (_) @place.head) @headed
(while_statement condition: (_) @place.head) @headed
(for_statement right: (_) @place.head) @headed

; What stands for an empty block, declares or documents. A docstring must stay first.
[(pass_statement) (global_statement) (nonlocal_statement) (ellipsis) (case_clause)] @ignored
([(string) (concatenated_string)] @ignored (#not-match? @ignored "^[rR]?[fFtT]"))
(expression_statement (_) @wrapped) @wrapper
(expression_statement ",") @opaque
(parenthesized_expression (_) @wrapped) @wrapper

(if_statement condition: (_) @if.false consequence: (block (_) @if.then)) @if
(elif_clause condition: (_) @if.false consequence: (block (_) @if.then)) @if

(match_statement body: (block (case_clause) @case @switch.default)) @switch
(case_clause consequence: (block (_) @case.entry)) @case

; A case is the default if it has no guard and its pattern cannot fail.
(case_clause (case_pattern) @wrapped !guard) @wrapper
(case_pattern _ @wrapped) @wrapper
(tuple_pattern (case_pattern) @wrapped) @wrapper
(as_pattern (case_pattern) @wrapped) @wrapper
(union_pattern _ @wrapped) @wrapper
(case_clause ",") @opaque
(tuple_pattern ",") @opaque
"_" @default
((dotted_name) @default (#not-match? @default "[.]"))
