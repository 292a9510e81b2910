"""Imported as the worker for errands starts, so that nobody's first import waits for libraries."""

import importlib

for name in ("workflow.uploaded_jobs", "bs4"):
    importlib.import_module(name)
