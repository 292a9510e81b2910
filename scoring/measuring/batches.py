"""Starting, watching and stopping the measurement of a project's recordings."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Case, Count, FilteredRelation, Q, QuerySet, Sum, Value, When, Window
from django.db.models.functions import RowNumber
from django.utils import timezone

from corpus.models import Clip, Recording
from jobs import queue
from jobs.errands import defer_if_many, errand
from jobs.models import ACTIVE, Job, Queue, State
from projects import audit
from projects.models import Project, User
from projects.refusal import Refusal
from scoring.measuring.steps import STEPS, Step, step_named
from scoring.models import Measurement

MEASURE = "scoring.measuring.cache.measure"
PROBLEMS = ("missing", "failed")
NAMED_PROBLEMS, NAMED_PER_REASON = 50, 10
MEASUREMENTS = "recording__measurements"


class Problem(NamedTuple):
    clip_id: int
    clip: str
    state: str
    reason: str
    alike: int  # the clips with this reason, named or not


@dataclass
class Status:
    step: Step
    counts: Counter[str] = field(default_factory=Counter)
    problems: list[Problem] = field(default_factory=list)
    progress: float = 0

    @property
    def clips(self) -> int:
        return self.counts.total()

    @property
    def to_do(self) -> int:
        return self.counts["due"] + self.counts["failed"]

    @property
    def problem_count(self) -> int:
        return sum(self.counts[state] for state in PROBLEMS)

    @property
    def with_other_reasons(self) -> int:
        return self.problem_count - sum(
            {each.reason: each.alike for each in self.problems}.values()
        )


def _applies(step: Step) -> Q:
    return step.clips & Q(recording__ready=True, **{f"recording__{step.reads}__gt": ""})


def _states(project: Project, step: Step) -> dict[str, Q]:
    """Of a clip's `own` measurement. No two hold at once, and a clip with none of them is due."""
    asked = {f"own__settings__{name}": value for name, value in step.settings(project).items()}
    fresh = Q(own__version=step.version, own__options_pending=False, **asked)
    active = Q(own__job__in=project.jobs.filter(state__in=ACTIVE))
    return {
        "active": active,
        "measured": Q(own__missing="") & fresh & ~active,
        "missing": Q(own__missing__gt="") & fresh & ~active,
        "failed": Q(own__job__in=project.jobs.filter(state=State.FAILED)) & ~fresh,
    }


def _clips_in(project: Project, step: Step, *states: str) -> QuerySet[Clip, Any]:
    own = FilteredRelation(MEASUREMENTS, condition=Q(**{f"{MEASUREMENTS}__step": step.name}))
    clips = project.clips.filter(_applies(step)).annotate(own=own)
    whens = (When(holds, then=Value(name)) for name, holds in _states(project, step).items())
    return clips.annotate(state=Case(*whens, default=Value("due"))).filter(state__in=states)


def _some_problems(project: Project, step: Step) -> list[Problem]:
    """The first few clips of each reason, so that a common one hides no other."""
    failed = project.jobs.filter(state=State.FAILED)
    empty, broken = (
        Measurement.objects.filter(each).values("recording")
        for each in (Q(missing__gt=""), Q(job__in=failed))
    )
    rows = (
        _clips_in(project, step, *PROBLEMS)
        .filter(recording__in=empty.union(broken))  # so that no other clip is opened
        .annotate(
            reason=Case(When(state="failed", then="own__job__message"), default="own__missing"),
            alike=Window(Count("pk"), "reason"),
            place=Window(RowNumber(), "reason", "key"),
        )
        .filter(place__lte=NAMED_PER_REASON)
        .order_by("-alike", "reason", "key")
        .values_list("pk", "name", "state", "reason", "alike")
    )
    return list(map(Problem._make, rows[:NAMED_PROBLEMS]))


def statuses(project: Project, steps: Collection[Step] = STEPS.values()) -> list[Status]:
    """Counted for all steps at once, and only some clips with a problem are named."""
    found = {step.name: Status(step) for step in steps}
    totals = project.clips.aggregate(**{s.name: Count("pk", _applies(s)) for s in steps})
    needed = [step for step in steps if totals[step.name]]
    asked = {
        f"{step.name}/{state}": Count("pk", Q(own__step=step.name) & holds)
        for step in needed
        for state, holds in _states(project, step).items()
    }
    # A measured recording has what the step reads, so only the clip's conditions are asked again.
    theirs = Q(*(Q(own__step=step.name) & step.clips for step in needed), _connector=Q.OR)
    clips = project.clips.annotate(own=FilteredRelation(MEASUREMENTS)).filter(theirs)
    for key, number in clips.aggregate(**asked).items():
        name, state = key.split("/")
        found[name].counts[state] = number
    running = Measurement.objects.filter(job__in=project.jobs.filter(state=State.RUNNING))
    begun = dict(running.values_list("step").annotate(Sum("job__progress")))
    for name, status in found.items():
        counts = status.counts = status.counts + Counter(due=totals[name] - status.clips)
        ended = status.clips - counts["due"] - counts["active"]
        status.progress = (ended + begun.get(name, 0)) / max(status.clips, 1)
        if status.problem_count:
            status.problems = _some_problems(project, status.step)
    return list(found.values())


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
        clips = _clips_in(project, step, "due", "failed").order_by("key")
        due = dict(clips.values_list("recording", "name"))
        _enqueue(project, step, due, patient=True)
        if due:
            audit.record(project, actor, f"started “{step.title}” on {len(due):,} of the clips")
        queued += len(due)
    return queued


@transaction.atomic
def measure_again(recording: Recording, name: str, options: dict[str, Any]) -> None:
    """With a user's choices for this recording, such as the face to follow. They are kept."""
    _enqueue(recording.clip.project, STEPS[name], {recording.pk: recording.clip.name})
    changed = recording.measurements.filter(step=name).exclude(options=options)
    changed.update(options=options, options_pending=True)


@errand("Stop measuring", then="measurements")
def stop(project: Project, actor: User | None) -> None:
    """What has been measured is kept."""
    active = project.jobs.filter(function=MEASURE, state__in=ACTIVE)
    defer_if_many(active)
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
