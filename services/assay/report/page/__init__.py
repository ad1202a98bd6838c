"""report.html: one file that needs no network."""

from assay.report.page.writing import write_page

__all__ = ["write_page"]
