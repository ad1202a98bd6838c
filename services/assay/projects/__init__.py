"""Turns a file in a real project into a task. `subject.subject_of` is the way in."""
