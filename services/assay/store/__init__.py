"""A run's folder: its SQLite store, and the results exported from it."""

from assay.store.export import export_results
from assay.store.folder import open_store
from assay.store.store import Store

__all__ = ["Store", "export_results", "open_store"]
