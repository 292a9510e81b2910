"""Starting, watching and stopping the measurement of a project's recordings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Count, FilteredRelation, Q, QuerySet, Sum
from django.utils import timezone

from corpus.models import Recording
from jobs import queue
from jobs.errands import defer_if_many, errand
from jobs.models import ACTIVE, Job, Queue, State
from projects import audit
from projects.models import Project, User
from projects.refusal import Refusal
from scoring.measuring.steps import STEPS, Step, step_named
from scoring.models import Measurement

MEASURE = "scoring.measuring.cache.measure"
FACTS = [f"own__{x}" for x in "version settings options missing job__state job__message".split()]


class Standing(NamedTuple):
    """Where one clip stands in one step."""

    clip_id: int
    clip: str
    recording_id: int
    state: str  # measured, missing, active, failed or due
    reason: str


@dataclass
class Status:
    step: Step
    counts: Counter[str] = field(default_factory=Counter)
    problems: list[Standing] = field(default_factory=list)
    progress: float = 0

    @property
    def clips(self) -> int:
        return self.counts.total()

    @property
    def to_do(self) -> int:
        return self.counts["due"] + self.counts["failed"]


def _clips(project: Project, step: Step) -> QuerySet[Any]:
    """Those that the step applies to, each joined to its `own` measurement."""
    own = Q(recording__measurements__step=step.name)
    return (
        project.clips.filter(step.clips, recording__ready=True)
        .exclude(**{f"recording__{step.reads}": ""})
        .annotate(own=FilteredRelation("recording__measurements", condition=own))
    )


def _state(step: Step, settings: dict[str, Any], facts: Sequence[Any]) -> tuple[str, str]:
    """From the FACTS of a measurement, with the reason."""
    version, made_with, options, missing, job, message = facts
    if job in ACTIVE:
        return "active", ""
    if version == step.version and made_with == settings | options:
        return "missing" if missing else "measured", missing
    return ("failed", message) if job == State.FAILED else ("due", "")


def standings(project: Project, step: Step, only: Q = Q()) -> Iterator[Standing]:  # noqa: B008
    settings, clips = step.settings(project), _clips(project, step).filter(only).order_by("key")
    for pk, name, recording, *facts in clips.values_list("pk", "name", "recording", *FACTS):
        yield Standing(pk, name, recording, *_state(step, settings, facts))


def status(project: Project, step: Step) -> Status:
    """Clips that stand alike are counted together, and only those with a problem are named."""
    found, settings, done, troubled = Status(step), step.settings(project), 0.0, False
    groups = _clips(project, step).values_list(*FACTS)
    for *facts, clips, progress in groups.annotate(n=Count("pk"), done=Sum("own__job__progress")):
        state, reason = _state(step, settings, facts)
        found.counts[state] += clips
        done += {"active": progress, "due": 0}.get(state, clips)
        troubled |= bool(reason)
    if troubled:
        suspects = Q(own__missing__gt="") | Q(own__job__state=State.FAILED)
        found.problems = [each for each in standings(project, step, suspects) if each.reason]
    found.progress = done / max(found.clips, 1)
    return found


@errand("Start measuring", then="measurements")
def start(project: Project, actor: User | None, names: Sequence[str] = ()) -> int:
    """Queue what is not yet measured, and count the jobs. With no names, every installed step."""
    project.hold()  # against a double click
    steps = [*map(step_named, names)] or [s for s in STEPS.values() if not s.obstacle]
    for step in steps:
        if step.obstacle:
            raise Refusal(step.obstacle)
    defer_if_many(project.clips.all())
    queued = 0
    for step in steps:
        due = [each for each in standings(project, step) if each.state in ("due", "failed")]
        _enqueue(project, step, {each.recording_id: each.clip for each in due}, patient=True)
        if due:
            audit.record(project, actor, f"started “{step.title}” on {len(due):,} of the clips")
        queued += len(due)
    return queued


@transaction.atomic
def measure_again(recording: Recording, name: str, options: dict[str, Any]) -> None:
    """With a user's choices for this recording, such as the face to follow. They are kept."""
    _enqueue(recording.clip.project, STEPS[name], {recording.pk: recording.clip.name})
    recording.measurements.filter(step=name).update(options=options)


def stop(project: Project, actor: User | None) -> None:
    """What has been measured is kept."""
    active = project.jobs.filter(function=MEASURE, state__in=ACTIVE)
    if active.update(state=State.CANCELLED, message="", finished_at=timezone.now()):
        audit.record(project, actor, "stopped the measuring of clips")


def jobs_of(project: Project) -> QuerySet[Job]:
    follow_ups = [step.afterwards for step in STEPS.values()]
    return project.jobs.filter(function__in=[MEASURE, *follow_ups])


def _enqueue(project: Project, step: Step, clips: dict[int, str], patient: bool = False) -> None:
    if step.obstacle:
        raise Refusal(step.obstacle)
    titles = [f"{step.title}: {name}" for name in clips.values()]
    jobs = queue.enqueue_batch(project, titles, MEASURE, Queue.MEDIA, patient)
    Measurement.objects.bulk_create(
        (
            Measurement(recording_id=recording, step=step.name, job=job)
            for recording, job in zip(clips, jobs, strict=True)
        ),
        batch_size=1000,
        update_conflicts=True,
        unique_fields=["recording", "step"],
        update_fields=["job"],
    )
