"""Who takes part, what each was dealt, and what they answered."""

import uuid
from typing import Any

from django.db import models
from django.db.models import Case, Q, Value, When
from django.urls import reverse
from django.utils import timezone

from corpus.models import Clip, Speaker, Truth
from projects.tokens import new_token
from studies.models.study import RENDITIONS, Condition, Prompt, Stimulus, Study


class Slot(models.Model):
    """One judge's share of the design. It outlives a dropout and passes to the replacement."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="slots")
    number = models.PositiveIntegerField()
    cells = models.JSONField(help_text="Pairs of clip id and condition, or of prompt id and ''.")

    class Meta:
        constraints = [models.UniqueConstraint("study", "number", name="one_slot_per_number")]


class Status(models.TextChoices):
    """Only the first two count toward the balance and the analyses."""

    ACTIVE = "active", "In progress"
    COMPLETE = "complete"
    DROPOUT = "dropout", "Dropped out"
    SURPLUS = "surplus"
    EXCLUDED = "excluded"
    WITHDRAWN = "withdrawn"


class ParticipantQuerySet(models.QuerySet["Participant"]):
    def real(self) -> ParticipantQuerySet:
        return self.filter(preview=False)

    def with_status(self) -> models.QuerySet[Any]:
        finished = Q(completed_at__isnull=False)
        status = Case(
            When(withdrawn=True, then=Value(Status.WITHDRAWN)),
            When(~Q(exclusion=""), then=Value(Status.EXCLUDED)),
            When(Q(counted=True) & finished, then=Value(Status.COMPLETE)),
            When(counted=True, then=Value(Status.ACTIVE)),
            When(finished | Q(released=False), then=Value(Status.SURPLUS)),
            default=Value(Status.DROPOUT),
            output_field=models.CharField(),
        )
        return self.real().annotate(status=status)

    def change(self, **fields: object) -> int:
        """An update that `studies.revision` notices."""
        return self.update(**fields, changes=models.F("changes") + 1)


class Participant(models.Model):
    """Someone who consented. They have no account: their address holds `token`."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="participants")
    token = models.CharField(max_length=64, unique=True, default=new_token)
    number = models.PositiveIntegerField(help_text="In order of arrival; 0 for a preview.")
    identity = models.CharField(max_length=64, help_text="A keyed hash: nobody enrols twice.")
    external_id = models.CharField(max_length=200, blank=True)
    preview = models.BooleanField(default=False)
    speaker = models.OneToOneField(
        Speaker, models.SET_NULL, null=True, related_name="participant", help_text="Once recorded."
    )

    slot = models.ForeignKey(Slot, models.SET_NULL, null=True, related_name="participants")
    counted = models.BooleanField(default=False, help_text="Holds their slot.")
    released = models.BooleanField(default=False, help_text="Lost their slot by dropping out.")
    withdrawn = models.BooleanField(default=False)
    exclusion = models.CharField(max_length=300, blank=True, help_text="The reason.")
    decided_by_hand = models.BooleanField(default=False, help_text="Rules leave them alone.")

    position = models.PositiveIntegerField(default=0, help_text="Of their first open trial.")
    length = models.PositiveIntegerField(default=0, help_text="How many trials of any kind.")
    to_judge = models.PositiveIntegerField(default=0, help_text="How many of those are judgments.")
    judged = models.PositiveIntegerField(default=0)
    skipped = models.PositiveIntegerField(default=0, help_text="Of `judged`: would not play.")
    failed_checks = models.PositiveIntegerField(default=0)
    playback_failures = models.PositiveIntegerField(default=0)
    responses = models.JSONField(default=dict, help_text="To the questionnaires, by key.")
    changes = models.PositiveIntegerField(default=0)
    tallied = models.PositiveIntegerField(default=0, help_text="Trials before it are in a Tally.")

    consented_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(default=timezone.now)
    busy_until = models.DateTimeField(
        default=timezone.now, help_text="The soonest that they can have given their last answer."
    )
    completed_at = models.DateTimeField(null=True)

    objects = ParticipantQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint("study", "identity", name="one_enrolment"),
            models.UniqueConstraint("slot", condition=Q(counted=True), name="one_slot_holder"),
        ]

    def __str__(self) -> str:
        return pseudonym(self.number, self.study.is_recording)

    def get_absolute_url(self) -> str:
        return reverse("judge", args=[self.token])

    @property
    def seconds_taken(self) -> float | None:
        return (
            (self.completed_at - self.consented_at).total_seconds() if self.completed_at else None
        )

    @property
    def status_label(self) -> str:
        """Only for one that `with_status` fetched."""
        return Status(self.__dict__["status"]).label


def pseudonym(number: int, recorded: bool = False) -> str:
    return f"{'P' if recorded else 'J'}{number:03}"


class PersonalLink(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="links")
    token = models.CharField(max_length=64, unique=True, default=new_token)
    label = models.CharField(max_length=200)

    @property
    def who(self) -> str:
        """What stands for its person at enrolment."""
        return f"link:{self.token}"


# Of judgments: those that hold an answer to all that they were about, so that analyses use them.
GIVEN = ~Q(verdict="") | Q(clips_missed=0)


class Trial(models.Model):
    """One screen of a participant's sequence. Its answer is written once, into the same row."""

    class Kind(models.TextChoices):
        INSTRUCTIONS = "instructions"
        SOUND_CHECK = "sound_check"
        BEFORE = "before"
        PRACTICE = "practice"
        START = "start"
        VIEWING = "viewing"  # one of a speaker's clips, which the next judgment is about
        JUDGMENT = "judgment"
        ATTENTION_CHECK = "attention_check"
        BREAK = "break"
        AFTER = "after"
        CAMERA_CHECK = "camera_check"
        PROMPT = "prompt"

    participant = models.ForeignKey(
        Participant, models.CASCADE, related_name="trials", db_index=False
    )
    position = models.PositiveIntegerField()
    token = models.UUIDField(default=uuid.uuid4)
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.JUDGMENT)
    clip = models.ForeignKey(Clip, models.CASCADE, null=True, related_name="trials")
    stimulus = models.ForeignKey(Stimulus, models.CASCADE, null=True, related_name="trials")
    prompt = models.ForeignKey(Prompt, models.CASCADE, null=True, related_name="trials")
    condition = models.CharField(max_length=20, choices=Condition, blank=True)
    expected = models.CharField(max_length=20, blank=True, help_text="A check's right answer.")
    speaker_met = models.PositiveIntegerField(null=True, help_text="In earlier trials.")
    issued_at = models.DateTimeField(null=True)
    playback_failures = models.PositiveIntegerField(default=0)

    answered_at = models.DateTimeField(null=True)
    verdict = models.CharField(max_length=20, choices=Truth, blank=True)
    confidence = models.FloatField(null=True)
    recognised = models.BooleanField(null=True)
    responses = models.JSONField(null=True, help_text="To the study's own questions, by key.")
    clips_missed = models.PositiveIntegerField(
        null=True, help_text="Of a rated speaker's clips, how many would not play."
    )
    response_ms = models.PositiveIntegerField(null=True)
    watched_ms = models.PositiveIntegerField(null=True)
    replays = models.PositiveIntegerField(null=True)
    stalls = models.PositiveIntegerField(null=True)
    focus_losses = models.PositiveIntegerField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("participant", "position", name="one_trial_per_position")
        ]

    @property
    def is_played(self) -> bool:
        return self.condition in RENDITIONS

    @property
    def rates_speaker(self) -> bool:
        """Such a judgment shows nothing itself, and has its speaker's first clip as `clip`."""
        return self.kind == self.Kind.JUDGMENT and not self.condition

    @property
    def has_media(self) -> bool:
        return self.is_played or self.kind == self.Kind.SOUND_CHECK


class Tally(models.Model):
    """A cell's answers by the people who count. Read it through `studies.cells`."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="tallies", db_index=False)
    stimulus = models.ForeignKey(Stimulus, models.CASCADE, related_name="+", db_index=False)
    condition = models.CharField(max_length=20, choices=Condition)
    judged = models.IntegerField()
    skipped = models.IntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stimulus", "condition"], name="one_tally")]
        indexes = [
            models.Index(fields=["study", "condition", "judged"]),
            models.Index(fields=["study", "skipped"], condition=Q(skipped__gt=0), name="skips"),
        ]
