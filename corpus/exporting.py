"""The clips table, on its way out."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Case, Exists, OuterRef, Value, When
from django.db.models.functions import Length

from corpus.imports.clips_table import MACHINE_MADE
from corpus.library import attribute_names
from corpus.models import Clip, Transcript
from corpus.tables import workbooks
from projects.models import Project
from projects.refusal import Refusal


def clips_table(project: Project, suffix: str = "csv") -> tuple[list[str], Iterator[list[object]]]:
    """In the form that an import reads."""
    lengths = project.clips.alias(length=Length("transcript__text"))
    if suffix == "xlsx" and lengths.filter(length__gt=workbooks.CHARACTERS).exists():
        raise Refusal(workbooks.TOO_LARGE)  # once the file is on its way, nobody can be told why
    speakers = project.speakers.filter(Exists(Clip.objects.filter(speaker=OuterRef("pk"))))
    extra = attribute_names(project.clips.all(), speakers)
    fields: list[Any] = ["name", "speaker__code", "truth", "topic", "transcript__text"]
    header = ["clip", "speaker", "truth", "topic", "transcript"]
    if project.clips.filter(transcript__in=Transcript.objects.filter(machine=True)).exists():
        fields.append(Case(When(transcript__machine=True, then=Value("yes")), default=Value("")))
        header.append(MACHINE_MADE)
    clips = project.clips.order_by("key").values_list(*fields, "speaker__attributes", "attributes")
    rows = (
        [*cells, *map(((of_speaker or {}) | own).get, extra)]
        for *cells, of_speaker, own in clips.iterator(500)
    )
    return [*header, *extra], rows
