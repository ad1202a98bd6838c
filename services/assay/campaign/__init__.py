"""Takes models from their names to a scored run, in one stage or two."""
