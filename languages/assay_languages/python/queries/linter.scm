; What ruff cannot know about tests.

; A statement that is there only to raise, such as `a < b` under `pytest.raises`.
(with_statement
  (with_clause) @_clause
  body: (block) @expected_to_raise
  (#match? @_clause "[rR]aises|[wW]arns"))

; pytest uses an imported fixture through the name of a parameter.
(parameters (identifier) @parameter)
(typed_parameter (identifier) @parameter)
