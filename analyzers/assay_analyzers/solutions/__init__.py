"""Judges solutions: a verdict for each case, and from those a level."""
