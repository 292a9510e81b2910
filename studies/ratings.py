"""A study's judgments as columns, for the statistics."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import islice

from django.db.models import Count, QuerySet, Sum

from corpus.leaving_out import left_out_clips
from corpus.models import LeftOut, Truth
from projects.models import Project
from projects.prepared import prepared
from studies.models import GIVEN, Participant, Question, Status, Stimulus, Study, Trial, pseudonym

COUNTED = (Status.ACTIVE, Status.COMPLETE)
OPTIONAL = (Status.DROPOUT, Status.SURPLUS, Status.EXCLUDED)


@dataclass(frozen=True)
class Rating:
    """One numeric question. `values` has an entry for each verdict, NaN where it was skipped."""

    prompt: str
    kind: str  # "ordinal" or "interval"
    low: float
    high: float
    values: array


@dataclass(frozen=True)
class Judgments:
    """The arrays have one entry for each verdict; the first three hold places in the lists."""

    judge: array
    clip: array
    condition: array
    said_lie: array
    confidence: array  # NaN where none was given
    ratings: dict[str, Rating]  # by key, with "confidence" if it was asked
    judges: list[str]  # pseudonyms
    clips: list[str]
    conditions: list[str]
    clip_ids: list[int]
    speakers: list[str]  # of each clip; empty where unknown
    truths: list[bool | None]  # of each clip: whether it is deceptive


def studies_with_answers(project: Project, kind: str = Study.Kind.JUDGING) -> QuerySet[Study]:
    """Newest first."""
    judges = Participant.objects.filter(study__project=project, counted=True, judged__gt=0)
    return project.studies.filter(kind=kind, pk__in=judges.values("study")).order_by("-pk")


def answered_trials(study: Study, also: Collection[str] = ()) -> QuerySet[Trial]:
    """The judgments that count, and those of people whose status is in `also`."""
    trials = Trial.objects.filter(
        GIVEN, participant__in=analysed_people(study, also).values("pk"), kind=Trial.Kind.JUDGMENT
    )
    if omitted := omitted_clips(study, also):
        trials = trials.exclude(clip__in=omitted)
    return trials.exclude(recognised=True) if study.exclude_recognised else trials


def omitted_clips(study: Study, also: Collection[str] = ()) -> set[int]:
    """The pinned clips whose speaker has since been excluded from their recording study."""
    if Status.EXCLUDED in also:
        return set()
    return set(_of_excluded_speakers(study.project_id, study.pk))


def omitted_by_study(project: int, studies: Collection[Study]) -> dict[int, set[int]]:
    found = defaultdict(set)
    for study, clip in _omitted(project).filter(study__in=studies).values_list("study", "clip"):
        found[study].add(clip)
    return found


@prepared
def _of_excluded_speakers(project: int, study: int) -> Iterable[int]:
    return _omitted(project).filter(study=study).values_list("clip", flat=True)


def _omitted(project: int) -> QuerySet[Stimulus]:
    excluded = left_out_clips(project).filter(left_out=LeftOut.EXCLUDED)
    return Stimulus.objects.filter(clip__in=excluded)


def judgments(study: Study, also: Collection[str] = ()) -> Judgments:
    """Previews and practice are never included; `also` may add statuses from OPTIONAL."""
    clips = list(
        study.stimuli.filter(practice=False)
        .order_by("clip__key")
        .values_list("clip_id", "clip__name", "clip__speaker__code", "clip__truth")
    )
    clip_place = {row[0]: place for place, row in enumerate(clips)}
    condition_place = {name: place for place, name in enumerate(study.conditions)}
    questions = study.questions.filter(stage=Question.Stage.TRIAL, kind__in=Question.NUMERIC)
    extra = {question.key: _rating(question) for question in questions}

    judge_place: dict[int, int] = {}
    judge, clip, condition = array("i"), array("i"), array("i")
    said_lie, confidence = array("b"), array("d")
    fields = ["participant_id", "clip_id", "condition", "verdict", "confidence"]
    rows = (
        answered_trials(study, also)
        .order_by("participant_id", "position")
        .values_list(*fields, *["responses"] * bool(extra))
        .iterator(20_000)
    )
    while batch := list(islice(rows, 20_000)):
        people, clip_ids, conditions, verdicts, sureness, *responses = zip(*batch, strict=True)
        judge.extend([judge_place.setdefault(person, len(judge_place)) for person in people])
        clip.extend(map(clip_place.__getitem__, clip_ids))
        condition.extend(map(condition_place.__getitem__, conditions))
        said_lie.extend(map(Truth.DECEPTIVE.value.__eq__, verdicts))
        confidence.extend([math.nan if value is None else value for value in sureness])
        for key, rating in extra.items():
            rating.values.extend([(given or {}).get(key, math.nan) for given in responses[0]])

    if study.confidence:
        low, high = study.confidence
        kind = "ordinal" if is_stepped(low, high) else "interval"
        extra = {"confidence": Rating("Confidence", kind, low, high, confidence)} | extra
    numbers = dict(study.participants.values_list("pk", "number"))
    return Judgments(
        judge,
        clip,
        condition,
        said_lie,
        confidence,
        ratings=extra,
        judges=[pseudonym(numbers[person]) for person in judge_place],
        clips=[name for _, name, _, _ in clips],
        conditions=list(study.conditions),
        clip_ids=list(clip_place),
        speakers=[speaker or "" for _, _, speaker, _ in clips],
        truths=[truth == Truth.DECEPTIVE if truth else None for *_, truth in clips],
    )


def is_stepped(low: float, high: float) -> bool:
    """Whether a scale is a few whole points, as against a continuum."""
    return isinstance(low, int) and isinstance(high, int) and high - low <= 10


def left_out(study: Study, also: Collection[str] = ()) -> dict[str, int]:
    """How many people are outside the analyses, by reason."""
    groups = (
        study.participants.with_status()
        .exclude(status__in=[*COUNTED, *also])
        .values_list("status", "exclusion")
        .annotate(people=Count("pk"))
    )
    reasons: Counter[str] = Counter()
    for status, reason, people in groups:
        label = Status(status).label.lower()
        reasons[f"{label}: {reason}" if status == Status.EXCLUDED else label] += people
    return dict(sorted(reasons.items()))


def trials_left_out(study: Study, also: Collection[str] = ()) -> dict[str, int]:
    """How many trials of the analysed judges give no verdict that counts, by reason."""
    people = analysed_people(study, also).values("pk")
    skipped = Participant.objects.filter(pk__in=people).aggregate(total=Sum("skipped"))["total"]
    reasons = {"the recording would not play": skipped}
    given = Trial.objects.filter(GIVEN, participant__in=people, kind=Trial.Kind.JUDGMENT)
    if omitted := omitted_clips(study, also):
        reasons["the speaker was excluded from their recording study"] = given.filter(
            clip__in=omitted
        ).count()
    if study.exclude_recognised:
        known = given.filter(recognised=True).exclude(clip__in=omitted)
        reasons["the case or person was recognised"] = known.count()
    return {reason: number for reason, number in reasons.items() if number}


def analysed_people(study: Study, also: Collection[str]) -> QuerySet[Participant]:
    return study.participants.with_status().filter(status__in=[*COUNTED, *also])


def _rating(question: Question) -> Rating:
    kind = "ordinal" if question.kind == Question.Kind.SCALE else "interval"
    return Rating(question.prompt, kind, question.low, question.high, array("d"))
