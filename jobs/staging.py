"""Imports by browser or API: one job reads the files for a preview, and another stores them."""

import shutil
import uuid
from collections.abc import Callable, Mapping
from datetime import timedelta
from pathlib import Path
from typing import Any, Self

from django.apps import apps
from django.conf import settings
from django.core.files import File
from django.db import models, transaction
from django.utils import timezone

from jobs.models import ACTIVE, Job, Queue, State
from jobs.queue import enqueue
from projects import limits
from projects.models import Project
from projects.refusal import Conflict, Refusal

KEPT_FOR = timedelta(days=7)


class StagedImport(models.Model):
    """Its files wait on the server's own disk."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    project: Any  # each kind has its own foreign key
    reading = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    storing = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True

    @classmethod
    def of(cls, project: Project) -> models.QuerySet[Self]:
        return cls._default_manager.filter(project=project).select_related("reading", "storing")

    @classmethod
    def served_by(cls, **job: Job) -> Self:
        """The import of a `reading` or `storing` job."""
        if staged := cls._default_manager.filter(**job).first():
            return staged
        raise Refusal("These files have since been discarded or read again.")

    @property
    def preview(self) -> dict[str, Any] | None:
        return self.reading.result if self.reading and self.reading.state == State.DONE else None

    @property
    def outcome(self) -> dict[str, Any] | None:
        return self.storing.result if self.storing else None

    @property
    def confirmed(self) -> bool:
        return bool(self.storing and not self.storing.stopped)

    def hold(self) -> None:
        """Read the row again, and keep others from it until the transaction ends."""
        self.refresh_from_db(from_queryset=type(self)._default_manager.select_for_update())

    @transaction.atomic
    def read(
        self, title: str, function: str, arguments: dict[str, Any] | None = None, **changes: Any
    ) -> None:
        """Set the fields in `changes`, and have a job make the preview, in place of any other."""
        self.hold()
        if self.confirmed:
            raise Conflict("This import has been confirmed. Start a new one.")
        outdated = [job.pk for job in (self.reading, self.storing) if job]
        reading = enqueue(self.project, title, function, arguments, queue=Queue.ERRANDS)
        changes |= {"reading": reading, "storing": None}
        for name, value in changes.items():
            setattr(self, name, value)
        self.save(update_fields=list(changes))
        Job.objects.filter(pk__in=outdated).delete()

    @transaction.atomic
    def confirm(
        self,
        title: str,
        function: str,
        arguments: dict[str, Any],
        check: Callable[[dict[str, Any]], None] | None = None,
    ) -> None:
        """Have a job store the files, once. `check` is given the preview, and may refuse."""
        shown = self.reading_id
        self.hold()
        if self.confirmed:
            return
        if self.preview is None or self.reading_id != shown:
            raise Conflict("There is no preview to confirm yet.")
        if check:
            check(self.preview)
        self.storing = enqueue(self.project, title, function, arguments, queue=Queue.ERRANDS)
        self.save(update_fields=["storing"])

    @property
    def folder(self) -> Path:
        return settings.DATA_DIR / "incoming" / self.pk.hex

    def keep(self, files: Mapping[str, File]) -> None:
        try:
            self.folder.mkdir(parents=True)
            for name, file in files.items():
                with (self.folder / name).open("wb") as copy:
                    copy.writelines(file.chunks())
        except OSError as error:
            self.drop_files()
            raise Refusal(f"The files cannot be stored: {error.strerror}.", "file") from error

    def drop_files(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    @transaction.atomic
    def discard(self) -> None:
        self.hold()
        if self.storing and self.storing.active:
            raise Conflict("These files are being imported. Cancel that job first.")
        self.drop_files()
        reading = self.reading
        self.delete()
        if reading:
            reading.delete()  # its result quotes the files


class StagedTable(StagedImport):
    """One table."""

    file_name = models.TextField()

    class Meta:
        abstract = True

    @classmethod
    def holding(cls, file: File, **fields: Any) -> Self:
        if file.size > limits.TABLE_BYTES:
            most = limits.TABLE_BYTES // limits.MB
            raise Refusal(f"{file.name} is larger than {most} MB.", "file")
        staged = cls._default_manager.create(file_name=str(file.name), **fields)
        staged.keep({staged.path.name: file})
        return staged

    @property
    def path(self) -> Path:
        return self.folder / "table"

    def forget_preview(self) -> None:
        """As it is stored. The preview names people."""
        Job.objects.filter(pk=self.reading_id or 0).update(result=None)


def staged_imports() -> list[models.QuerySet[Any]]:
    """Of every kind."""
    kinds = (model for model in apps.get_models() if issubclass(model, StagedImport))
    return [kind._default_manager.all() for kind in kinds]


def discard_abandoned() -> None:
    for kind in staged_imports():
        old = kind.filter(created_at__lt=timezone.now() - KEPT_FOR)
        for staged in old.exclude(storing__state__in=ACTIVE).only("reading", "storing", "project"):
            staged.discard()
