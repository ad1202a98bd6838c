"""The client's side of the public service."""
