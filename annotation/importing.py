"""Storing codes that were made elsewhere."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from django.db import transaction
from django.utils import timezone

from annotation.categories import Codes, Span, clean_codes, clean_spans, dominant_codes
from annotation.disputes import compare_ahead
from annotation.models import Assignment, EarlierCoding, Round, Scheme, Source, State
from annotation.raters import named_raters
from annotation.schemes import checked_name
from projects import audit
from projects.bulk import insert_rows
from projects.models import Project, User
from projects.refusal import Refusal
from projects.wording import counted


@dataclass(frozen=True, slots=True)
class ImportedCoding:
    """One rater's work on one clip. A category with spans and no code gets its longest label."""

    clip: int  # primary key
    rater: str
    codes: Mapping[str, Any] = field(default_factory=dict)
    spans: Sequence[Span] = ()
    note: str = ""
    uncodable: bool = False
    could_see_truth: bool = False
    tiers: Collection[str] = ()  # categories in which having no span means that none was marked
    saw_codes: bool = False


@dataclass
class Stored:
    round: Round
    added: int = 0
    unchanged: int = 0
    corrected: int = 0
    kept: list[ImportedCoding] = field(default_factory=list)  # contradict what is stored


@transaction.atomic
def store_imported(
    project: Project,
    actor: User | None,
    name: str,
    scheme: Scheme,
    codings: Iterable[ImportedCoding],
    *,
    source: Source = Source.IMPORTED,
    correct: bool = False,
    timeline: bool = False,
    feeds_final: bool = True,
) -> Stored:
    """Add to the import called `name`, all or nothing. Doing it twice changes nothing.

    A coding that contradicts the stored one is left out and listed in `kept`. With `correct` it
    takes that one's place, and the earlier one stays on record. With `timeline`, a coding with no
    spans means that the rater watched the clip and marked nothing.
    """
    project.hold()
    codings = list(codings)
    name = checked_name(name, "The import", "name")
    round_ = import_named(project, name, scheme, source, timeline) or project.rounds.create(
        name=name, scheme=scheme, source=source, timeline=timeline,
        feeds_final=feeds_final and source != Source.MACHINE,
    )  # fmt: skip
    stored = Stored(round_)
    word = "Machine" if source == Source.MACHINE else "Imported"
    raters = named_raters(project, dict.fromkeys(coding.rater for coding in codings), word)
    clips = {
        pk: (clip_name, recording)
        for pk, clip_name, recording in project.clips.values_list("pk", "name", "recording")
    }
    existing = {(each.clip_id, each.rater_id): each for each in stored.round.assignments.all()}
    seen, new = set(), []
    for coding in codings:
        if coding.clip not in clips:
            raise Refusal("A clip in this import is no longer in the project. Start it again.")
        clip_name, recording = clips[coding.clip]
        key = (coding.clip, raters[coding.rater].pk)
        if key in seen:
            raise Refusal(f"The import has the clip {clip_name} by {coding.rater} twice.")
        seen.add(key)
        codes, spans = cleaned(scheme, coding, clip_name)
        if key in existing:
            _add_to(existing[key], codes, spans, coding, stored, correct)
        elif codes or coding.uncodable or timeline:
            own = (_state(coding), codes, spans, coding.note)
            new.append((*key, recording, *own, coding.could_see_truth, coding.saw_codes))
    columns = "clip rater recording state codes spans note could_see_truth saw_codes".split()
    insert_rows(Assignment, columns, new, round=round_, locked=True, submitted_at=timezone.now())
    stored.added += len(new)
    if changed := stored.added + stored.corrected:
        stored.round.touch()
        compare_ahead(project)
        audit.record(project, actor, f"imported {counted(changed, 'coding')} into “{stored.round}”")
    return stored


def import_named(
    project: Project, name: str, scheme: Scheme, source: Source, timeline: bool
) -> Round | None:
    """The import that codes under this name would join, if there is one and they fit it."""
    round_ = project.rounds.filter(name=name).first()
    if round_ and (round_.source != source or round_.scheme_id != scheme.pk):
        holds = f"{round_.source} codes under {round_.scheme}"
    elif round_ and round_.timeline and not timeline:
        holds = "time spans, where a clip without any would count as having no gestures"
    else:
        return round_
    raise Refusal(f"“{name}” already holds {holds}. Give this import another name.", "name")


def _state(coding: ImportedCoding) -> State:
    return State.FLAGGED if coding.uncodable else State.DONE


def cleaned(scheme: Scheme, coding: ImportedCoding, clip_name: str) -> tuple[Codes, list[Span]]:
    try:
        codes = clean_codes(scheme.categories, coding.codes)
        if not coding.spans:
            return codes, []
        spans = clean_spans(scheme.categories, coding.spans)
    except Refusal as refusal:
        raise Refusal(f"Clip {clip_name}, rater {coding.rater}: {refusal}") from None
    return dominant_codes(scheme.categories, spans) | codes, spans


def effect_on(
    old: Assignment, codes: Codes, spans: list[Span], coding: ImportedCoding
) -> Literal["added", "unchanged", "contradicting"]:
    """Categories and tiers that the stored coding lacks are added; only a change contradicts."""
    tiers, old_tiers = _tiers(spans), _tiers(old.spans)
    compared = (tiers | set(coding.tiers)) & old_tiers
    if (
        old.state != _state(coding)
        or any(old.codes.get(name, value) != value for name, value in codes.items())
        or _within(old.spans, compared) != _within(spans, compared)
    ):
        return "contradicting"
    return "unchanged" if codes.keys() <= old.codes.keys() and tiers <= old_tiers else "added"


def _tiers(spans: Iterable[Span]) -> set[str]:
    return {span["category"] for span in spans}


def _within(spans: Iterable[Span], tiers: set[str]) -> list[Span]:
    return [span for span in spans if span["category"] in tiers]


def _add_to(
    old: Assignment,
    codes: Codes,
    spans: list[Span],
    coding: ImportedCoding,
    stored: Stored,
    correct: bool,
) -> None:
    effect = effect_on(old, codes, spans, coding)
    if effect == "unchanged":
        stored.unchanged += 1
    elif effect == "contradicting" and not correct:
        stored.kept.append(coding)
    else:
        EarlierCoding.of(old).save()
        replaced = (_tiers(spans) | set(coding.tiers)) & _tiers(old.spans)
        others = _within(old.spans, _tiers(old.spans) - replaced)
        old.spans = clean_spans(stored.round.scheme.categories, others + spans)
        old.codes = {name: old.codes[name] for name in old.codes.keys() - replaced} | codes
        old.state, old.note = _state(coding), coding.note or old.note
        old.could_see_truth |= coding.could_see_truth
        old.saw_codes |= coding.saw_codes
        old.submitted_at = timezone.now()
        old.save()
        stored.corrected += effect == "contradicting"
        stored.added += effect == "added"
