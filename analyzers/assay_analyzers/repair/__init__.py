"""Mends an answer's slips, such as its imports and package line, and tries it again."""
