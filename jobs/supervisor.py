"""The workers that `serve` starts, and restarts when they die."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings

from jobs.models import Queue
from jobs.signals import job_queued

logger = logging.getLogger(__name__)


@contextmanager
def embedded_workers() -> Iterator[None]:
    """A worker looks for jobs when a byte comes on its stdin.

    It exits when that closes, so none outlives us even if we are killed.
    """
    stopping, news = threading.Event(), {queue: threading.Event() for queue in Queue.values}

    def announce(queue: str, **signal: object) -> None:
        news[queue].set()

    job_queued.connect(announce)
    keepers = [threading.Thread(target=_keep, args=(*each, stopping)) for each in news.items()]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()


def _keep(queue: str, news: threading.Event, stopping: threading.Event) -> None:
    # -P keeps the current folder off the path, where it could shadow our generic package names.
    command = [sys.executable, "-P", "-m", "demeanor", "worker", queue, "--embedded"]
    environment = {
        **os.environ,
        "PYTHONPATH": str(settings.CODE_DIR),  # the same code as ours, installed or not
        # Messages are JSON, so Celery's warning about running as root does not apply.
        "PYTHONWARNINGS": "ignore:You're running the worker",
    }
    while not stopping.is_set():
        # A group of its own spares it our Ctrl+C. A session of its own would also make Linux
        # give it as much of the processor as us, however nice it is.
        with subprocess.Popen(
            command, bufsize=0, stdin=subprocess.PIPE, env=environment, process_group=0
        ) as worker:
            while worker.stdin and not stopping.is_set() and worker.poll() is None:
                if news.wait(0.5):
                    news.clear()
                    with suppress(OSError):  # it has just died
                        worker.stdin.write(b".")
        if not stopping.wait(1):
            logger.warning("The %s worker stopped (%s); starting another", queue, worker.returncode)
