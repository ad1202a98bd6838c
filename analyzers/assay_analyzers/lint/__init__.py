"""Assay's own lint rules for test files, written once for every language."""
