"""What an erasure does to imports: their files, previews and refusals can quote anybody."""

import json
from collections.abc import Iterator
from functools import partial
from io import BytesIO, FileIO

from django.db import models
from django.db.models import F
from django.utils import timezone

from corpus.mentions import Opener, Search
from jobs.models import Job, State
from jobs.running import Run
from jobs.staging import StagedImport
from projects.models import Project
from projects.refusal import Refusal
from projects.traces import MARKER, Names

DISCARDED = (
    "Its files were deleted, because they may have held data of a speaker who withdrew or was "
    "erased. Nothing of them was imported. Take that speaker out, and send them again."
)


def may_name(upload: StagedImport, names: list[str]) -> bool:
    search = Search(names)
    return any(search.may_occur_in(*file) for file in _files(upload))


def take_files(project: Project, upload: StagedImport, names: Names) -> None:
    """One that is not stored yet keeps its page, where a failed job says what happened."""
    stored = upload.storing and upload.storing.state == State.DONE
    project.jobs.filter(pk__in=[job.pk for job in (upload.reading, upload.storing) if job]).delete()
    if stored:
        return upload.discard()
    upload.hold()
    upload.drop_files()
    for field in upload._meta.fields:
        if isinstance(field, models.TextField | models.JSONField):
            setattr(upload, field.name, _struck(field.value_from_object(upload), names))
    upload.reading = project.jobs.create(
        title="An import was stopped",
        function=f"{__name__}.refuse",
        state=State.FAILED,
        message=DISCARDED,
        finished_at=timezone.now(),
    )
    upload.save()


def refuse(run: Run) -> None:
    """For whoever tries that job again."""
    raise Refusal(DISCARDED)


def preview_again(upload: StagedImport, names: Names) -> None:
    """A preview can list the project's own speakers and clips, whatever the files hold."""
    job = upload.reading
    if job and not upload.confirmed and (job.active or names.occur_in_data(job.result)):
        Job.objects.filter(pk=job.pk).update(
            state=State.QUEUED, attempt=F("attempt") + 1, progress=0, result=None, finished_at=None
        )


def _files(upload: StagedImport) -> Iterator[tuple[str, Opener]]:
    """Its own fields count as files, since they hold a file's name and its settings."""
    for field in upload._meta.fields:
        if isinstance(field, models.TextField | models.JSONField):
            yield "", partial(BytesIO, json.dumps(field.value_from_object(upload)).encode())
    for path in filter(lambda path: path.is_file(), upload.folder.rglob("*")):
        yield str(path.relative_to(upload.folder)), partial(FileIO, path)


def _struck(data: object, names: Names) -> object:
    """Its lists map the files to clips. They are of no use without the files, and go whole."""
    if isinstance(data, dict):
        kept = (key for key in data if not names.occur_in_data(key))
        return {key: _struck(data[key], names) for key in kept}
    if isinstance(data, list):
        return []
    return MARKER if isinstance(data, str) and names.occur_in_data(data) else data
