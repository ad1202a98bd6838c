"""Finds the function that a task's checks should call, when the model chose its name."""
