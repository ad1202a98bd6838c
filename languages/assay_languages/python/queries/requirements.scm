; docs/queries.md explains the captures.

(identifier) @use
(attribute attribute: (_) @member)
(keyword_argument name: (_) @member)
