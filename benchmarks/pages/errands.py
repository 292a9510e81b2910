"""Timing the work that a request leaves to a worker, which someone still waits for."""

import time
from typing import Any

from django.db import transaction
from django.utils.module_loading import import_string

from jobs.arguments import unpacked


def errand_seconds(action: str, given: Any) -> float:
    """It is undone, so this leaves out the commit and what follows one."""
    began = time.perf_counter()
    with transaction.atomic():
        args, kwargs = unpacked(given)
        import_string(action)(*args, **kwargs)
        took = time.perf_counter() - began
        transaction.set_rollback(True)
    return took
