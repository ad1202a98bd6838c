; assay_analyzers/graft.py explains the captures.

(package_declaration) @header @package
(import_declaration) @header @import @import.name

(method_declaration) @member
(program (class_declaration (modifiers (marker_annotation name: (_) @_mark))) @member (#match? @_mark "Nested$"))
(program (class_declaration body: (class_body) @host))
(class_declaration) @class

(string_literal) @verbatim
