"""Reading codes: the independent ones for agreement, and the final ones for classifiers.

Practice, unfinished and flagged work is in neither.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models.lookups import Exact, In

from annotation.categories import Category, Codes, Span, Value, merged
from annotation.models import Assignment, Rater, Resolution, Round, Source, State
from projects.models import Project
from projects.queries import unindexed


class Coding(NamedTuple):
    """One rater's submitted work on one clip."""

    clip: int
    rater: int
    round: int
    codes: Codes
    could_see_truth: bool
    saw_codes: bool
    submitted_at: datetime


class SpanCoding(NamedTuple):
    """With no spans in a category, the rater watched the clip and marked nothing there."""

    clip: int
    rater: int
    round: int
    spans: list[Span]
    duration: float | None  # of the recording, in seconds
    could_see_truth: bool
    saw_codes: bool
    categories: Collection[str] = ()  # those that this coding stands for


@dataclass(frozen=True)
class Independent:
    categories: dict[str, Category]
    raters: dict[int, Rater]
    codings: list[Coding]  # by clip, then rater
    flagged: int  # codings left out as uncodable
    repeated: int  # codings left out, or in part, as the rater coded the clip in another round


class Vote(NamedTuple):
    assignment: int
    rater: int
    value: Value


class Disagreement(NamedTuple):
    clip: int
    category: str
    votes: list[Vote]


@dataclass(frozen=True)
class Final:
    categories: dict[str, Category]
    codes: dict[int, Codes] = field(default_factory=dict)  # by clip; unresolved ones are absent
    unresolved: list[Disagreement] = field(default_factory=list)
    resolved: list[Disagreement] = field(default_factory=list)
    sighted: set[int] = field(default_factory=set)  # clips coded or resolved in sight of the truth


def final_rounds(project: Project) -> list[Round]:
    return list(project.rounds.filter(feeds_final=True).select_related("scheme").order_by("pk"))


def unassisted_rounds(project: Project) -> list[Round]:
    """Those behind the final codes whose annotators saw no machine's suggestions."""
    return [each for each in final_rounds(project) if each.source != Source.ASSISTED]


def categories_of(rounds: Iterable[Round]) -> dict[str, Category]:
    """Categories and labels are matched by name across schemes and their versions."""
    schemes = dict.fromkeys(round_.scheme for round_ in rounds)
    return merged(list(scheme.categories.values()) for scheme in schemes)


def independent_codes(project: Project, rounds: Sequence[Round] | None = None) -> Independent:
    """Before any reconciliation. By default, from the rounds that feed the final codes."""
    rounds = final_rounds(project) if rounds is None else rounds
    work = Assignment.objects.filter(round__in=rounds)
    found = work.coded().order_by("clip", "rater", "round").values_list(*Coding._fields)
    codings, repeated = [], 0
    for coding, names in _once_each(map(Coding._make, found), attrgetter("codes")):
        if len(names) == len(coding.codes):
            codings.append(coding)
            continue
        repeated += 1
        if names:
            codings.append(coding._replace(codes={name: coding.codes[name] for name in names}))
    used = {coding.rater for coding in codings}
    return Independent(
        categories_of(rounds),
        {rater.pk: rater for rater in project.raters.order_by("pk") if rater.pk in used},
        codings,
        flagged=work.real().filter(state=State.FLAGGED).count(),
        repeated=repeated,
    )


def independent_spans(project: Project, rounds: Sequence[Round] | None = None) -> list[SpanCoding]:
    """Work from timeline rounds, and imported work that has spans, by clip and then rater."""
    rounds = final_rounds(project) if rounds is None else rounds
    by_id = {round_.pk: round_ for round_ in rounds}
    work = Assignment.objects.coded().filter(round__in=rounds).order_by("clip", "rater", "round")
    rows = work.values_list(
        "clip", "rater", "round", "spans", "recording__duration", "could_see_truth", "saw_codes"
    )
    codings = (SpanCoding(*row) for row in rows.iterator())
    timed = (each for each in codings if each.spans or by_id[each.round].timeline)
    return [
        coding._replace(categories=names)
        for coding, names in _once_each(timed, lambda each: by_id[each.round].scheme.categories)
        if names
    ]


def _once_each[AnyCoding: (Coding, SpanCoding)](
    codings: Iterable[AnyCoding], categories_in: Callable[[AnyCoding], Collection[str]]
) -> Iterator[tuple[AnyCoding, list[str]]]:
    """Each coding with the categories that it stands for: a rater counts once in each.

    They must come in order of clip and rater. The later round is preferred, unless they had seen
    codes of the clip by then.
    """
    for _, own in groupby(codings, attrgetter("clip", "rater")):
        taken: set[str] = set()
        for coding in sorted(own, key=lambda each: (each.saw_codes, -each.round)):
            names = [name for name in categories_in(coding) if name not in taken]
            taken.update(names)
            yield coding, names


def final_codes(
    project: Project, clips: Any = None, rounds: Sequence[Round] | None = None
) -> Final:
    """The resolution, else the unanimous or only code. `clips` narrows it: ids or a queryset."""
    rounds = final_rounds(project) if rounds is None else rounds
    final = Final(categories_of(rounds))
    work, resolutions = Assignment.objects.coded().order_by("clip", "pk"), project.resolutions.all()
    if clips is None:
        work = work.filter(round__in=rounds)
    else:
        work = work.filter(In(unindexed("round"), [each.pk for each in rounds]), clip__in=clips)
        resolutions = Resolution.objects.filter(
            Exact(unindexed("project"), project.pk), clip__in=clips
        )
    decided = {
        row[:2]: row[2:]
        for row in resolutions.order_by("pk").values_list(
            "clip", "category", "value", "between", "could_see_truth"
        )
    }
    by_clip = defaultdict(list)
    for clip, pk, rater, codes, sighted in work.values_list(
        "clip", "pk", "rater", "codes", "could_see_truth"
    ):
        by_clip[clip].append((pk, rater, codes))
        if sighted:
            final.sighted.add(clip)
    for clip, codings in by_clip.items():
        settled = final.codes[clip] = {}
        for name in final.categories:
            values = [codes[name] for _, _, codes in codings if name in codes]
            if not values:
                continue
            if values.count(values[0]) == len(values):
                settled[name] = values[0]
                continue
            votes = [Vote(pk, rater, codes[name]) for pk, rater, codes in codings if name in codes]
            value, between, sighted = decided.get((clip, name), (None, [], False))
            if _stands(value, between, votes):
                settled[name] = value
                final.resolved.append(Disagreement(clip, name, votes))
                if sighted:
                    final.sighted.add(clip)
            else:
                final.unresolved.append(Disagreement(clip, name, votes))
    return final


def _stands(value: Value | None, between: list[Any], votes: list[Vote]) -> bool:
    """A decision does not settle a dissent that arrived after it was made."""
    weighed = [[vote.assignment, vote.value] in between for vote in votes]
    return any(weighed) and all(
        seen or vote.value == value for seen, vote in zip(weighed, votes, strict=True)
    )
