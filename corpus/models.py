import uuid

from django.db import models
from django.db.models import Q
from django.db.models.fields.files import FieldFile
from django.urls import reverse
from django.utils import timezone

from corpus.signals.channels import TITLES
from jobs.models import Job
from jobs.staging import StagedImport, StagedTable
from projects.models import Project


class Truth(models.TextChoices):
    """A clip whose truth is unknown has the empty string."""

    TRUTHFUL = "truthful"
    DECEPTIVE = "deceptive"


class Extent(models.TextChoices):
    """How much of an answer a clip holds. One recorded here has it as the attribute RECORDED."""

    WHOLE = "whole"
    CUT_SHORT = "cut short", "Cut short"
    RESUMED = "resumed"


RECORDED = "recorded"


class LeftOut(models.TextChoices):
    """Why analyses, new rounds and new studies pass a clip over. For the others it is empty."""

    EXCLUDED = "excluded", "Excluded participant"
    FRAGMENT = "fragment", "Fragment of an answer"


class Speaker(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="speakers")
    code = models.CharField(max_length=200)
    key = models.TextField(help_text="name_key(code)")
    attributes = models.JSONField(default=dict)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint("project", "key", name="one_speaker_per_code")]

    def __str__(self) -> str:
        return self.code


class ClipQuerySet(models.QuerySet["Clip"]):
    def point_at_newest(self, field: str) -> None:
        """Make each clip's newest "transcript" or "recording" its current one, in one query.

        A recording that is not ready never displaces one that is, nor a machine's transcript
        a person's.
        """
        model = Transcript if field == "transcript" else Recording
        order = ["machine", "-pk"] if field == "transcript" else ["-ready", "-pk"]
        newest = model.objects.filter(clip=models.OuterRef("pk")).order_by(*order).values("pk")
        self.update(**{field: models.Subquery(newest[:1])}, updated_at=timezone.now())


class Clip(models.Model):
    """Its id, name, speaker, topic and attributes can all betray its truth to a rater."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="clips")
    name = models.CharField(max_length=200)
    key = models.TextField(help_text="name_key(name)")
    speaker = models.ForeignKey(Speaker, models.RESTRICT, null=True, related_name="clips")
    topic = models.CharField(max_length=200, blank=True)
    truth = models.CharField(max_length=20, choices=Truth, blank=True)
    attributes = models.JSONField(default=dict)
    transcript = models.ForeignKey("Transcript", models.SET_NULL, null=True, related_name="+")
    recording = models.ForeignKey(
        "Recording", models.SET_NULL, null=True, related_name="current_of"
    )
    started_at = models.DateTimeField(null=True, help_text="Of a clip that was recorded here.")
    left_out = models.CharField(max_length=20, choices=LeftOut, blank=True, default="")
    corrected = models.JSONField(default=list, help_text="Fields that imports must leave alone.")
    updated_at = models.DateTimeField(auto_now=True)

    objects = ClipQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("project", "key", name="one_clip_per_name")]
        indexes = [
            models.Index(fields=["project", "updated_at"]),
            # A project's clips are counted from this alone.
            models.Index(fields=["project", "speaker", "truth", "transcript", "recording"]),
            models.Index(
                fields=["project", "left_out"], condition=Q(started_at__isnull=False), name="spoken"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("clip", args=[self.project.slug, self.pk])

    @property
    def all_attributes(self) -> dict[str, str]:
        return (self.speaker.attributes if self.speaker else {}) | self.attributes


class Transcript(models.Model):
    """One version, never changed. The clip points at the current one."""

    clip = models.ForeignKey(Clip, models.CASCADE, related_name="transcripts", db_index=False)
    text = models.TextField()
    source = models.CharField(max_length=200, help_text="Where it came from, in words.")
    machine = models.BooleanField(default=False, help_text="No person has made or checked it.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [
            models.Index(fields=["id"], condition=Q(machine=True), name="machine_made"),
            models.Index(fields=["clip", "machine"]),
        ]


class Rendition(models.TextChoices):
    """The files made from a recording. Each value names a field of Recording."""

    FULL = "full", "Full video"
    SILENT = "silent", "Silent video"
    AUDIO = "audio"
    THUMBNAIL = "thumbnail"
    WAVEFORM = "waveform"


PLAYABLE = (Rendition.FULL, Rendition.SILENT, Rendition.AUDIO)
PEAKS_PER_SECOND = 50
PROJECTS_FOLDER = "projects"


def project_folder(project_id: int) -> str:
    """Every stored file of a project lies under this, and goes when the project does."""
    return f"{PROJECTS_FOLDER}/{project_id}"


def new_media_name(project_id: int) -> str:
    return f"{project_folder(project_id)}/media/{uuid.uuid4().hex}"


def _opaque_name(recording: Recording, filename: str) -> str:
    return new_media_name(recording.clip.project_id)


class Recording(models.Model):
    """One version of a clip's media. Its renditions are written once, when it becomes ready.

    With no sound there is no `full` or `audio`; with no picture, no `full` or `silent`.
    """

    clip = models.ForeignKey(Clip, models.CASCADE, related_name="recordings")
    original = models.FileField(upload_to=_opaque_name)
    original_name = models.TextField()
    sha256 = models.CharField(max_length=64)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    ready = models.BooleanField(default=False)
    duration = models.FloatField(null=True, help_text="Seconds.")
    frame_rate = models.FloatField(null=True)
    file_format = models.JSONField(default=dict, help_text="Of the original, as names and text.")
    full = models.FileField(upload_to=_opaque_name, blank=True)
    silent = models.FileField(upload_to=_opaque_name, blank=True)
    audio = models.FileField(upload_to=_opaque_name, blank=True)
    thumbnail = models.FileField(upload_to=_opaque_name, blank=True)
    waveform = models.FileField(
        upload_to=_opaque_name, blank=True, help_text="One byte per peak, PEAKS_PER_SECOND."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["id"], condition=Q(ready=False), name="unready")]

    def file(self, rendition: str) -> FieldFile:
        return getattr(self, Rendition(rendition).value)

    @property
    def playable(self) -> list[Rendition]:
        """The renditions that can be played, richest first."""
        return [rendition for rendition in PLAYABLE if self.file(rendition)]


class Source(models.TextChoices):
    """Who says that an outcome has its value. Reports name the criterion by this."""

    SELF_REPORT = "self-report", "The speakers' own reports"
    OTHER = "other", "Measured or rated by others"
    SIMULATED = "simulated", "Simulated"


class Outcome(models.Model):
    """A named number on a clip or on a speaker. A correction is a new record."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="outcomes")
    speaker = models.ForeignKey(Speaker, models.CASCADE, null=True, related_name="outcomes")
    clip = models.ForeignKey(Clip, models.CASCADE, null=True, related_name="outcomes")
    name = models.CharField(max_length=200)
    key = models.TextField(help_text="column_key(name)")
    value = models.FloatField(null=True, help_text="Empty where an earlier value was taken back.")
    source = models.CharField(max_length=20, choices=Source)
    origin = models.CharField(max_length=200, help_text="Where it came from, in words.")
    current = models.BooleanField(default=True, help_text="No later record replaces it.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(speaker__isnull=True, clip__isnull=False)
                | models.Q(speaker__isnull=False, clip__isnull=True),
                name="outcome_of_speaker_or_clip",
            ),
            *(
                models.UniqueConstraint(
                    fields=[owner, "key"],
                    condition=models.Q(current=True),
                    name=f"one_current_outcome_per_{owner}",
                )
                for owner in ("speaker", "clip")
            ),
        ]
        indexes = [
            models.Index(fields=["project", "key", "clip", "current", "value", "source", "name"])
        ]


class OutcomeImport(StagedTable):
    """A table of outcomes on its way in."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="outcome_imports")
    source = models.CharField(max_length=20, choices=Source)
    missing = models.CharField(max_length=200, blank=True, help_text="Codes, such as -99.")

    def get_absolute_url(self) -> str:
        return reverse("outcome-import", args=[self.project.slug, self.pk])


class Signal(models.Model):
    """One version of one of a clip's physiological channels. Only `current` ever changes.

    Its first sample is taken at the start of the clip. Stretches have a `count`, their total
    `seconds`, and `at`: the start and end of the longest ones.
    """

    clip = models.ForeignKey(Clip, models.CASCADE, related_name="signals")
    channel = models.CharField(max_length=20, choices=TITLES)
    current = models.BooleanField(default=True)
    file = models.FileField(help_text="Little-endian 32-bit floats, with NaN in a gap.")
    sha256 = models.CharField(max_length=64)
    rate = models.FloatField(help_text="Samples a second.")
    samples = models.PositiveIntegerField()
    gaps = models.JSONField(help_text="Stretches without values.")
    flat_lines = models.JSONField(help_text="Stretches where the value is stuck.")
    source = models.TextField(help_text="Where it came from, in words.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "clip", "channel", condition=models.Q(current=True), name="one_current_signal"
            )
        ]

    @property
    def duration(self) -> float:
        return self.samples / self.rate


class Upload(StagedImport):
    """Clips, or their signals, on their way in."""

    class Kind(models.TextChoices):
        CLIPS = "clips"
        SIGNALS = "signals"

    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.CLIPS)
    options = models.JSONField(default=dict, help_text="How to read the files.")

    def get_absolute_url(self) -> str:
        page = "signal-import" if self.kind == self.Kind.SIGNALS else "import"
        return reverse(page, args=[self.project.slug, self.pk])
