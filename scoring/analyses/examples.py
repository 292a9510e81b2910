"""A project's clips and final codes, as the plain data that classifiers take."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from annotation.categories import Codes, merged
from annotation.ratings import Final, final_codes
from corpus.models import Truth
from corpus.names import name_key
from projects.models import Project
from projects.wording import counted
from scoring.analyses.network_tools import Tools
from scoring.learning.choices import MODALITIES
from scoring.learning.dataset import Category, Dataset, Example
from scoring.measuring.cache import files_by_clip, values_by_clip
from scoring.measuring.steps import VISION
from scoring.reports.structure import Note
from scoring.signals.cache import signals_by_clip


@dataclass(frozen=True)
class Gathered:
    dataset: Dataset
    notes_on_codes: list[Note]
    trained_on: str  # the name of the project that lent its clips, if any
    simulated: bool
    tools: Tools | None = None  # for a network


def examples_of(project: Project, codes: Mapping[int, Codes] | None = None) -> list[Example]:
    """In order of name, whatever the database's collation. With codes come the measures too."""
    measures = {
        name: values_by_clip(project, modality.step)
        for name, modality in MODALITIES.items()
        if modality.step and codes is not None
    }
    tracks = {} if codes is None else files_by_clip(project, VISION.name)
    measures["signals"], series = ({}, {}) if codes is None else signals_by_clip(project)
    used = project.clips.filter(left_out="")
    fields = ("key", "pk", "name", "truth", "topic", "attributes", "speaker__attributes")
    related = ("speaker__code", "transcript__text", "recording__duration", "recording__file_format")
    return [
        Example(
            name=row.name,
            deceptive=row.truth == Truth.DECEPTIVE if row.truth else None,
            speaker=row.speaker__code or "",
            topic=row.topic,
            transcript=row.transcript__text or "",
            codes={
                name: [value] if isinstance(value, str) else value
                for name, value in (codes or {}).get(row.pk, {}).items()
            },
            measures={name: found.get(row.pk, {}) for name, found in measures.items()},
            attributes=(row.speaker__attributes or {}) | row.attributes,
            duration=row.recording__duration,
            file_format=row.recording__file_format or {},
            key=row.pk,
            series=series.get(row.pk, {}),
            tracks=tracks.get(row.pk, ""),
            machine_transcript=bool(row.transcript__machine),
        )
        for row in sorted(used.values_list(*fields, *related, "transcript__machine", named=True))
    ]


def gather_with_notes(project: Project, lender: Project | None = None) -> Gathered:
    """A lender's clips are added to train on."""
    finals = [final_codes(each) for each in (project, lender) if each]
    clips = examples_of(project, finals[0].codes)
    if lender:
        # The same code in both projects may be the same person, who must then be held out.
        known = {name_key(clip.speaker): clip.speaker for clip in clips}
        clips += [
            replace(clip, borrowed=True, speaker=known.get(name_key(clip.speaker), clip.speaker))
            for clip in examples_of(lender, finals[1].codes)
        ]
    categories = merged(list(final.categories.values()) for final in finals).values()
    return Gathered(
        Dataset(clips, [Category(each.name, each.group, each.levels) for each in categories]),
        list(_notes(finals)),
        lender.name if lender else "",
        bool(lender and lender.simulated),
    )


def _notes(finals: list[Final]) -> Iterator[Note]:
    if sighted := sum(len(final.sighted) for final in finals):
        yield Note(
            f"The codes of {counted(sighted, 'clip')} were made or settled by someone who could "
            "see the truth, which can make gestures look more telling than they are.",
            warning=True,
        )
    if unresolved := sum(len(final.unresolved) for final in finals):
        yield Note(
            f"Codes were treated as missing in {counted(unresolved, 'disagreement')} between "
            "annotators that nobody has settled."
        )
