"""Which clips are disputed. Finding out reads every code, so the answer is kept for each clip.

Whoever asks first compares the clips that have been coded since, so it is never out of date.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet, Sum

from annotation.models import NEVER, UNCOMPARED, Assignment, AssignmentQuerySet, CodedClip, Round
from annotation.ratings import Disagreement, categories_of, final_codes, final_rounds
from projects.models import Project
from projects.refusal import Refusal

CLIPS_AT_ONCE = 1000


@dataclass(frozen=True)
class Disputes:
    coded: int = 0  # clips with any code that counts
    disputed: int = 0  # of those, clips with an open disagreement
    disagreements: int = 0  # counted by clip and category


def counted(project: Project) -> AssignmentQuerySet:
    """The codings behind the final codes."""
    return Assignment.objects.coded().filter(round__in=project.rounds.filter(feeds_final=True))


def coded_clips(project: Project) -> QuerySet[CodedClip]:
    """As of now. It refuses if the rounds that count cannot be pooled."""
    compare_new(project)
    return CodedClip.objects.filter(project=project)


def disputes_of(project: Project) -> Disputes:
    return Disputes(
        **coded_clips(project).aggregate(
            coded=Count("*"),
            disputed=Count("open", Q(open__gt=0)),
            disagreements=Sum("open", default=0),
        )
    )


def compare_new(project: Project) -> None:
    rounds = final_rounds(project)
    categories_of(rounds)
    new = Assignment.objects.filter(UNCOMPARED, round__in=rounds)
    # Unless it is ordered, PostgreSQL expects an early hit and reads the whole table for none.
    while new.order_by("round").values_list("round")[:1]:
        with transaction.atomic():
            project.hold()
            found = dict(new.values_list("pk", "clip")[:CLIPS_AT_ONCE])
            # Marked before they are read, so that a save in between is compared again.
            Assignment.objects.filter(pk__in=found).update(compared=F("submitted_at"))
            compare(project, sorted(set(found.values())))


def compare_ahead(project: Project) -> None:
    """After a change to many codes, so that no page has to."""
    with suppress(Refusal):  # pages say why there can be no final codes
        compare_new(project)


def compare_everywhere() -> None:
    """A worker's chore, so that a day's coding is not left to the first page that is opened."""
    for project in Project.objects.filter(rounds__feeds_final=True).distinct():
        compare_ahead(project)


def compare(project: Project, clips: Sequence[int]) -> None:
    """The caller holds the project."""
    final = final_codes(project, clips)
    unresolved, resolved = _by_clip(final.unresolved), _by_clip(final.resolved)
    CodedClip.objects.filter(clip__in=clips).delete()
    CodedClip.objects.bulk_create(
        CodedClip(
            project_id=project.pk,
            clip_id=clip,
            open=len(unresolved[clip]),
            decided=bool(resolved[clip] and not unresolved[clip]),
            categories=unresolved[clip] or resolved[clip],
        )
        for clip in final.codes
    )


def forget_comparisons(round_: Round) -> None:
    """When it starts or stops counting, or is about to go. The caller holds the project."""
    clips = round_.assignments.values("clip")
    CodedClip.objects.filter(clip__in=clips).delete()
    Assignment.objects.filter(clip__in=clips).update(compared=NEVER)


def _by_clip(found: list[Disagreement]) -> dict[int, list[str]]:
    categories = defaultdict(list)
    for each in found:
        categories[each.clip].append(each.category)
    return categories
