"""Takes a run from its inputs to its results, through the analyzers."""
