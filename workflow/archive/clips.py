"""The clips' part of the archive. Whatever could identify a speaker has to be asked for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

from corpus import library
from corpus.imports.clips_table import MACHINE_MADE
from corpus.leaving_out import left_out_clips
from corpus.models import PLAYABLE, Rendition
from corpus.outcomes import tables as outcomes
from corpus.zipping import Entry
from projects.models import Project

# A file's stem, a description of each column, and the rows.
DataTable = tuple[str, dict[str, str], Iterable[Sequence[Any]]]


@dataclass(frozen=True)
class Extras:
    media: bool = False
    transcripts: bool = False
    attributes: Sequence[str] = ()


def attribute_names(project: Project) -> list[str]:
    return library.attribute_names(project.clips.all(), project.speakers.all())


def clip_tables(project: Project, extras: Extras) -> Iterator[DataTable]:
    columns = {
        "clip": "The clip's name, by which the other files refer to it.",
        "speaker": "The clip's speaker.",
        "truth": "truthful or deceptive; blank where unknown.",
        "topic": "What the clip is about.",
        "seconds": "The length of the recording; blank where there is none.",
    }
    if marks := left_out_clips(project).exists():
        columns["left_out"] = (
            "Why analyses pass the clip over: its participant was excluded, or it is a fragment "
            "of an interrupted answer. Blank where they use it."
        )
    if extras.media:
        columns["file"] = "The recording's path in this archive."
    for name in extras.attributes:
        title = f"{name} (attribute)" if name in columns else name
        columns[title] = "An attribute of the clip or its speaker, as the researchers entered it."
    yield "clips", columns, _clip_rows(project, extras, marks)
    if project.outcomes.exists():
        yield "outcomes", outcomes.RECORD_COLUMNS, outcomes.records(project)
    if extras.transcripts:
        described = {
            "clip": "The clip's name.",
            "transcript": "Its current transcript.",
            MACHINE_MADE: "True if a speech model made it and no person has checked it.",
        }
        transcribed = project.clips.exclude(transcript=None).order_by("pk")
        rows = transcribed.values_list("name", "transcript__text", "transcript__machine").iterator(
            200
        )
        yield "transcripts", described, rows


def media_files(project: Project) -> Iterator[Entry]:
    """Renditions, never originals, whose tags can hold names and places."""
    for clip in project.clips.select_related("recording").order_by("pk").iterator():
        if clip.recording and (playable := clip.recording.playable):
            with clip.recording.file(playable[0]).open("rb") as file:
                yield _media_path(clip.pk, playable), file.chunks()


def _clip_rows(project: Project, extras: Extras, marks: bool) -> Iterator[list[Any]]:
    shown = ["name", "speaker__code", "truth", "topic", "recording__duration"]
    shown += ["left_out"] * marks
    files = [f"recording__{rendition}" for rendition in PLAYABLE]
    clips = project.clips.order_by("pk")
    for clip in clips.values("pk", "attributes", "speaker__attributes", *shown, *files).iterator():
        playable = list(compress(PLAYABLE, map(clip.get, files)))
        attributes = (clip["speaker__attributes"] or {}) | clip["attributes"]
        yield [
            *map(clip.get, shown),
            *[_media_path(clip["pk"], playable)] * extras.media,
            *map(attributes.get, extras.attributes),
        ]


def _media_path(clip: int, playable: Sequence[Rendition]) -> str:
    """Numbered, since a clip's name need not be a legal file name."""
    if not playable:
        return ""
    return f"media/{clip}.{'m4a' if playable[0] == Rendition.AUDIO else 'mp4'}"
