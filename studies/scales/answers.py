"""The answers to a study's scales as columns, for the statistics."""

import math
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from corpus.names import speaker_group
from studies.models import Question, Scoring, Study
from studies.ratings import analysed_people, answered_trials
from studies.scales.keying import Scale, scales_of

Row = tuple[int, str, Mapping[str, Any] | None]  # who answered, about whom, and what


@dataclass(frozen=True)
class Answers:
    """One scale. The lists and arrays have an entry for each time that it was answered."""

    name: str
    rule: str
    unvalidated: bool
    about: str  # "participant", "speaker" or "clip"
    items: list[tuple[str, str, bool]]  # each one's key and prompt, and if it is reverse-keyed
    givers: array = field(default_factory=lambda: array("q"))  # participants' numbers
    subjects: list[str] = field(default_factory=list)  # whom each entry describes
    keyed: array = field(default_factory=lambda: array("d"))  # row by row; NaN where not answered
    scores: array = field(default_factory=lambda: array("d"))  # NaN where missing


def scale_answers(study: Study, also: Collection[str] = ()) -> list[Answers]:
    """Of the people who count. A rating study's other numeric questions are scales of one item."""
    on_trials, once = scales_of(study, on_trials=True), scales_of(study, on_trials=False)
    if study.is_rating:
        lone = study.questions.filter(
            stage=Question.Stage.TRIAL, kind__in=Question.NUMERIC, scale=""
        )
        on_trials += [Scale(question.key, [question], Scoring.MEAN, 100) for question in lone]
    about = "speaker" if study.is_rating else "clip"
    return [
        *_collect(on_trials, about, _trials(study, also)),
        *_collect(once, "participant", _questionnaires(study, also)),
    ]


def rated_speakers(study: Study) -> dict[int, str | None]:
    """By their first clip's id: their present code, or None if their clips no longer share one."""
    groups: dict[int, list[tuple[int, str | None]]] = defaultdict(list)
    rows = study.stimuli.filter(practice=False).order_by("place", "pk")
    for number, clip, code in rows.values_list("speaker_number", "clip_id", "clip__speaker__code"):
        groups[number].append((clip, code))
    return {
        clips[0][0]: clips[0][1] if len({code for _, code in clips}) == 1 else None
        for clips in groups.values()
    }


def _trials(study: Study, also: Collection[str]) -> Iterator[Row]:
    trials = answered_trials(study, also).order_by("participant_id", "position")
    if study.is_rating:
        subjects = rated_speakers(study)
    else:
        # One speaker's clips are alike, so intervals keep them together.
        clips = study.stimuli.values_list("clip_id", "clip__speaker__code", "clip__name")
        subjects = {clip: speaker_group(speaker, name) for clip, speaker, name in clips}
    for number, clip, given in trials.values_list(
        "participant__number", "clip", "responses"
    ).iterator(5000):
        if subject := subjects[clip]:
            yield number, subject, given


def _questionnaires(study: Study, also: Collection[str]) -> Iterator[Row]:
    people = analysed_people(study, also).exclude(responses={}).order_by("number")
    for number, given in people.values_list("number", "responses"):
        yield number, str(number), given


def _collect(scales: list[Scale], about: str, rows: Iterable[Row]) -> list[Answers]:
    found = [
        Answers(
            scale.name,
            scale.rule,
            scale.unvalidated,
            about,
            [(item.key, item.prompt, item.reverse_keyed) for item in scale.items],
        )
        for scale in scales
    ]
    for number, subject, given in rows if scales else ():
        for scale, answers in zip(scales, found, strict=True):
            keyed = scale.keyed(given or {})
            if any(value is not None for value in keyed):
                answers.givers.append(number)
                answers.subjects.append(subject)
                answers.keyed.extend(map(_or_nan, keyed))
                answers.scores.append(_or_nan(scale.score(given or {})))
    return found


def _or_nan(value: float | None) -> float:
    return math.nan if value is None else value
