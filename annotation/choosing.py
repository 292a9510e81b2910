"""The clips that a round is given."""

from collections.abc import Sequence
from typing import Literal

from django.db.models import Exists, OuterRef, QuerySet

from annotation.disputes import counted
from annotation.models import Assignment
from corpus.models import Clip
from projects.models import Project

Choice = Literal["all", "uncoded"] | Sequence[Clip] | QuerySet[Clip]


def video_clips(project: Project) -> QuerySet[Clip]:
    return project.clips.filter(recording__ready=True, left_out="").exclude(recording__silent="")


def chosen_clips(project: Project, choice: Choice) -> QuerySet[Clip]:
    if isinstance(choice, QuerySet):
        return project.clips.filter(pk__in=choice.values("pk"))
    if not isinstance(choice, str):
        return project.clips.filter(pk__in=[clip.pk for clip in choice])
    if choice == "all":
        return video_clips(project)
    return video_clips(project).filter(
        ~Exists(counted(project).filter(clip=OuterRef("pk"))),
        ~Exists(Assignment.objects.awaited().filter(clip=OuterRef("pk"))),
    )
