"""Settling disagreements. A clip's codes are compared only once they can no longer change.

Whoever decides reaches a clip only by the random token of a coding. The token of its first coding
names the case and shuffles the queue, so everyone sees the same names in the same order.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import UUID

from django.db import models, transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery, When
from django.shortcuts import get_object_or_404

from annotation.categories import Category, Codes, clean_codes
from annotation.disputes import coded_clips, compare
from annotation.models import (
    AWAITED,
    Assignment,
    AssignmentQuerySet,
    Resolution,
    Round,
    Seat,
    State,
)
from annotation.ratings import Disagreement, categories_of, final_codes, final_rounds
from corpus.models import Clip, Recording, Rendition
from jobs.errands import defer_if_many, errand
from projects import audit
from projects.models import Membership, Project, User
from projects.refusal import Conflict, Refusal
from projects.wording import counted

BATCH = 5000
CHANGEABLE = Q(state=State.DONE, round__feeds_final=True, locked=False)


class Entry(NamedTuple):
    token: UUID
    name: str
    clip: int
    categories: list[str]


@dataclass(frozen=True)
class Backlog:
    """Disputed clips by how far they have got."""

    awaited: int = 0  # someone has yet to code them
    to_lock: int = 0
    open: int = 0
    decided: int = 0


@dataclass(frozen=True)
class Opinion:
    """One coding, without what its viewer may not see."""

    rater: str
    codes: Codes
    spans: list[Any]
    note: str


@dataclass(frozen=True)
class Case:
    """One clip's codes, as one member may see them."""

    token: UUID
    first_token: UUID
    name: str
    clip: Clip
    categories: dict[str, Category]
    opinions: list[Opinion]
    disputed: dict[str, Disagreement]  # those on which this member may decide
    final: Codes
    history: list[Resolution]  # newest first
    # A decision names the version that it was made on, so two people cannot overwrite each other.
    version: str
    recording: Recording | None
    rendition: Rendition | None


def _of_clip() -> AssignmentQuerySet:
    """For a subquery. Given the rounds as well, a database may search through all their work."""
    return Assignment.objects.filter(clip=OuterRef("clip"))


def _awaited() -> Exists:
    return Exists(_of_clip().awaited())


def _changeable() -> Exists:
    return Exists(_of_clip().real().filter(CHANGEABLE))


@errand("Lock shared clips", then="reconcile")
def lock_clips(project: Project, actor: User | None) -> int:
    """Lock every shared clip that all its coders have finished, and return how many there were.

    Those they agree on are locked too: staying out of the queue reveals the other's codes.
    """
    project.hold()
    defer_if_many(Assignment.objects.filter(round__project=project))
    # One flat query: PostgreSQL runs nested ones as loops until it has statistics on a new project.
    counts = Q(state=State.DONE, round__feeds_final=True)
    complete = set(
        Assignment.objects.real()
        .filter(round__project=project)
        .values("clip")
        .alias(codings=Count("pk", counts), awaited=Count("pk", AWAITED))
        .filter(codings__gt=1, awaited=0)
        .values_list("clip", flat=True)
    )
    work = Assignment.objects.finished().filter(round__project=project, locked=False)
    unlocked = {pk: clip for pk, clip in work.values_list("pk", "clip") if clip in complete}
    ids, clips = list(unlocked), len(set(unlocked.values()))
    for start in range(0, len(ids), BATCH):
        Assignment.objects.filter(pk__in=ids[start : start + BATCH]).update(locked=True)
    if clips:
        audit.record(
            project, actor, f"locked the codes of {counted(clips, 'clip')} for reconciliation"
        )
    return clips


def backlog_of(project: Project, round_: Round | None = None) -> Backlog:
    """Of the whole project, or of the clips in one round."""
    clips = coded_clips(project)
    ours = Q(round=round_) if round_ else Q()
    # Grouped, because PostgreSQL would answer a question about each clip by reading all work.
    stages = (
        Assignment.objects.real()
        .filter(clip__in=clips.filter(decided=False, open__gt=0).values("clip"))
        .values("clip")
        .annotate(
            ours=Count("clip", ours),
            awaited=Count("clip", AWAITED),
            to_lock=Count("clip", CHANGEABLE),
        )
        .filter(ours__gt=0)
        .values_list("awaited", "to_lock")
    )
    found = Counter(
        "awaited" if awaited else "to_lock" if to_lock else "open" for awaited, to_lock in stages
    )
    decided = clips.filter(decided=True, open=0)
    if round_:
        decided = decided.filter(Exists(_of_clip().real().filter(ours)))
    return Backlog(**found, decided=decided.count())


def awaited_rounds(project: Project) -> QuerySet[Round]:
    """Those whose unfinished work keeps a disagreement from being decided."""
    disputed = coded_clips(project).filter(decided=False, open__gt=0).values("clip")
    rounds = Assignment.objects.awaited().filter(clip__in=disputed).values_list("round", flat=True)
    return project.rounds.filter(pk__in=set(rounds)).order_by("pk")


def _reachable(member: Membership, work: AssignmentQuerySet) -> AssignmentQuerySet:
    """An annotator reaches only their own locked work, in rounds where annotators reconcile."""
    work = work.coded().filter(round__feeds_final=True)
    if member.is_coordinator:
        return work
    seats = Seat.objects.filter(round=OuterRef("round"), rater=OuterRef("rater"), active=True)
    own = seats.filter(rater__member=member)
    return work.filter(Exists(own), round__joint=True, locked=True)


def _first_token(work: AssignmentQuerySet) -> Subquery:
    return Subquery(work.order_by("pk").values("token")[:1])


def _name(first_token: UUID) -> str:
    return first_token.hex[:6]


class Queue:
    """The locked clips with an open disagreement, or those whose every one is decided.

    It reads only the entries that are asked for.
    """

    def __init__(self, member: Membership, decided: bool = False) -> None:
        clips = coded_clips(member.project)
        clips = clips.filter(Q(decided=True, open=0) if decided else Q(decided=False, open__gt=0))
        self._shown = None if member.is_coordinator else _own_categories(member)
        if self._shown is not None and not self._shown >= _all_categories(member.project):
            named = clips.values_list("pk", "categories").iterator()
            clips = clips.filter(pk__in=[pk for pk, own in named if self._shown & set(own)])
        own = _first_token(_reachable(member, _of_clip()))
        first = _first_token(_of_clip().coded().filter(round__feeds_final=True))
        reached = clips.filter(Exists(_reachable(member, _of_clip())), ~_awaited(), ~_changeable())
        self._rows = reached.annotate(token=own, first_token=first).order_by("first_token")

    def count(self) -> int:
        return self._rows.count()

    def __getitem__(self, part: slice) -> list[Entry]:
        return self._entries(self._rows[part])

    def of_clip(self, clip: Clip) -> list[Entry]:
        return self._entries(self._rows.filter(clip=clip))

    def after(self, case: Case) -> Entry | None:
        """After the last comes the first."""
        later = models.Case(When(first_token__gt=case.first_token, then=0), default=1)
        others = self._rows.exclude(clip=case.clip).order_by(later, "first_token")
        return next(iter(self._entries(others[:1])), None)

    def _entries(self, rows: QuerySet[Any]) -> list[Entry]:
        shown, columns = self._shown, ("token", "first_token", "clip", "categories")
        return [
            Entry(token, _name(first), clip, [x for x in names if shown is None or x in shown])
            for token, first, clip, names in rows.values_list(*columns)
        ]


def queue_of(member: Membership, decided: bool = False) -> list[Entry]:
    return Queue(member, decided)[:]


def _all_categories(project: Project) -> set[str]:
    return set(categories_of(final_rounds(project)))


def _own_categories(member: Membership) -> set[str]:
    """Another scheme could hold anything, even the truth."""
    seats = Seat.objects.filter(rater__member=member, round__joint=True)
    schemes = seats.values_list("round__scheme__content", flat=True)
    return {category["name"] for content in schemes for category in content}


def own_open_cases(member: Membership) -> int:
    joint = Seat.objects.filter(rater__member=member, active=True, round__joint=True)
    return Queue(member).count() if joint.exists() else 0


def case_of(member: Membership, token: UUID) -> Case:
    """A coordinator may change any decision, and an annotator only their own."""
    project = member.project
    reachable = _reachable(member, Assignment.objects.filter(round__project=project))
    clip = get_object_or_404(reachable.select_related("clip__recording"), token=token).clip
    work = clip.assignments.coded().filter(round__feeds_final=True)
    work = work.select_related("rater", "round", "recording")
    codings = list(work.order_by("rater", "pk"))
    if clip.assignments.awaited().exists() or not all(each.locked for each in codings):
        raise Conflict(
            "This clip’s codes can still change, so they cannot be compared yet. "
            "A coordinator locks it for reconciliation once all its coders have finished."
        )
    final = final_codes(project, [clip.pk])
    history = list(clip.resolutions.select_related("member__user").order_by("-pk"))
    decisions = len(history)
    deciders = {each.category: each.member_id for each in reversed(history)}
    names = {name for each in codings for name in each.codes}
    changeable = final.resolved
    if not member.is_coordinator:
        names &= _own_categories(member)
        changeable = [each for each in changeable if deciders[each.category] == member.pk]
        history = [each for each in history if each.member_id == member.pk]
    categories = {name: each for name, each in final.categories.items() if name in names}
    listed = {each.category: each for each in final.unresolved + changeable}
    opinions = [_opinion(each, member, categories) for each in codings if names & set(each.codes)]
    seen = json.dumps([[each.codes for each in opinions], decisions], sort_keys=True)
    recording = next((x.recording for x in codings if x.recording), clip.recording)
    playable = recording.playable if recording else []
    if any(each.round.silent for each in codings):
        playable = [each for each in playable if each == Rendition.SILENT]
    first = min(codings, key=lambda each: each.pk).token
    return Case(
        token=token,
        first_token=first,
        name=_name(first),
        clip=clip,
        categories=categories,
        opinions=opinions,
        disputed={name: listed[name] for name in categories if name in listed},
        final={name: code for name, code in final.codes[clip.pk].items() if name in names},
        history=history,
        version=hashlib.sha256(seen.encode()).hexdigest()[:16],
        recording=recording,
        rendition=next(iter(playable), None),
    )


def _opinion(coding: Assignment, viewer: Membership, shown: Mapping[str, Category]) -> Opinion:
    """Others' notes and imported names are free text, which could name the clip or its truth."""
    own, rater = coding.rater.member_id == viewer.pk, coding.rater
    return Opinion(
        rater="You" if own else rater.name if viewer.is_coordinator else rater.pseudonym,
        codes={name: code for name, code in coding.codes.items() if name in shown},
        spans=[span for span in coding.spans if span["category"] in shown],
        note=coding.note if own or viewer.is_coordinator else "",
    )


@transaction.atomic
def resolve(
    member: Membership,
    token: UUID,
    decisions: Mapping[str, Any],
    note: str = "",
    version: str = "",
) -> None:
    """Record a decision for some or all of the clip's disputed categories."""
    member.project.hold()
    case = case_of(member, token)
    codes = clean_codes(case.categories, decisions)
    changed = {name: value for name, value in codes.items() if case.final.get(name) != value}
    if codes and not changed and (not note or note in (each.note for each in case.history)):
        return  # a repeat
    if version and version != case.version:
        raise Conflict("Someone has just decided on this clip. Check their decision first.")
    if not codes:
        raise Refusal("Choose a code for at least one category, or skip this clip.")
    if undisputed := [name for name in codes if name not in case.disputed]:
        raise Refusal(f"There is no open disagreement on {undisputed[0]} for this clip.")
    Resolution.objects.bulk_create(
        Resolution(
            project=member.project,
            clip=case.clip,
            category=name,
            value=value,
            note=note,
            between=[[vote.assignment, vote.value] for vote in case.disputed[name].votes],
            member=member,
            could_see_truth=member.could_see_truth,
        )
        for name, value in (changed or codes).items()
    )
    compare(member.project, [case.clip.pk])
    audit.record(member.project, member.user, f"settled codes of the clip {case.clip}")
