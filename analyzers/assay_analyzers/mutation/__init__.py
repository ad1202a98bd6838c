"""Mutation testing, with one set of operators for every language."""
