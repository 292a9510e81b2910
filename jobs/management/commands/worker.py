import importlib
import os
import sys
import threading
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from jobs import broker
from jobs.models import Queue
from jobs.running import due
from jobs.scheduler import keep_schedule, repeat
from projects.commands import ProductCommand

SWEEP_SECONDS = 0.25 if settings.EMBEDDED_BROKER else 1


class Command(ProductCommand):
    help = "Run one more Celery worker. `serve` already starts one for each queue."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queue", choices=Queue.values)
        parser.add_argument("--alive", type=Path, metavar="FILE", help="touched while all is well")
        parser.add_argument(
            "--embedded", action="store_true", help="as `serve` runs it: stdin wakes and ends it"
        )

    def run(self, *, queue: str, alive: Path | None, embedded: bool, **options: Any) -> None:
        def wake_for_waiting_jobs() -> None:
            """Their message may have been lost, or taken by a worker that is busy."""
            if due().filter(queue=queue).exists() and broker.idle.is_set():
                broker.wake(queue)

        if embedded:
            _beside(_listen_to_parent, queue)
        if hasattr(os, "nice"):
            os.nice(5 if queue == Queue.ERRANDS else 10)  # people at their screens come first
        for module in settings.WORKER_PRELOAD[queue]:
            importlib.import_module(module)
        _beside(repeat, {wake_for_waiting_jobs: SWEEP_SECONDS}, alive)
        # Beside a long computation, a chore would crawl while it holds the database.
        if embedded and queue == Queue.ERRANDS:
            _beside(keep_schedule)
        if not embedded:
            self.stdout.write(f"Taking jobs from the {queue} queue (Ctrl+C stops it)")
            self.stdout.flush()
        broker.app.Worker(
            hostname=f"{queue}-{os.getpid()}",
            queues=[queue],
            pool="solo",
            concurrency=1,
            quiet=True,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        ).start()


def _beside(function: Any, *arguments: Any) -> None:
    threading.Thread(target=function, args=arguments, daemon=True).start()


def _listen_to_parent(queue: str) -> None:
    while os.read(sys.stdin.fileno(), 1024):
        broker.wake(queue)
    os._exit(0)
