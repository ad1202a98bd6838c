"""Checks and ranks code in a real project, for `assay check` and for the service."""
