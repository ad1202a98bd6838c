"""Compares an answer's syntax tree with those of a task's references."""

from assay_analyzers.diff.references import References

__all__ = ["References"]
