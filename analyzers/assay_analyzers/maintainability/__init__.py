"""Complexity, Halstead volume and the maintainability index. See docs/maintainability.md."""
