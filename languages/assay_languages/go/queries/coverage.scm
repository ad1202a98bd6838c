; docs/queries.md explains the captures.

(function_declaration body: (block "{" @function.entry @place.after) @function)
(method_declaration body: (block "{" @function.entry @place.after) @function)
(func_literal body: (block "{" @function.entry @place.after) @function)

(statement_list (_) @statement @place.before)
(if_statement consequence: (_) @place.block)
(if_statement alternative: (_) @statement @place.block)

(labeled_statement (_) @wrapped) @wrapper
(labeled_statement label: (_) @label) @labelled
(goto_statement (label_name) @label) @goto

[(block) (empty_statement) (label_name)] @ignored
; What only says how a case ends, which other languages leave unwritten.
(fallthrough_statement) @ignored
(expression_case (statement_list (break_statement) @ignored) (#eq? @ignored "break"))
(type_case (statement_list (break_statement) @ignored) (#eq? @ignored "break"))
(default_case (statement_list (break_statement) @ignored) (#eq? @ignored "break"))

(if_statement consequence: (_) @if.then) @if
(if_statement alternative: (_) @if.else) @if

(expression_switch_statement "{" @switch.default) @switch
(expression_switch_statement [(expression_case ":" @case.label) (default_case ":" @case.label)] @case) @switch
(type_switch_statement "{" @switch.default) @switch
(type_switch_statement [(type_case ":" @case.entry) (default_case ":" @case.entry)] @case) @switch
(type_case ":" @place.after)
(default_case ":" @place.after)
(default_case) @default
