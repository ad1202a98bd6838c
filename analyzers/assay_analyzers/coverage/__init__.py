"""Function, statement and branch coverage, in units that are the same in every language."""
