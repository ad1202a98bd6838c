"""Builds efficiency tasks from solutions and an input generator."""
