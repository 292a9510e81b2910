import uuid
from datetime import UTC, datetime
from functools import cached_property

from django.db import models
from django.db.models import F, Q
from django.urls import reverse

from annotation.categories import Category, in_words
from corpus.models import Clip, Recording
from jobs.staging import StagedImport
from projects.models import Membership, Project
from projects.prepared import update_row


class Scheme(models.Model):
    """One version. Once a round uses it, it never changes: an edit makes the next version."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="schemes")
    name = models.CharField(max_length=200)
    version = models.PositiveIntegerField(default=1)
    built_in = models.BooleanField(default=False)
    content = models.JSONField(help_text="The categories, in order.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("project", "name", "version", name="one_scheme_per_version")
        ]

    def __str__(self) -> str:
        return self.name if self.version == 1 else f"{self.name}, version {self.version}"

    def get_absolute_url(self) -> str:
        return reverse("scheme", args=[self.project.slug, self.pk])

    @cached_property
    def categories(self) -> dict[str, Category]:
        """By name, in the scheme's order."""
        return {data["name"]: Category.from_data(data) for data in self.content}

    @property
    def examples(self) -> set[int]:
        """The clips that illustrate its labels."""
        labels = (label for category in self.categories.values() for label in category.labels)
        return {label.example for label in labels if label.example}


class Rater(models.Model):
    """A member who codes, or a name in an import. Reports and archives use only the pseudonym."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="raters")
    member = models.OneToOneField(Membership, models.RESTRICT, null=True, related_name="rater")
    name = models.CharField(max_length=200)
    pseudonym = models.CharField(max_length=40)

    class Meta:
        constraints = [models.UniqueConstraint("project", "pseudonym", name="one_rater_pseudonym")]

    def __str__(self) -> str:
        return self.name


class Source(models.TextChoices):
    HUMAN = "human"
    IMPORTED = "imported"
    ASSISTED = "assisted"
    MACHINE = "machine"


class Round(models.Model):
    """A body of codes under one scheme. An import is a round whose work arrived finished."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="rounds")
    name = models.CharField(max_length=200)
    scheme = models.ForeignKey(Scheme, models.RESTRICT, related_name="rounds")
    source = models.CharField(max_length=20, choices=Source, default=Source.HUMAN)
    feeds_final = models.BooleanField(default=True, help_text="Counts towards final codes.")
    seed = models.PositiveIntegerField(default=0)
    coders_per_shared = models.PositiveIntegerField(default=2)
    silent = models.BooleanField(default=False)
    timeline = models.BooleanField(default=False)
    suggester = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="+", help_text="Of an assisted round."
    )
    pass_mark = models.PositiveIntegerField(default=0, help_text="Percent, on the practice clips.")
    joint = models.BooleanField(default=False, help_text="Annotators reconcile their own clips.")
    closed = models.BooleanField(default=False)
    revision = models.PositiveBigIntegerField(default=0, help_text="Rises when its codes change.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("project", "name", name="one_round_per_name"),
            models.CheckConstraint(
                condition=~Q(source=Source.MACHINE, feeds_final=True), name="machine_is_not_final"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("round", args=[self.project.slug, self.pk])

    @property
    def is_coded_here(self) -> bool:
        return self.source in (Source.HUMAN, Source.ASSISTED)

    def touch(self) -> None:
        update_row(self, "revision")


class PracticeClip(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="practice_clips")
    clip = models.ForeignKey(Clip, models.RESTRICT, related_name="+")
    reference = models.JSONField(help_text="The codes that practice is marked against.")


class Seat(models.Model):
    """An annotator's place in a round. Its token is the address of their coding screen."""

    token = models.UUIDField(default=uuid.uuid4, unique=True)
    round = models.ForeignKey(Round, models.CASCADE, related_name="seats")
    rater = models.ForeignKey(Rater, models.RESTRICT, related_name="seats")
    active = models.BooleanField(default=True, help_text="False once their work is handed over.")
    attempt = models.PositiveIntegerField(default=0, help_text="At practice; 0 when not in it.")
    scores = models.JSONField(default=list, help_text="Percent, for each finished attempt.")
    # Kept here so that saving a clip never has to count the queue.
    total = models.PositiveIntegerField(default=0)
    finished = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint("round", "rater", name="one_seat_per_round")]

    def __str__(self) -> str:
        return self.rater.name

    def get_absolute_url(self) -> str:
        return reverse("coding-screen", args=[self.round.project.slug, self.token])

    @property
    def is_open(self) -> bool:
        return self.active and not self.round.closed

    @property
    def assignments(self) -> AssignmentQuerySet:
        return Assignment.objects.filter(round=self.round_id, rater=self.rater_id)


class State(models.TextChoices):
    HELD = "held"  # until the coordinator releases it
    OPEN = "open"
    DONE = "done"
    FLAGGED = "flagged"


NEVER = datetime(2000, 1, 1, tzinfo=UTC)
# Submitted since its clip's codes were last compared. Saving a coding need do nothing to say so.
UNCOMPARED = Q(submitted_at__gt=F("compared")) | Q(submitted_at__lt=F("compared"))
AWAITED = Q(state__in=[State.HELD, State.OPEN], round__closed=False)


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def real(self) -> AssignmentQuerySet:
        return self.filter(attempt=0)

    def coded(self) -> AssignmentQuerySet:
        """The independent codes: neither practice, nor unfinished, nor flagged."""
        return self.filter(attempt=0, state=State.DONE)

    def finished(self) -> AssignmentQuerySet:
        return self.filter(attempt=0, state__in=[State.DONE, State.FLAGGED])

    def unfinished(self) -> AssignmentQuerySet:
        return self.filter(attempt=0, state__in=[State.HELD, State.OPEN])

    def awaited(self) -> AssignmentQuerySet:
        """While a clip has any of these, nobody is shown its codes."""
        return self.real().filter(AWAITED)


class Assignment(models.Model):
    """One rater's work on one clip in one round. An annotator knows it only by its token."""

    token = models.UUIDField(default=uuid.uuid4, unique=True)
    round = models.ForeignKey(Round, models.CASCADE, related_name="assignments", db_index=False)
    rater = models.ForeignKey(Rater, models.RESTRICT, related_name="assignments")
    clip = models.ForeignKey(Clip, models.RESTRICT, related_name="assignments", db_index=False)
    attempt = models.PositiveIntegerField(default=0, help_text="At practice; 0 for real work.")
    position = models.PositiveIntegerField(
        default=0,
        help_text="Random at first, 0 once begun, and its number in the queue once finished.",
    )
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    locked = models.BooleanField(default=False, help_text="Others' codes may now be seen.")
    codes = models.JSONField(default=dict)
    spans = models.JSONField(default=list)
    note = models.TextField(blank=True)
    recording = models.ForeignKey(Recording, models.RESTRICT, null=True, related_name="+")
    could_see_truth = models.BooleanField(default=False, help_text="When it was submitted.")
    saw_codes = models.BooleanField(default=False, help_text="Others' for this clip, beforehand.")
    seconds = models.FloatField(default=0, help_text="Spent on the screen.")
    submitted_at = models.DateTimeField(null=True)
    compared = models.DateTimeField(default=NEVER, help_text="Its `submitted_at` at the time.")
    draft = models.JSONField(null=True, help_text="Changes that have not been submitted.")
    stamp = models.CharField(max_length=80, blank=True, help_text="Names the last save.")

    objects = AssignmentQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint("round", "clip", "rater", "attempt", name="one_assignment")
        ]
        indexes = [
            models.Index(fields=["round", "rater", "attempt", "state", "position"]),
            # Progress and disputes are counted from these alone, without reading any codes.
            models.Index(fields=["clip", "attempt", "state", "locked", "round", "rater", "token"]),
            models.Index(
                fields=[
                    "round",
                    "attempt",
                    "state",
                    "rater",
                    "seconds",
                    "submitted_at",
                    "saw_codes",
                    "id",
                ]
            ),
            models.Index(fields=["round"], condition=UNCOMPARED, name="uncompared_codings"),
        ]


class EarlierCoding(models.Model):
    """What an assignment held before it was corrected."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="earlier")
    state = models.CharField(max_length=10, choices=State)
    codes = models.JSONField()
    spans = models.JSONField()
    note = models.TextField(blank=True)
    submitted_at = models.DateTimeField(null=True)

    @classmethod
    def of(cls, assignment: Assignment) -> EarlierCoding:
        kept = ("state", "codes", "spans", "note", "submitted_at")
        return cls(assignment=assignment, **{name: getattr(assignment, name) for name in kept})


class Resolution(models.Model):
    """A decision on one category of one clip. A later one replaces it, and both are kept."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="resolutions")
    clip = models.ForeignKey(Clip, models.RESTRICT, related_name="resolutions")
    category = models.CharField(max_length=200)
    value = models.JSONField()
    note = models.TextField(blank=True)
    between = models.JSONField(help_text="[assignment id, value] for each code that was weighed.")
    member = models.ForeignKey(Membership, models.RESTRICT, null=True, related_name="+")
    could_see_truth = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def in_words(self) -> str:
        return in_words(self.value)


class CodedClip(models.Model):
    """What comparing a clip's codes found. Read it through `annotation.disputes`."""

    clip = models.OneToOneField(Clip, models.CASCADE, primary_key=True, related_name="+")
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    open = models.PositiveIntegerField(help_text="How many categories are still disputed.")
    decided = models.BooleanField(help_text="It had disputes, and all of them are decided.")
    categories = models.JSONField(help_text="The open ones or, with none, the decided ones.")

    class Meta:
        indexes = [models.Index(fields=["project", "decided", "open"])]


class CodeImport(StagedImport):
    """Files of codes on their way in, which are read under `settings`."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="code_imports")
    settings = models.JSONField(default=dict)

    def get_absolute_url(self) -> str:
        return reverse("code-import", args=[self.project.slug, self.pk])
