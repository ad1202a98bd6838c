"""What `assay` exports."""
