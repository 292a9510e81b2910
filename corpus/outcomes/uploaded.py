"""An import by browser or API: one job reads the table for a preview, and another stores it."""

from collections.abc import Sequence
from typing import Any

from django.core.files import File
from django.db import transaction

from corpus.models import OutcomeImport
from corpus.outcomes.importing import import_outcomes, plan_import
from corpus.outcomes.reading import Sheet, read_outcomes
from jobs.running import Run
from projects.models import Project, User


@transaction.atomic
def receive(project: Project, file: File, source: str, missing: str) -> OutcomeImport:
    upload = OutcomeImport.holding(file, project=project, source=source)
    start_reading(upload, missing)
    return upload


def start_reading(upload: OutcomeImport, missing: str) -> None:
    upload.read(f"Read {upload.file_name}", f"{__name__}.preview", missing=missing)


def confirm(upload: OutcomeImport, actor: User, outcomes: Sequence[str]) -> None:
    arguments = {"user": actor.pk, "outcomes": list(outcomes)}
    upload.confirm(f"Import {upload.file_name}", f"{__name__}.store", arguments)


def preview(run: Run) -> dict[str, Any]:
    return plan_import(run.project, _read(OutcomeImport.served_by(reading=run.job))).summary


def store(run: Run, user: int, outcomes: list[str]) -> None:
    upload = OutcomeImport.served_by(storing=run.job)
    sheet, actor = _read(upload), User.objects.filter(pk=user).first()
    with run.finishing():
        summary = import_outcomes(run.project, actor, sheet, upload.source, outcomes)
        upload.forget_preview()
        run.job.result = {"stored": summary["stored"]}
    upload.drop_files()


def _read(upload: OutcomeImport) -> Sheet:
    return read_outcomes(upload.project, upload.path, upload.file_name, upload.missing)
