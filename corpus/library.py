"""Finding and counting a project's clips."""

from typing import Any

from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet
from django.db.models.lookups import Exact

from corpus.models import RECORDED, Clip, Recording, Transcript, Truth
from corpus.names import name_key
from jobs.models import ACTIVE
from projects.models import Project
from projects.queries import json_keys, unindexed

_UNREADY = Q(recording__ready=False)
MEDIA_STATES = {
    "ready": Q(recording__ready=True),
    "preparing": _UNREADY & Q(recording__job__state__in=ACTIVE),
    "failed": _UNREADY & ~Q(recording__job__state__in=ACTIVE),
    "none": Q(recording=None),
}
# Emptying a transcript is a person's work too, and leaves a version that says so.
WITHOUT_A_PERSONS_TRANSCRIPT = Q(
    # The first follows from the second, and rules out most clips sooner.
    Q(transcript=None) | Q(transcript__in=Transcript.objects.filter(machine=True)),
    ~Exists(Transcript.objects.filter(clip=OuterRef("pk"), machine=False)),
)


def find_clips(
    project: Project, search: str = "", truth: str = "", media_state: str = ""
) -> QuerySet[Clip]:
    clips = project.clips.select_related("speaker", "transcript", "recording__job").order_by("key")
    for word in search.split():
        clips = clips.filter(
            Q(key__contains=name_key(word))
            | Q(speaker__key__contains=name_key(word))
            | Q(topic__icontains=word)
            | Q(**{f"attributes__{RECORDED}__icontains": word}, started_at__isnull=False)
            | Q(transcript__text__icontains=word)
        )
    if truth:
        clips = clips.filter(truth=truth if truth in Truth.values else "")
    return clips.filter(MEDIA_STATES[media_state]) if media_state else clips


def versions_of(clip: Clip) -> dict[str, QuerySet[Any]]:
    return {
        "recordings": clip.recordings.select_related("job").order_by("-pk"),
        "transcripts": clip.transcripts.order_by("-pk"),
    }


def clip_counts(project: Project) -> dict[str, int]:
    """It opens only the recordings that are not ready, since joining them all takes long."""
    made = Transcript.objects.filter(machine=True).values("pk")
    counts = project.clips.aggregate(
        clips=Count("pk"),
        speakers=Count("speaker", distinct=True),
        with_truth=Count("pk", filter=~Q(truth="")),
        with_transcript=Count("transcript"),
        machine_transcripts=Count("pk", filter=Q(transcript__in=made)),
        with_media=Count("recording"),
    )
    unready = unready_recordings(project).aggregate(
        all=Count("pk"), preparing=Count("pk", filter=Q(job__state__in=ACTIVE))
    )
    return counts | {
        "with_media": counts["with_media"] - unready["all"],
        "preparing": unready["preparing"],
        "failed": unready["all"] - unready["preparing"],
    }


def clips_revision(project: Project) -> str:
    """Changes whenever a clip does, or a recording becomes ready."""
    clips = project.clips.all()
    latest = clips.aggregate(latest=Max("updated_at"))["latest"]
    return f"{clips.count()} {latest} {unready_recordings(project).count()}"


def unready_recordings(project: Project) -> QuerySet[Recording]:
    """Those that are their clip's current one."""
    own = Exact(unindexed("clip__project"), project.pk)
    return Recording.objects.filter(own, ready=False, clip__recording=F("pk"))


def attribute_names(*owners: QuerySet[Any]) -> list[str]:
    """Of the clips or speakers that are given."""
    return sorted({name for each in owners for name in json_keys(each, "attributes")})
