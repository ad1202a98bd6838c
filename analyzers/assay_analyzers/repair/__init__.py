"""Mends an answer's imports, package line and class name, and tries it again."""
