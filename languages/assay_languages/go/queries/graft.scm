; assay_analyzers/graft.py explains the captures.

(package_clause) @header @package
(import_declaration) @header
; An import without brackets goes with its keyword.
(import_declaration (import_spec) @import.name) @import
(import_spec_list (import_spec) @import @import.name)

(raw_string_literal) @verbatim
