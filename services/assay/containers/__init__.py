"""Analyzers in Docker containers: `--runtime docker`."""
