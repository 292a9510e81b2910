"""Agreement between annotators on the time spans that they marked."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import Q

from annotation import ratings
from annotation.categories import Category
from annotation.categories import Kind as CategoryKind
from annotation.models import Assignment, Source
from annotation.ratings import SpanCoding
from corpus.leaving_out import left_out_clips
from corpus.names import speaker_group
from projects.models import Project
from projects.refusal import Refusal
from projects.wording import counted
from scoring.analyses import revisions
from scoring.analyses.kind import Kind, Parameters
from scoring.analyses.rounds import (
    RoundSettings,
    assisted_left_out,
    biases,
    chosen_round,
    round_label,
    rounds_to_compare,
)
from scoring.analyses.sentences import listed
from scoring.stats.tiers import Span, Tier

TITLE = "Agreement on time spans"
_NO_SPANS = "No time span has been coded yet. Start a round in timeline mode, or import ELAN files."
_SPANS_ELSEWHERE = "The time spans are in other rounds than these. Choose one of those under Round."


@dataclass(frozen=True)
class Marked:
    tiers: Sequence[Tier]
    lengths: Mapping[str, int | None]  # of each clip, in milliseconds
    speakers: Mapping[str, str]
    warnings: Sequence[str]


class SpanSettings(RoundSettings):
    advanced = ("end_at_last_span",)

    overlap = forms.IntegerField(
        initial=60,
        min_value=51,
        max_value=100,
        label="Overlap for two spans to match (%)",
        help_text="Of the longer span. Agreement by time does not depend on it.",
    )
    end_at_last_span = forms.BooleanField(
        required=False,
        label="End a clip without media at its last span",
        help_text="Otherwise its length is unknown, and κ over time is undefined.",
    )


def _gather(project: Project, parameters: Parameters) -> Marked:
    chosen = chosen_round(project, parameters)
    rounds = {each.pk: each for each in rounds_to_compare(project, chosen)}
    omitted = set(left_out_clips(project).values_list("pk", flat=True))
    timed = ratings.independent_spans(project, list(rounds.values()))
    everyone = [coding for coding in timed if coding.clip not in omitted]
    coders = Counter(clip for clip, _ in {(coding.clip, coding.rater) for coding in everyone})
    codings = [coding for coding in everyone if coders[coding.clip] > 1]
    if not everyone:
        raise Refusal(_obstacle(project) or _SPANS_ELSEWHERE)
    if not codings:
        raise Refusal("No clip has time spans from two raters yet.")
    clips = project.clips.values_list("pk", "name", "speaker__code", "recording__duration")
    facts: dict[int, list[Any]] = {pk: rest for pk, *rest in clips if coders[pk] > 1}
    names = {pk: name for pk, (name, _, _) in facts.items()}
    raters = dict(project.raters.values_list("pk", "pseudonym"))
    used = {(c.round, c.rater, span["category"]) for c in everyone for span in c.spans}
    tiers, unused = [], defaultdict(list)
    for name, category in ratings.categories_of(rounds[c.round] for c in codings).items():
        offered = [c for c in codings if name in c.categories]
        # An import cannot say whether a rater without spans in a category ever looked for them.
        watched = [
            c for c in offered if rounds[c.round].is_coded_here or (c.round, c.rater, name) in used
        ]
        if found := list(_tiers(category, watched, names, raters)):
            tiers += found
            for rater in sorted({c.rater for c in offered} - {c.rater for c in watched}):
                unused[raters[rater]].append(name)
    if not tiers:
        raise Refusal("No rater marked a span on a clip that two raters coded.")
    lengths, notes = _lengths(codings, facts, parameters["end_at_last_span"])
    notes += [
        f"{rater} has no imported span of {listed(categories)}, and is left out there."
        for rater, categories in unused.items()
    ]
    speakers = {name: speaker_group(who, name) for name, who, _ in facts.values()}
    return Marked(
        tiers,
        {names[pk]: length for pk, length in lengths.items()},
        {name: speakers[name] for name in sorted(speakers)},
        [
            *notes,
            *biases(codings, rounds.values(), raters),
            *([] if chosen else assisted_left_out(project)),
        ],
    )


def _tiers(
    category: Category,
    codings: Sequence[SpanCoding],
    clips: Mapping[int, str],
    raters: Mapping[int, str],
) -> Iterator[Tier]:
    """Each label of a multiple choice is a tier of its own. Tiers without spans are left out."""
    apart = category.kind == CategoryKind.MULTIPLE
    own = [[span for span in c.spans if span["category"] == category.name] for c in codings]
    marked = {span["label"] for spans in own for span in spans}
    levels = [label for label in category.levels if label in marked]
    for labels in [[label] for label in levels] if apart else [levels] if levels else []:
        spans: dict[str, dict[str, list[Span]]] = defaultdict(dict)
        for coding, theirs in zip(codings, own, strict=True):
            spans[clips[coding.clip]][raters[coding.rater]] = [
                (s["start"], s["end"], s["label"])
                for s in theirs
                if not apart or s["label"] in labels
            ]
        named_apart = apart and len(category.levels) > 1
        yield Tier(category.name + f": {labels[0]}" * named_apart, labels, dict(spans))


def _lengths(
    codings: Sequence[SpanCoding], facts: Mapping[int, list[Any]], end_at_last_span: bool
) -> tuple[dict[int, int | None], list[str]]:
    seconds, ends = defaultdict[int, float](float), defaultdict[int, int](int)
    for coding in codings:
        duration = coding.duration or facts[coding.clip][2] or 0
        seconds[coding.clip] = max(seconds[coding.clip], duration)
        ends[coding.clip] = max([ends[coding.clip], *(span["end"] for span in coding.spans)])
    lengths: dict[int, int | None] = {pk: round(1000 * s) or None for pk, s in seconds.items()}
    unknown = [pk for pk, length in lengths.items() if length is None]
    if not unknown:
        return lengths, []
    lacking = f"For {counted(len(unknown), 'clip')} without media, the length is unknown"
    if not end_at_last_span:
        return lengths, [
            f"{lacking}. Add the media, or choose to end such clips at their last span."
        ]
    # A clip with neither media nor spans has no time to count, and 1 ms keeps its weight defined.
    return lengths | {pk: ends[pk] or 1 for pk in unknown}, [
        f"{lacking}, so the last span was taken as the end."
    ]


def _obstacle(project: Project) -> str:
    work = Assignment.objects.coded().filter(round__project=project)
    imported = Q(round__source=Source.IMPORTED) & ~Q(spans=[])
    return "" if work.filter(Q(round__timeline=True) | imported).exists() else _NO_SPANS


SPANS = Kind(
    name="spans",
    title=TITLE,
    description="Kappa over time, with no window to choose, and how many of the annotators' "
    "spans match.",
    form=SpanSettings,
    gather=_gather,
    compute="scoring.analyses.spans.compute.compute",
    watches=(revisions.CLIPS, revisions.CODES),
    omits_clips=True,
    label=lambda project, parameters: (
        f"{round_label(project, parameters)}, {parameters['overlap']}% overlap"
    ),
    obstacle=_obstacle,
)
