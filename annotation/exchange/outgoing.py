"""The codes that an export holds, read a batch at a time so that size costs no memory."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.lookups import In

from annotation.categories import Category, Codes, Span, in_words
from annotation.models import Assignment, Rater, Round, Seat, State
from annotation.ratings import categories_of, final_codes, final_rounds
from corpus.models import Clip
from projects.models import Membership, Project
from projects.queries import unindexed
from projects.refusal import Conflict

CLIPS_AT_ONCE = 250


class ClipFacts(NamedTuple):
    name: str
    speaker: str | None
    truth: str
    file: str | None
    duration: float | None  # in seconds


_CLIP_FIELDS = ("name", "speaker__code", "truth", "recording__original_name", "recording__duration")


class RaterCoding(NamedTuple):
    clip: ClipFacts
    rater: str
    round: Round
    uncodable: bool
    codes: Codes
    spans: list[Span]
    note: str
    could_see_truth: bool
    saw_codes: bool
    seconds: float
    submitted_at: datetime | None

    @property
    def timed(self) -> bool:
        return bool(self.spans or self.round.timeline)


class FinalCoding(NamedTuple):
    clip: ClipFacts
    codes: Codes
    resolved: set[str]
    unresolved: dict[str, str]  # by category: who gave which code
    awaited: bool  # somebody has yet to code the clip
    could_see_truth: bool


@dataclass(frozen=True)
class Selection:
    """Raters go by their pseudonyms unless `names` is set."""

    project: Project
    rounds: Sequence[Round]
    names: bool = False

    @classmethod
    def of(cls, project: Project, round_: Round | None = None, names: bool = False) -> Selection:
        return cls(project, [round_] if round_ else final_rounds(project), names)

    @property
    def categories(self) -> dict[str, Category]:
        return categories_of(self.rounds)

    @property
    def work(self) -> QuerySet[Assignment]:
        return Assignment.objects.finished().filter(round__in=self.rounds)

    def independent(self) -> Iterator[RaterCoding]:
        """Finished work, by clip and then rater. Practice and drafts are not among it."""
        raters, rounds = self._rater_names(), {each.pk: each for each in self.rounds}
        for batch in self._batches():
            clips = {pk: ClipFacts(*facts) for pk, *facts in batch}
            rows = Assignment.objects.finished().filter(clip__in=clips).order_by("rater", "round")
            by_clip = defaultdict(list)
            for clip, rater, round_, state, codes, spans, *more in rows.filter(
                self._in_rounds
            ).values_list("clip", "rater", "round", "state", *RaterCoding._fields[4:]):
                # What was chosen before a clip was given up on is not a code.
                given = (True, {}, []) if state == State.FLAGGED else (False, codes, spans)
                coding = RaterCoding(clips[clip], raters[rater], rounds[round_], *given, *more)
                by_clip[clip].append(coding)
            for clip in clips:
                yield from by_clip[clip]

    def final(self) -> Iterator[FinalCoding]:
        raters = self._rater_names()
        awaited = Assignment.objects.awaited().filter(round__feeds_final=True, clip=OuterRef("pk"))
        for batch in self._batches(Exists(awaited)):
            final = final_codes(self.project, [row[0] for row in batch])
            codings = {
                pk: FinalCoding(
                    ClipFacts(*facts),
                    final.codes.get(pk, {}),
                    set(),
                    {},
                    waits,
                    pk in final.sighted,
                )
                for pk, waits, *facts in batch
            }
            for each in final.resolved:
                codings[each.clip].resolved.add(each.category)
            for each in final.unresolved:
                votes = (f"{raters.get(v.rater, '?')}: {in_words(v.value)}" for v in each.votes)
                codings[each.clip].unresolved[each.category] = " | ".join(votes)
            yield from codings.values()

    @property
    def _in_rounds(self) -> In:
        return In(unindexed("round"), [each.pk for each in self.rounds])

    def _batches(self, *more: Exists) -> Iterator[list[tuple[Any, ...]]]:
        """Of each clip with work, in order: its id, `more` and its facts. Nothing needs sorting."""
        work = Assignment.objects.finished().filter(self._in_rounds, clip=OuterRef("pk"))
        clips = self.project.clips.filter(Exists(work)).order_by("key")
        # Only ids, as PostgreSQL works out every row of a cursor before it gives the first.
        ids = clips.values_list("pk", flat=True).iterator(CLIPS_AT_ONCE)
        facts = Clip.objects.order_by("key").values_list("pk", *more, *_CLIP_FIELDS)
        while self.rounds and (batch := list(islice(ids, CLIPS_AT_ONCE))):
            yield list(facts.filter(pk__in=batch))

    def _rater_names(self) -> dict[int, str]:
        raters = list(self.project.raters.all())
        if not self.names:
            return {rater.pk: rater.pseudonym for rater in raters}
        return {rater.pk: _distinct_name(rater, raters) for rater in raters}


def _distinct_name(rater: Rater, raters: list[Rater]) -> str:
    """A member and a name in an import can be spelled alike, and are still two raters."""
    shared = sum(other.name.casefold() == rater.name.casefold() for other in raters) > 1
    return f"{rater.name} ({rater.pseudonym})" if shared else rater.name


def require_own_work_done(member: Membership, selection: Selection) -> None:
    """A coordinator who also codes must not read others' codes of clips still in their queue."""
    seats = Seat.objects.filter(rater__member=member, round__closed=False)
    if selection.project.simulated or not seats.exists():  # trying the sample spoils nothing
        return
    waiting = Assignment.objects.awaited().filter(rater__member=member)
    others = selection.work.exclude(rater__member=member).filter(clip__in=waiting.values("clip"))
    if clips := others.values("clip").distinct().count():
        raise Conflict(
            f"This download holds other people’s codes of {clips:,} clip{'s' * (clips > 1)} that "
            "you have yet to code. Finish or hand over that work first, or ask another coordinator."
        )
