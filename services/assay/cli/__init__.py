"""The `assay` command. Its modules import what is slow to load only when a command runs."""
