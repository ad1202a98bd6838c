"""Measures a solution's CPU time and memory against the references'."""
