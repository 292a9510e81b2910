"""An import by browser or API: one job reads the table for a preview, and another stores it."""

from typing import Any

from django.core.files import File
from django.db import transaction

from jobs.running import Run
from projects.models import Membership
from studies.imports.planning import plan_import
from studies.imports.reading import Sheet, read_judgments
from studies.imports.storing import store_judgments
from studies.models import JudgmentUpload


@transaction.atomic
def receive(sender: Membership, file: File, **options: Any) -> JudgmentUpload:
    """`options` are the study's `name`, and the `condition` and `confidence` to read with."""
    upload = JudgmentUpload.holding(file, project=sender.project, options=options)
    upload.read(f"Read {file.name}", f"{__name__}.preview", {"member": sender.pk})
    return upload


def confirm(upload: JudgmentUpload, member: Membership) -> None:
    upload.confirm(f"Import {upload.file_name}", f"{__name__}.store", {"member": member.pk})


def preview(run: Run, member: int) -> dict[str, Any]:
    _, sheet = _read(reading=run.job)
    return plan_import(run.project, sheet, Membership.objects.get(pk=member).is_admin).summary()


def store(run: Run, member: int) -> None:
    upload, sheet = _read(storing=run.job)
    sender = Membership.objects.get(pk=member)
    run.progress(0.4, f"Storing {len(sheet.judgments):,} judgments")
    with run.finishing():
        name = upload.options["name"]
        study, _ = store_judgments(run.project, sender.user, sheet, name, sender.is_admin)
        upload.forget_preview()
        run.job.result = {"study": study.pk}
    upload.drop_files()


def _read(**job: Any) -> tuple[JudgmentUpload, Sheet]:
    upload = JudgmentUpload.served_by(**job)
    condition, confidence = upload.options["condition"], upload.options["confidence"]
    return upload, read_judgments(upload.path, upload.file_name, condition, confidence)
