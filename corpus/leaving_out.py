"""The recorded clips that analyses, new rounds and new studies pass over, counted and in words."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from corpus.models import RECORDED, Clip, Extent, LeftOut
from projects.models import Project

_PARTIAL = Q(**{f"attributes__{RECORDED}__in": [Extent.CUT_SHORT.value, Extent.RESUMED.value]})


@dataclass(frozen=True)
class Omissions:
    excluded: int
    fragments: int
    partial: int  # clips that are used, and hold only the longest part of their answer

    @property
    def sentences(self) -> list[str]:
        said = {
            "Clips of participants who were excluded from their recording study are left out "
            "({:,}).": self.excluded,
            "An interrupted answer counts as one clip, its longest part ({:,}).": self.partial,
            "Parts of interrupted answers are left out where they are not the longest, or are "
            "under the shortest answer time ({:,}).": self.fragments,
        }
        return [text.format(number) for text, number in said.items() if number]


NONE = Omissions(0, 0, 0)


def omissions(*projects: Project) -> Omissions:
    counts: Counter[str] = Counter()
    for project in projects:
        counts += _recorded(project).aggregate(
            excluded=Count("pk", filter=Q(left_out=LeftOut.EXCLUDED)),
            fragments=Count("pk", filter=Q(left_out=LeftOut.FRAGMENT)),
            partial=Count("pk", filter=Q(_PARTIAL, left_out="")),
        )
    return Omissions(counts["excluded"], counts["fragments"], counts["partial"])


def left_out_clips(project: Project | int) -> QuerySet[Clip]:
    return _recorded(project).exclude(left_out="")


def _recorded(project: Project | int) -> QuerySet[Clip]:
    return Clip.objects.filter(project=project, started_at__isnull=False)
