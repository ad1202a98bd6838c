"""The language server: a client of the public service that speaks to editors."""
