"""Reads tasks and responses as people save them."""

from assay.inputs.responses import read_responses
from assay.inputs.tasks import read_tasks

__all__ = ["read_responses", "read_tasks"]
