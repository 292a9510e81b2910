import json
import uuid
from typing import Any

from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.urls import reverse

from corpus.models import Clip, Recording, Signal, Transcript
from jobs.models import Job
from projects.models import Membership, Project
from scoring.reports.outlines import opened, whole


class OrderedJSONField(models.JSONField):
    """Keeps the order of an object's keys, which PostgreSQL's usual `jsonb` would sort."""

    def db_type(self, connection: BaseDatabaseWrapper) -> str | None:
        return "json" if connection.vendor == "postgresql" else super().db_type(connection)

    def get_db_prep_value(self, value: Any, connection: Any, prepared: bool = False) -> str:
        return json.dumps(value, allow_nan=False)

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        decoded = connection.vendor == "postgresql"
        return value if decoded else super().from_db_value(value, expression, connection)


class AnalysisQuerySet(models.QuerySet["Analysis"]):
    def brief(self) -> AnalysisQuerySet:
        """Without the two large fields, most recently confirmed first."""
        return self.defer("result_outline", "report_outline").order_by("-confirmed_at", "-pk")

    def unerased(self) -> AnalysisQuerySet:
        return self.exclude(input_hash="")

    def current(self) -> AnalysisQuerySet:
        """The latest of each series."""
        later = Analysis.objects.filter(
            project=models.OuterRef("project"),
            series=models.OuterRef("series"),
            confirmed_at__gt=models.OuterRef("confirmed_at"),
        )
        return self.filter(~models.Exists(later)).brief()


class Analysis(models.Model):
    """A frozen record. Short of erasure, only `revision`, `confirmed_at` and `kept` ever change."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="analyses")
    kind = models.CharField(max_length=50)
    label = models.TextField(blank=True)
    parameters = models.JSONField()
    series = models.CharField(max_length=64, help_text="Shared by runs with the same settings.")
    seed = models.PositiveIntegerField()
    versions = models.JSONField()
    input_hash = models.CharField(max_length=64)
    simulated = models.BooleanField()
    created_at = models.DateTimeField(auto_now_add=True)
    revision = models.TextField(help_text="Of the project's data, when it last gave this input.")
    confirmed_at = models.DateTimeField()
    kept = models.BooleanField(help_text="False for a background refresh that nobody has opened.")
    title = models.TextField()
    summary = models.TextField()
    result_outline = OrderedJSONField()
    report_outline = OrderedJSONField()

    objects = AnalysisQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["project", "series", "confirmed_at"])]

    def get_absolute_url(self) -> str:
        return reverse("analysis", args=[self.project.slug, self.pk])

    @property
    def erased(self) -> bool:
        return not self.input_hash

    @property
    def result(self) -> dict[str, Any]:
        """All of it, which can be tens of megabytes. A page reads it `opened`."""
        return whole(self.opened(self.result_outline))

    @property
    def report(self) -> dict[str, Any]:
        return whole(self.opened(self.report_outline))

    def opened(self, outline: dict[str, Any]) -> dict[str, Any]:
        return opened(outline, lambda number: self.parts.get(number=number).content)


class Part(models.Model):
    """Later items of a long list in a result or report; see `scoring.reports.outlines`."""

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="parts", db_index=False)
    number = models.PositiveIntegerField()
    content = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint("analysis", "number", name="one_part")]


class Prediction(models.Model):
    """A clip's score from a model that was not trained on it."""

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="predictions")
    clip = models.ForeignKey(Clip, models.CASCADE, related_name="predictions")
    model = models.CharField(max_length=200, blank=True)
    score = models.FloatField()
    label = models.CharField(max_length=20)


class Document(models.Model):
    """A report in a format that a worker makes. In the database, so it goes with its analysis."""

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="documents")
    format = models.CharField(max_length=20)
    stale = models.BooleanField(help_text="Whether it warns that the data has changed.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    content = models.BinaryField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("analysis", "format", "stale", name="one_document")]


class Measurement(models.Model):
    """What one step found in one recording. It is a cache: any of it can be made again."""

    recording = models.ForeignKey(
        Recording, models.CASCADE, related_name="measurements", db_index=False
    )
    step = models.CharField(max_length=50)
    options = models.JSONField(default=dict, help_text="A user's choices for this recording.")
    options_pending = models.BooleanField(default=False, help_text="It was made with others.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    version = models.PositiveIntegerField(default=0, help_text="The step's; 0 until measured.")
    settings = models.JSONField(default=dict, help_text="Those it was made with, options included.")
    values = models.JSONField(default=dict, help_text="Named numbers, for classifiers.")
    facts = models.JSONField(default=dict)
    missing = models.TextField(blank=True, help_text="Why the recording gave nothing.")
    file = models.FileField(blank=True)
    measured_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("recording", "step", name="one_measurement")]
        indexes = [models.Index(fields=["recording", "measured_at"])]


class SignalMeasurement(models.Model):
    """What was found in one channel of a clip's signals. It is a cache too."""

    signal = models.OneToOneField(Signal, models.CASCADE, related_name="measurement")
    version = models.PositiveIntegerField()
    values = models.JSONField(help_text="Named numbers, for classifiers.")
    missing = models.JSONField(help_text="For each number that could not be measured, why.")
    series = models.BinaryField(help_text="At a low rate, stored as the signal's file is.")


class Correction(models.Model):
    """A transcript given to a member to correct. Its random id is all that they learn of a clip."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    clip = models.ForeignKey(Clip, models.CASCADE, related_name="corrections")
    member = models.ForeignKey(Membership, models.RESTRICT, related_name="corrections")
    draft = models.TextField(null=True, help_text="Their latest text; none until they begin.")  # noqa: DJ001
    base = models.ForeignKey(
        Transcript, models.SET_NULL, null=True, related_name="+", help_text="When last saved."
    )
    finished_at = models.DateTimeField(null=True)
