"""Hosts analyzers on a Ray cluster. Only this package imports Ray, which is an extra."""
