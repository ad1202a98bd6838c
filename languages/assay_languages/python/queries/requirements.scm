; docs/queries.md explains the captures.

(identifier) @use
(attribute attribute: (_) @member)
(attribute object: (identifier) @owner (#not-any-of? @owner "self" "cls"))
(keyword_argument name: (_) @label)
