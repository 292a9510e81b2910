"""Sharing out the correction of transcripts."""

from collections.abc import Sequence
from random import SystemRandom

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from corpus.library import WITHOUT_A_PERSONS_TRANSCRIPT
from corpus.models import Clip
from jobs.errands import defer_if_many, errand
from projects import audit
from projects.models import Membership, Project, User
from projects.refusal import Refusal
from scoring.models import Correction

SCOPES = {
    "machine": "Clips with a machine-made transcript",
    "untranscribed": "Those, and clips with no transcript",
    "all": "Every clip with sound",
}
_FILTERS = {
    "machine": Q(transcript__machine=True),
    "untranscribed": WITHOUT_A_PERSONS_TRANSCRIPT,
    "all": Q(),
}


def unassigned(project: Project, scope: str) -> QuerySet[Clip]:
    """A leaver's unfinished clips are free again."""
    held = Correction.objects.filter(clip=OuterRef("pk"), finished_at=None, member__active=True)
    return project.clips.filter(_FILTERS[scope], ~Exists(held), recording__audio__gt="")


@errand("Assign transcripts", then="correction-assignments")
def assign(project: Project, actor: User | None, members: Sequence[Membership], scope: str) -> int:
    """Each clip goes to one member, at random, since names sort by truth. Returns how many."""
    project.hold()  # against a double click
    defer_if_many(project.clips.all())
    clips = list(unassigned(project, scope).values_list("pk", flat=True))
    if not clips:
        raise Refusal("There is no such clip left to assign.", "scope")
    SystemRandom().shuffle(clips)
    Correction.objects.bulk_create(
        (
            Correction(clip_id=clip, member=members[n % len(members)])
            for n, clip in enumerate(clips)
        ),
        batch_size=1000,
    )
    names = ", ".join(map(str, members))
    audit.record(project, actor, f"assigned {len(clips):,} transcripts to {names} for correction")
    return len(clips)


@transaction.atomic
def take(member: Membership, clip: Clip) -> Correction:
    """A coordinator's own correction of a clip that they chose."""
    Clip.objects.select_for_update().get(pk=clip.pk)
    if not (clip.recording and clip.recording.audio):
        raise Refusal("This clip has no sound to correct a transcript against.")
    correction, new = member.corrections.get_or_create(clip=clip, finished_at=None)
    if new:
        audit.record(
            member.project, member.user, f"began to correct the transcript of the clip {clip}"
        )
    return correction


@transaction.atomic
def withdraw(member: Membership, actor: User | None) -> None:
    """Take back what the member has not begun. Their drafts stay theirs."""
    count, _ = member.corrections.filter(finished_at=None, draft=None).delete()
    audit.record(member.project, actor, f"took {count:,} transcripts back from {member}")


def workloads(project: Project) -> QuerySet[Membership]:
    waiting = Q(corrections__finished_at=None)
    return (
        project.memberships.annotate(
            assigned=Count("corrections"),
            finished=Count("corrections__finished_at"),
            untouched=Count("corrections", filter=waiting & Q(corrections__draft=None)),
        )
        .filter(assigned__gt=0)
        .select_related("user")
        .order_by("user__username")
    )
