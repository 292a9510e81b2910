"""Reading and writing the measurements of recordings."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from corpus.leftovers import new_media
from corpus.storage import on_disk, require_room, scratch_folder
from jobs.models import Queue
from jobs.queue import enqueue
from jobs.running import Run
from projects.models import Project
from projects.queries import json_keys
from projects.refusal import Refusal
from scoring.measuring.steps import STEPS, Step
from scoring.models import Measurement
from scoring.perception.measured import Measured, Task


def current(project: Project, step: str) -> QuerySet[Measurement]:
    """Of each clip's current recording, by the step's present version."""
    return Measurement.objects.filter(
        recording__current_of__project=project, step=step, version=STEPS[step].version
    )


def values_by_clip(project: Project, step: str) -> dict[int, dict[str, float]]:
    """In order of name, because PostgreSQL does not keep the order of a JSON object."""
    rows = current(project, step).values_list("recording__clip", "values")
    return {clip: dict(sorted(values.items())) for clip, values in rows}


def files_by_clip(project: Project, step: str) -> dict[int, str]:
    """The stored name of each file, where the recording gave enough to go on."""
    return dict(current(project, step).filter(missing="").values_list("recording__clip", "file"))


def values_table(project: Project, step: str) -> tuple[list[str], Iterator[list[object]]]:
    """A row for each measured clip, for other statistics programs."""
    measured = current(project, step)
    names = json_keys(measured, "values")
    rows = measured.order_by("recording__current_of__key")
    found = rows.values_list("recording__current_of__name", "missing", "values").iterator(500)
    return ["clip", "missing", *names], ([*own, *map(values.get, names)] for *own, values in found)


def measure(run: Run) -> None:
    """The job that fills in the measurement that points at it."""
    measurement = Measurement.objects.select_related("recording").filter(job=run.job).first()
    if measurement is None:  # its clip has been deleted, or a later job has taken its place
        return
    step, recording = STEPS[measurement.step], measurement.recording
    if step.obstacle:
        raise Refusal(step.obstacle)
    settings = step.settings(run.project) | measurement.options
    with new_media(run.project) as new_name:
        with on_disk(str(recording.file(step.reads).name)) as media, scratch_folder() as folder:
            task = Task(media, recording.duration or 0, settings, run.progress, folder)
            measured: Measured = import_string(step.measure)(task)
            name = ""
            if measured.content:
                require_room(measured.content.stat().st_size)
                with measured.content.open("rb") as file:
                    name = default_storage.save(new_name(), File(file))
        with run.finishing():
            _store(run, step, settings, measured, name)


def _store(run: Run, step: Step, settings: dict[str, Any], measured: Measured, name: str) -> None:
    measurement = Measurement.objects.select_for_update().filter(job=run.job).first()
    if measurement is None:
        _delete_on_commit(name)
        return
    _delete_on_commit(measurement.file.name)
    measurement.values = measured.finite_values
    measurement.facts, measurement.missing = measured.facts, measured.missing
    measurement.version, measurement.settings = step.version, settings
    measurement.file, measurement.measured_at = name, timezone.now()
    measurement.options_pending = False
    measurement.save()
    if step.stored:
        import_string(step.stored)(measurement)
    if step.afterwards:  # it waits behind the rest of the batch, so it runs once
        title, function = step.afterwards_title, step.afterwards
        enqueue(run.project, title, function, queue=Queue.MEDIA, key=function, patient=True)


def delete_file(instance: Measurement, **signal: Any) -> None:
    _delete_on_commit(instance.file.name)


def _delete_on_commit(name: str | None) -> None:
    if name:
        transaction.on_commit(partial(default_storage.delete, name))
