"""Whether the differences between models are more than chance."""
