"""A study as it is built: its settings, questions, prompts and pinned clips."""

import secrets

from django.db import models
from django.urls import reverse
from django.utils.crypto import get_random_string

from corpus.models import Clip, Recording, Rendition, Transcript, Truth
from projects.models import Project
from projects.tokens import new_token


class Condition(models.TextChoices):
    TEXT = "text", "Text"
    AUDIO = "audio", "Audio"
    SILENT_VIDEO = "silent_video", "Silent video"
    FULL_VIDEO = "full_video", "Full video"


RENDITIONS: dict[str, Rendition] = {
    Condition.AUDIO: Rendition.AUDIO,
    Condition.SILENT_VIDEO: Rendition.SILENT,
    Condition.FULL_VIDEO: Rendition.FULL,
}


class PromptOrder(models.TextChoices):
    COUNTERBALANCED = "counterbalanced", "Counterbalanced"
    FIXED = "fixed", "As listed, for everyone"


class Scoring(models.TextChoices):
    MEAN = "mean", "The mean of its items"
    SUM = "sum", "The sum of its items"


class Design(models.TextChoices):
    ONCE = "once", "Each clip once per judge"
    REPEATED = "repeated", "Every clip in every condition"
    BETWEEN = "between", "One condition per judge"


class State(models.TextChoices):
    DRAFT = "draft"
    OPEN = "open"
    PAUSED = "paused"
    CLOSED = "closed"
    IMPORTED = "imported"


class Recruiter(models.TextChoices):
    OPEN = "open", "An open link"
    PERSONAL = "personal", "Personal links"
    PROLIFIC = "prolific", "Prolific"
    SONA = "sona", "SONA"
    OTHER = "other", "Another platform that sends an id"


def all_conditions() -> list[str]:
    return list(Condition.values)


def new_seed() -> int:
    return secrets.randbelow(2**31)


def new_completion_code() -> str:
    """People type it, so nothing in it looks like 0 or 1, and no spreadsheet takes it for 2E34."""
    return get_random_string(8, "ACDFHJKMNPRTWXY34679")


class Study(models.Model):
    """`studies.forms` explains each setting in the words that a coordinator reads."""

    class Kind(models.TextChoices):
        JUDGING = "judging", "Judge clips"
        RECORDING = "recording", "Record speakers"
        RATING = "rating", "Rate speakers"

    project = models.ForeignKey(Project, models.CASCADE, related_name="studies")
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.JUDGING)
    state = models.CharField(max_length=20, choices=State, default=State.DRAFT)
    token = models.CharField(max_length=64, unique=True, default=new_token)
    seed = models.PositiveIntegerField(default=new_seed)
    created_at = models.DateTimeField(auto_now_add=True)
    launched_at = models.DateTimeField(null=True)
    minutes = models.PositiveIntegerField(null=True, help_text="Expected length, set at launch.")
    judges_needed = models.PositiveIntegerField(null=True, help_text="Set at launch by a target.")
    source_digest = models.CharField(max_length=64, blank=True, help_text="Of an imported table.")

    design = models.CharField(max_length=20, choices=Design, default=Design.ONCE)
    conditions = models.JSONField(default=all_conditions)
    clips = models.JSONField(null=True, help_text="Ids of the chosen clips; null for all.")
    practice_clips = models.JSONField(default=list)
    clips_per_judge = models.PositiveIntegerField(null=True, blank=True)
    one_clip_per_speaker = models.BooleanField(default=True)
    speaker_sample = models.PositiveIntegerField(null=True, blank=True)
    target = models.PositiveIntegerField(null=True, blank=True)
    dealt = models.JSONField(default=dict, help_text="What the slots so far hold; see designs.")

    prompt_order = models.CharField(
        max_length=20, choices=PromptOrder, default=PromptOrder.COUNTERBALANCED
    )

    confidence = models.JSONField(default=list, help_text="[lowest, highest]; empty if not asked.")
    ask_recognition = models.BooleanField(default=False)
    scale_scoring = models.CharField(max_length=20, choices=Scoring, default=Scoring.MEAN)
    scale_coverage = models.PositiveSmallIntegerField(default=75, help_text="Percent of items.")
    allow_replay = models.BooleanField(default=False)
    allow_seeking = models.BooleanField(default=False)
    sound_check = models.BooleanField(default=False)
    attention_checks = models.PositiveSmallIntegerField(default=0)
    break_every = models.PositiveSmallIntegerField(null=True, blank=True)
    language = models.CharField(max_length=20, default="en")
    wording = models.JSONField(default=dict, help_text="What differs from studies.wording.")

    recruiter = models.CharField(max_length=20, choices=Recruiter, default=Recruiter.OPEN)
    id_parameter = models.CharField(max_length=50, blank=True)
    completion_code = models.CharField(max_length=50, default=new_completion_code)
    return_address = models.CharField(max_length=1000, blank=True)
    decline_address = models.CharField(max_length=1000, blank=True)
    idle_minutes = models.PositiveIntegerField(null=True, blank=True)

    exclude_failed_checks = models.PositiveSmallIntegerField(null=True, blank=True)
    exclude_faster_than = models.FloatField(null=True, blank=True)
    exclude_focus_losses = models.PositiveSmallIntegerField(null=True, blank=True)
    exclude_same_verdict = models.BooleanField(default=False)
    exclude_recognised = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.project.slug, self.pk])

    @property
    def is_draft(self) -> bool:
        return self.state == State.DRAFT

    @property
    def is_recording(self) -> bool:
        return self.kind == self.Kind.RECORDING

    @property
    def is_rating(self) -> bool:
        return self.kind == self.Kind.RATING

    @property
    def people(self) -> str:
        """What its participants are called."""
        return "participants" if self.is_recording else "raters" if self.is_rating else "judges"

    @property
    def is_imported(self) -> bool:
        return self.state == State.IMPORTED

    @property
    def has_platform(self) -> bool:
        return self.recruiter not in (Recruiter.OPEN, Recruiter.PERSONAL)

    @property
    def condition_names(self) -> list[str]:
        return [Condition(condition).label for condition in self.conditions]

    @property
    def stages(self) -> list[tuple[str, str]]:
        """When a question can be asked, with the words for that."""
        labels: dict[str, str] = dict(Question.Stage.choices)
        if self.is_recording:
            del labels[Question.Stage.TRIAL]
        if self.is_rating:
            labels = {stage: label.replace("clip", "speaker") for stage, label in labels.items()}
        return list(labels.items())

    @property
    def questions_by_stage(self) -> dict[str, list[Question]]:
        """By each stage's label, leaving out the stages without any."""
        questions = list(self.questions.all())
        stages = {
            label: [question for question in questions if question.stage == stage]
            for stage, label in self.stages
        }
        return {label: own for label, own in stages.items() if own}


class Question(models.Model):
    class Stage(models.TextChoices):
        TRIAL = "trial", "After each clip"
        BEFORE = "before", "Once, at the start"
        AFTER = "after", "Once, at the end"

    class Kind(models.TextChoices):
        SCALE = "scale", "Rating scale"
        SLIDER = "slider", "Slider"
        NUMBER = "number", "A number"
        CHOICE = "choice", "One of several options"
        TEXT = "text", "Free text"

    NUMERIC = (Kind.SCALE, Kind.SLIDER, Kind.NUMBER)

    study = models.ForeignKey(Study, models.CASCADE, related_name="questions")
    stage = models.CharField(max_length=20, choices=Stage, default=Stage.TRIAL)
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.SCALE)
    key = models.CharField(max_length=60, help_text="Its column in exports.")
    prompt = models.TextField()
    low = models.IntegerField(default=1)
    high = models.IntegerField(default=7)
    low_label = models.CharField(max_length=200, blank=True)
    high_label = models.CharField(max_length=200, blank=True)
    options = models.TextField(blank=True, help_text="One on each line.")
    required = models.BooleanField(default=True)
    scale = models.CharField(
        max_length=100, blank=True, help_text="The scale that it is an item of."
    )
    reverse_keyed = models.BooleanField(default=False)
    position = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["position", "pk"]
        constraints = [models.UniqueConstraint("study", "key", name="one_question_per_key")]

    @property
    def choices(self) -> list[str]:
        return list(dict.fromkeys(filter(None, map(str.strip, self.options.splitlines()))))

    @property
    def possible_answers(self) -> str:
        if self.kind in self.NUMERIC:
            ends = ((self.low, self.low_label), (self.high, self.high_label))
            return " to ".join(f"{value} {label}".strip() for value, label in ends)
        return "; ".join(self.choices) if self.kind == self.Kind.CHOICE else "free text"


class Prompt(models.Model):
    """What a recording study asks a participant to talk about."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="prompts")
    text = models.TextField()
    topic = models.CharField(max_length=200, blank=True)
    truth = models.CharField(max_length=20, choices=Truth, blank=True, help_text="As instructed.")
    preparation_seconds = models.PositiveIntegerField(default=30)
    answer_seconds = models.PositiveIntegerField(default=120)
    least_seconds = models.PositiveIntegerField(default=10, help_text="Before they may stop.")
    position = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["position", "pk"]


class Stimulus(models.Model):
    """A clip as it was at launch, so that a later correction never changes a live study."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="stimuli", db_index=False)
    clip = models.ForeignKey(Clip, models.RESTRICT, related_name="stimuli")
    transcript = models.ForeignKey(Transcript, models.RESTRICT, null=True, related_name="+")
    recording = models.ForeignKey(Recording, models.RESTRICT, null=True, related_name="+")
    practice = models.BooleanField(default=False)
    place = models.PositiveIntegerField(
        default=0, help_text="Among its speaker's clips, in a rating study. Only place 0 is dealt."
    )
    # Only for dealing clips to judges. Results use the clip's present truth and speaker.
    truth = models.CharField(max_length=20, blank=True)
    speaker_number = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint("study", "clip", name="one_stimulus_per_clip")]
        indexes = [models.Index(fields=["study", "practice", "place", "transcript"])]
