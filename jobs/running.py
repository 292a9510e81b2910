"""Claiming and running a job, such that a crash or a second worker cannot corrupt its result."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from django.db import Error, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from jobs.models import Job, State
from projects.outages import is_database_outage
from projects.refusal import Refusal

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 2
PROGRESS_SECONDS = 0.3
SILENCE = timedelta(seconds=30)
MAX_INTERRUPTIONS = 3
OUTAGE_SECONDS = 60  # how long finished work waits for the database

Progress = Callable[[float, str], None]  # the fraction done, and the current step


class Superseded(Exception):
    """The job was cancelled, or given to another worker."""


class Run:
    """One attempt at a job, as its function sees it."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.project = job.project
        self._reported = 0.0

    def progress(self, fraction: float, message: str = "") -> None:
        """Cheap enough for a loop. Raises Superseded once the job has been cancelled."""
        if time.monotonic() - self._reported >= PROGRESS_SECONDS:
            self._reported = time.monotonic()
            self._report(progress=fraction, message=message)

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """The transaction for the job's final writes, which only the current attempt can commit.

        Set `run.job.result` inside it to store a result with them.
        """
        self._insist()
        with transaction.atomic():
            self.project.hold()  # before the job's row, in the order in which an erasure takes them
            self._update()
            yield
            with suppress(Superseded):  # the row is ours, so it went with what the job deleted
                self._end(State.DONE, progress=1, message="", result=self.job.result)

    def _end(self, state: State, **fields: Any) -> None:
        if self.job.is_errand:  # what was typed may name someone whom it has just erased
            fields |= {"arguments": {}, "key": ""}
        self._insist(state=state, finished_at=timezone.now(), **fields)

    def _report(self, **fields: Any) -> bool:
        """False if the database is away, which is no reason to drop hours of work."""
        try:
            self._update(**fields)
        except Error as error:
            if connection.in_atomic_block or not is_database_outage(error):
                raise
            connection.close()
            return False
        return True

    def _insist(self, **fields: Any) -> None:
        deadline = time.monotonic() + OUTAGE_SECONDS
        while time.monotonic() < deadline:
            if self._report(**fields):
                return
            time.sleep(1)
        self._update(**fields)

    def _update(self, **fields: Any) -> None:
        own = Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, state=State.RUNNING)
        if not own.update(heartbeat_at=timezone.now(), **fields):
            raise Superseded


def due() -> QuerySet[Job]:
    return Job.objects.filter(state=State.QUEUED, not_before__lte=timezone.now())


def run_next(candidates: QuerySet[Job]) -> bool:
    """Run the oldest waiting job among `candidates`. False if there was none."""
    while job := candidates.filter(state=State.QUEUED).order_by("patient", "pk").first():
        unclaimed = Job.objects.filter(pk=job.pk, state=State.QUEUED, attempt=job.attempt)
        job.attempt += 1
        if unclaimed.update(state=State.RUNNING, attempt=job.attempt, heartbeat_at=timezone.now()):
            _execute(Run(job))
            return True
    return False


def silent_jobs() -> QuerySet[Job]:
    return Job.objects.filter(state=State.RUNNING, heartbeat_at__lt=timezone.now() - SILENCE)


def recover_interrupted() -> None:
    """Queue again the jobs whose worker fell silent, and give up on those that keep killing it."""
    silent = silent_jobs()
    if silent.exists():
        silent.filter(interruptions__gte=MAX_INTERRUPTIONS - 1).update(
            state=State.FAILED,
            finished_at=timezone.now(),
            message=f"The worker stopped {MAX_INTERRUPTIONS} times during this job. "
            "It may need more memory than the computer has.",
        )
        silent.update(state=State.QUEUED, interruptions=F("interruptions") + 1, progress=0)


def _execute(run: Run) -> None:
    ended = threading.Event()
    threading.Thread(target=_beat, args=(run, ended), daemon=True).start()
    # A function that used `finishing` has ended the job itself, so `_end` finds it superseded.
    with suppress(Superseded):
        try:
            result = import_string(run.job.function)(run, **run.job.arguments)
            run._end(State.DONE, progress=1, message="", result=result)
        except Superseded:
            raise
        except Refusal as refusal:
            run._end(State.FAILED, message=str(refusal))
        except Exception as error:
            logger.exception("Job %s failed", run.job.pk)
            _fail_or_queue_again(run, error)
        except KeyboardInterrupt:
            run._update(state=State.QUEUED, progress=0)
            raise
        finally:
            ended.set()


def _fail_or_queue_again(run: Run, error: Exception) -> None:
    if not is_database_outage(error):
        cause = getattr(error, "strerror", None) or type(error).__name__
        run._end(State.FAILED, message=f"This failed unexpectedly ({cause}); see the log.")
    elif run.job.interruptions < MAX_INTERRUPTIONS - 1:
        run._insist(state=State.QUEUED, interruptions=F("interruptions") + 1, progress=0)
    else:
        run._end(State.FAILED, message="The database was away, or its disk was full; see the log.")


def _beat(run: Run, ended: threading.Event) -> None:
    while not ended.wait(HEARTBEAT_SECONDS):
        with suppress(Superseded, Error):
            run._update()
        connection.close()
