"""Adding, cancelling and retrying jobs."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from jobs.models import ACTIVE, Job, Queue, State
from jobs.signals import job_queued
from projects import audit
from projects.models import Project, User
from projects.refusal import Conflict


def enqueue(
    project: Project,
    title: str,
    function: str,
    arguments: dict[str, Any] | None = None,
    *,
    queue: Queue = Queue.GENERAL,
    key: str = "",
    delay: timedelta = timedelta(),
    patient: bool = False,
    result: dict[str, Any] | None = None,
) -> Job:
    """Have a worker call `function(run, **arguments)`, where `run` is a `jobs.running.Run`.

    The function is named by its dotted path, so that only workers import its libraries. While
    a job with the same `key` is still waiting, that job is returned and none is added.
    `result` is as much of its result as is known beforehand.
    """
    start = timezone.now() + delay
    job = project.jobs.filter(state=State.QUEUED, key=key).first() if key else None
    if job is None:
        job = project.jobs.create(
            title=title,
            function=function,
            arguments=arguments or {},
            queue=queue,
            key=key,
            not_before=start,
            patient=patient,
            result=result,
        )
    elif start < job.not_before:
        job.not_before = start
        job.save(update_fields=["not_before"])
    if not delay:
        _announce(queue)
    return job


def enqueue_batch(
    project: Project, titles: list[str], function: str, queue: Queue, patient: bool = False
) -> list[Job]:
    """One job for each title. Each finds its work through the record that points at it."""
    jobs = (
        Job(project=project, title=title, function=function, queue=queue, patient=patient)
        for title in titles
    )
    if titles:
        _announce(queue)
    return Job.objects.bulk_create(jobs, batch_size=1000)


@transaction.atomic
def cancel(job: Job, actor: User | None = None) -> None:
    """A running job stops at its next progress report, and can no longer store a result."""
    active = Job.objects.filter(pk=job.pk, state__in=ACTIVE)
    if not active.update(state=State.CANCELLED, message="", finished_at=timezone.now()):
        raise Conflict("This job has already ended.")
    if job.is_errand:  # what was typed may name someone who has been erased while it waited
        Job.objects.filter(pk=job.pk).update(arguments={}, key="")
    if actor:
        audit.record(job.project, actor, f"cancelled the job “{job.title}”")


@transaction.atomic
def retry(job: Job, actor: User | None = None) -> None:
    if job.is_errand:
        raise Conflict("Ask for this again where you first did.")
    stopped = Job.objects.filter(pk=job.pk, state__in=(State.FAILED, State.CANCELLED))
    if not stopped.update(
        state=State.QUEUED, interruptions=0, progress=0, message="", finished_at=None
    ):
        raise Conflict("Only a job that failed or was cancelled can be tried again.")
    if actor:
        audit.record(job.project, actor, f"retried the job “{job.title}”")
    _announce(job.queue)


def _announce(queue: str) -> None:
    transaction.on_commit(lambda: job_queued.send(Job, queue=queue))
