"""An import of codes through the browser or API: a job previews the files, and another stores."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import PureWindowsPath
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from annotation.exchange.intake import Reading, examine, opened, store_reading
from annotation.exchange.options import Options
from annotation.models import CodeImport
from annotation.schemes import mumin_scheme
from jobs.running import Run
from projects import limits
from projects.models import Membership, Project, User
from projects.refusal import Refusal

# What must still hold when the codes are stored, for the preview to have been true.
_PROMISED = ("scheme", "codings", "spans", "added", "contradicting", "unknown_clips")


def default_name(files: Sequence[str]) -> str:
    stem = PureWindowsPath(files[0]).stem.strip() if len(files) == 1 else ""
    return stem[: limits.NAME_CHARACTERS] or "ELAN files"


@transaction.atomic
def begin(project: Project, files: Sequence[UploadedFile]) -> CodeImport:
    names = [str(file.name) for file in files]
    if len({name.casefold() for name in names}) < len(names):
        raise Refusal("Two of the files have the same name. Put their folders in a zip.", "file")
    mumin_scheme(project)
    upload = project.code_imports.create()
    upload.keep(dict(zip(names, files, strict=True)))
    start_reading(upload, Options(default_name(names)))
    return upload


def start_reading(upload: CodeImport, options: Options) -> None:
    upload.read("Read the codes", f"{__name__}.preview", settings=asdict(options))


def confirm(upload: CodeImport, member: Membership) -> None:
    def check(found: dict[str, Any]) -> None:
        if found["problem"]:
            raise Refusal(found["problem"])
        if upload.settings["unknown_clips"] == "add" and not member.is_admin:
            raise Refusal("Only an admin can add clips.")

    upload.confirm("Import codes", f"{__name__}.store", {"actor": member.user_id}, check)


def preview(run: Run) -> dict[str, Any]:
    return _read(CodeImport.served_by(reading=run.job), run).preview


def store(run: Run, actor: int) -> None:
    upload = CodeImport.served_by(storing=run.job)
    reading, promised = _read(upload, run), upload.preview or {}
    if reading.preview["problem"]:
        raise Refusal(reading.preview["problem"])
    if any(reading.preview[key] != promised.get(key) for key in _PROMISED):
        raise Refusal("The project has changed since the preview. Update the preview.")
    with run.finishing():
        run.job.result = store_reading(reading, User.objects.get(pk=actor))
    upload.drop_files()


def _read(upload: CodeImport, run: Run) -> Reading:
    with opened(upload.folder) as files:
        return examine(run.project, files, Options(**upload.settings), run.progress)
