; docs/queries.md explains the captures.

(method_declaration body: (block "{" @function.entry @place.after) @function)
(compact_constructor_declaration body: (block "{" @function.entry @place.after) @function)
(lambda_expression body: (block "{" @function.entry @place.after) @function)
(constructor_body "{" @function.entry @place.after) @function
[(class_body) (enum_body) (interface_body)] @outside

; Nothing may come before this() or super().
(constructor_body (explicit_constructor_invocation) @function.prologue @place.after) @function

(block (_) @statement @place.before)
(constructor_body (_) @statement @place.before)
(switch_block_statement_group (_) @statement @place.before)
(switch_rule [(expression_statement) (throw_statement) (block)] @statement @place.block)
(if_statement consequence: _ @statement @place.block)
(if_statement alternative: _ @statement @place.block)
(for_statement body: (_) @statement @place.block)
(enhanced_for_statement body: (_) @statement @place.block)
(while_statement body: (_) @statement @place.block)
(do_statement body: (_) @statement @place.block)

(labeled_statement _ @wrapped) @wrapper @labelled
; A switch statement with a stray semicolon after it.
(expression_statement (switch_expression) @wrapped) @wrapper
(switch_rule (expression_statement) @opaque)

[(block) (switch_label)] @ignored
(if_statement ";" @ignored)
(labeled_statement ";" @ignored)
; The break that only ends a case, which other languages leave unwritten.
(switch_block_statement_group (break_statement "break" . ";") @ignored)
(switch_block_statement_group (block (break_statement "break" . ";") @ignored))

(if_statement consequence: _ @if.then) @if
(if_statement alternative: _ @if.else) @if

(switch_expression body: (switch_block "{" @switch.default)) @switch
(switch_expression body: (switch_block [(switch_block_statement_group) (switch_rule)] @case)) @switch
(switch_block_statement_group ":" @case.label) @case
((switch_block_statement_group) @case.stacked (#match? @case.stacked ":$"))
(switch_rule [(throw_statement) (block)] @case.entry) @case
(switch_rule (expression_statement) @case.entry @case.value) @case
(switch_block "{" @place.default_rule (switch_rule))

; With a pattern or a null, javac demands that the cases cover every value.
(switch_block_statement_group (switch_label ["default" (pattern) (null_literal)])) @default
(switch_rule (switch_label ["default" (pattern) (null_literal)])) @default
; It does so too if these are enum constants of a sealed interface, which only types can tell.
(switch_block_statement_group (switch_label (field_access))) @case.unsure
(switch_rule (switch_label (field_access))) @case.unsure
