from collections.abc import Iterable

from django.db.models import OuterRef, QuerySet

from corpus.models import Clip, Speaker, Truth
from corpus.names import name_key
from projects import limits
from projects.bulk import insert_rows
from projects.models import Project
from projects.queries import number_of


def speaker_named(project: Project, code: str) -> Speaker:
    """Created if new."""
    return project.speakers.get_or_create(key=name_key(code), defaults={"code": code})[0]


def speakers_named(
    project: Project, wanted: Iterable[tuple[str, dict[str, str]]]
) -> dict[str, int]:
    """Each speaker's id by key, after creating those of (code, attributes) that are new."""
    ids = dict(project.speakers.values_list("key", "pk"))
    new: dict[str, tuple[str, str, dict[str, str]]] = {}
    for code, attributes in wanted:
        if (key := name_key(code)) not in ids:
            new.setdefault(key, (key, code, attributes))
    insert_rows(Speaker, ("key", "code", "attributes"), new.values(), project=project)
    return dict(project.speakers.values_list("key", "pk")) if new else ids


def find_speakers(project: Project, search: str = "") -> QuerySet[Speaker]:
    """Each with the number of their clips, and of those with each truth."""
    own = Clip.objects.filter(speaker=OuterRef("pk"))
    by_truth = {truth: number_of(own.filter(truth=truth)) for truth in Truth.values}
    speakers = project.speakers.filter(key__contains=name_key(search[: limits.NAME_CHARACTERS]))
    return speakers.annotate(clip_count=number_of(own), **by_truth).order_by("key")
