; assay_analyzers/graft.py explains the captures.

(module [(import_statement) (import_from_statement) (future_import_statement)] @header @import @import.name)

((function_definition parameters: (parameters . (identifier) @_first)) @member (#eq? @_first "self"))
(module (class_definition body: (block) @host))
(module (decorated_definition (class_definition body: (block) @host)))
(class_definition) @class

(string) @verbatim
