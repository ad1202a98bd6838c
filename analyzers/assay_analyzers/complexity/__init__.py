"""Static bounds on time and space. docs/complexity.md explains the method."""
