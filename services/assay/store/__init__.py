"""A run's folder: its SQLite store, and the results exported from it."""

from assay.store.export import export_results
from assay.store.folder import open_store
from assay.store.reading import Scored, StoredRun, read_run
from assay.store.store import Store

__all__ = ["Scored", "Store", "StoredRun", "export_results", "open_store", "read_run"]
