"""What `assay check` prints and writes."""
