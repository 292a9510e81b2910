"""Which speakers a rating study shows, and the order of each one's clips."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import TYPE_CHECKING

from corpus.names import column_key, natural_key
from corpus.outcomes.catalogue import current_values
from studies.candidates import Candidate
from studies.models import Question, Study
from studies.scales.keying import scales_of

if TYPE_CHECKING:
    from studies.readiness import Readiness


def speakers_to_rate(
    study: Study, clips: Sequence[Candidate], found: Readiness
) -> list[list[Candidate]]:
    """Each speaker's clips in order, or nothing if `found` now has an obstacle to that."""
    by_speaker = defaultdict(list)
    for clip in sorted(clips, key=lambda clip: natural_key(clip.name)):
        by_speaker[clip.speaker].append(clip)
    if nameless := by_speaker.pop(None, []):
        found.set_aside = [clip.name for clip in nameless]
        found.warnings.append(f"Clips without a speaker ({len(nameless):,}) are set aside.")
    speakers = list(by_speaker.values())
    sample = study.speaker_sample or len(speakers)
    if not speakers:
        fault = "None of the chosen clips has a speaker. Name their speakers in the clip library."
    elif sample > len(speakers):
        fault = f"{sample:,} speakers are to be drawn, but only {len(speakers):,} can be used."
    elif (study.clips_per_judge or 0) > sample:
        fault = f"Each rater is to get {study.clips_per_judge:,} speakers, out of only {sample:,}."
    else:
        return Random(f"{study.seed}:speakers").sample(speakers, sample)
    found.obstacles.append(fault)
    return []


def faults(study: Study) -> Iterator[str]:
    if not study.questions.filter(stage=Question.Stage.TRIAL).exists():
        yield "Raters are asked nothing about a speaker. Add items or the template under Questions."


def cautions(
    study: Study, speakers: Sequence[Sequence[Candidate]], practice: Sequence[Candidate]
) -> Iterator[str]:
    if study.target == 1:
        yield "With one rating of each speaker, the raters’ reliability cannot be estimated."
    if {clips[0].speaker for clips in speakers} & {clip.speaker for clip in practice}:
        yield "A practice clip shows a speaker who is also rated, so raters meet them beforehand."
    outcomes = current_values(study.project).filter(clip=None)
    known = set(outcomes.values_list("key", flat=True).distinct())
    names = {column_key(scale.name): scale.name for scale in scales_of(study, on_trials=True)}
    if known and (alone := [name for key, name in names.items() if key not in known]):
        yield (
            f"No outcome is named like these scales: {', '.join(alone)}. Raters are compared with "
            "a model only on scales that have an outcome’s name."
        )
    scored = set(outcomes.filter(key__in=names).values_list("speaker", flat=True))
    if scored and (unscored := sum(clips[0].speaker not in scored for clips in speakers)):
        yield (
            f"Speakers with no outcome on these scales ({unscored:,}) will be rated, but cannot "
            "be part of a comparison with a model."
        )
