"""The Celery app. A message names no job: it tells a worker to look at the Job table.

So a lost message only delays work until the next sweep, and a repeated one does nothing.
"""

import logging
import threading

from celery import Celery
from django.conf import settings
from django.db import close_old_connections

from jobs.running import due, run_next

logger = logging.getLogger(__name__)

app = Celery("demeanor", broker=settings.BROKER_URL, fixups=[])
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
if settings.EMBEDDED_BROKER:
    app.conf.broker_transport_options = {"polling_interval": 0.02}

idle = threading.Event()
idle.set()


@app.task(name="work")
def work(queue: str) -> None:
    idle.clear()
    try:
        close_old_connections()
        while run_next(due().filter(queue=queue)):
            close_old_connections()
    finally:
        idle.set()


def wake(queue: str) -> None:
    try:
        work.apply_async([queue], queue=queue)
    except Exception as error:  # each transport has its own; the next sweep tries again
        logger.warning("Cannot reach the broker, so jobs will wait: %s", error)
