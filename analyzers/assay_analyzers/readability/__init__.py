"""The ten-rule checklist, and the requirements that a task states."""
