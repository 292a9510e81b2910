"""Agreement on time spans: by time, with no sampling grid, and by matching whole spans.

See docs/statistics.md for the definitions.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from scoring.progress import Progress, silent
from scoring.stats.coefficients import NO_VARIATION
from scoring.stats.estimate import Estimate, undefined
from scoring.stats.intervals import Floats
from scoring.stats.item_bootstrap import RESAMPLES, Drawn, ItemBootstrap
from scoring.stats.ratings import Codes
from scoring.stats.tiers import Span, Tier

NAMES = {
    "time_kappa": "κ over the clips' whole time, with “no span” as a label",
    "time_agreement": "Share of the clips' whole time with the same label, or with none",
    "marked_agreement": "Share of the time that either rater marked on which both gave one label",
    "label_kappa": "κ of the labels, over the time that both raters marked",
    "matched": "Share of spans that match a span of the other rater",
    "matched_alike": "Share of spans that match a span of the other rater with the same label",
    "event_kappa": "κ over matched and unmatched spans",
}
NO_SPANS = "No rater marked a span on a shared clip."
NO_LENGTH = "The length of a shared clip is unknown, so unmarked time cannot be counted."
UNMARKED = 0  # the level before the labels


@dataclass(frozen=True)
class Cells:
    """A cross table for each clip, as parallel arrays: this much had these two levels."""

    item: Codes
    first: Codes
    second: Codes
    amount: Floats

    def where(self, kept: np.ndarray) -> Cells:
        return Cells(self.item[kept], self.first[kept], self.second[kept], self.amount[kept])

    def both_ways(self) -> Cells:
        """For pairs of raters that vary, where neither is the first."""
        levels = np.r_[self.first, self.second], np.r_[self.second, self.first]
        return Cells(np.tile(self.item, 2), *levels, np.tile(self.amount / 2, 2))

    @property
    def items(self) -> Codes:
        return np.unique(self.item)


def span_agreement(
    tiers: Sequence[Tier],
    lengths: Mapping[str, int | None],
    overlap: float,
    seed: int,
    speakers: Mapping[str, str] | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """`lengths` has each clip's length in milliseconds, or None where that is unknown.

    Two spans match when they share at least `overlap` of the longer one. Above one half, a span
    can match only one other, so the result depends on no order of matching.
    """
    if not 0.5 < overlap <= 1:
        raise ValueError("The overlap must be above one half and at most one.")
    clips = sorted(lengths)
    bootstrap = ItemBootstrap([speakers[clip] for clip in clips] if speakers else clips, seed)
    results = {}
    for done, tier in enumerate(tiers):
        progress(done / len(tiers), f"Agreement on {tier.name}")
        results[tier.name] = _tier_agreement(tier, clips, lengths, overlap, bootstrap)
    return {"tiers": results, "overlap": overlap, "resamples": RESAMPLES}


def _tier_agreement(
    tier: Tier,
    clips: Sequence[str],
    lengths: Mapping[str, int | None],
    overlap: float,
    bootstrap: ItemBootstrap,
) -> dict[str, Any]:
    shared = {clip: spans for clip, spans in tier.spans.items() if len(spans) > 1}
    raters = sorted({rater for spans in shared.values() for rater in spans})
    times, events, gaps = [], [], [np.empty((0, 2))]
    for item, weight, first, second in _pairs(shared, clips, tier.labels):
        levels, durations = _stretches(first, second, lengths[clips[item]] or 0)
        times.append((item, levels, durations * weight))
        levels, apart = _matches(first, second, overlap)
        events.append((item, levels, np.full(levels.shape[1], weight)))
        gaps.append(apart)
    time, event = (_cells(parts, pooled=len(raters) > 2) for parts in (times, events))
    result: dict[str, Any] = _by_time(time, bootstrap) | _by_event(event, bootstrap)
    if any(lengths[clip] is None for clip in shared):
        for key in ("time_kappa", "time_agreement"):
            result[key] = undefined(NAMES[key], len(shared), NO_LENGTH)
    if len(raters) > 2:
        for key in ("time_kappa", "label_kappa", "event_kappa"):
            result[key]["definition"] += ", pooled over pairs of raters"
    apart = np.vstack(gaps)
    start_gap, end_gap = np.median(apart, axis=0).tolist() if len(apart) else (None, None)
    return result | {
        "shared_clips": len(shared),
        "raters": raters,
        "spans": sum(len(spans) for each in shared.values() for spans in each.values()),
        "matches": len(apart),
        "median_start_gap_ms": start_gap,
        "median_end_gap_ms": end_gap,
    }


def _pairs(
    shared: Mapping[str, Mapping[str, Sequence[Span]]], clips: Sequence[str], labels: Sequence[str]
) -> Iterator[tuple[int, float, Codes, Codes]]:
    """Each pair's spans as rows of start, end and level. A clip's pairs share its weight."""
    level = {label: index for index, label in enumerate(labels, UNMARKED + 1)}
    for item, clip in enumerate(clips):
        tracks = [
            np.array([(start, end, level[label]) for start, end, label in sorted(spans)], np.intp)
            for _, spans in sorted(shared.get(clip, {}).items())
        ]
        pairs = list(combinations([track.reshape(-1, 3) for track in tracks], 2))
        for first, second in pairs:
            yield item, 1 / len(pairs), first, second


def _span_at(track: Codes, moments: np.ndarray) -> Codes:
    """The row of the span that holds each moment, or -1."""
    row = np.searchsorted(track[:, 0], moments, side="right") - 1
    return np.where(moments < np.r_[track[:, 1], 0][row], row, -1)


def _level_of(track: Codes, rows: Codes) -> Codes:
    return np.r_[track[:, 2], UNMARKED][rows]


def _stretches(first: Codes, second: Codes, length: int) -> tuple[Codes, Floats]:
    """Cut the clip at every boundary: both raters' levels in each piece, and its duration."""
    cuts = np.unique(np.r_[0, length, first[:, :2].ravel(), second[:, :2].ravel()])
    levels = [_level_of(track, _span_at(track, cuts[:-1])) for track in (first, second)]
    return np.array(levels), np.diff(cuts).astype(float)


def _matches(first: Codes, second: Codes, overlap: float) -> tuple[Codes, Floats]:
    """Both levels of each match or lone span, and how far apart the matches start and end."""
    # Sharing more than half of a span means holding its middle.
    partner = _span_at(second, first[:, :2].mean(axis=1))
    found = np.flatnonzero(partner >= 0)
    mine, theirs = first[found, :2], second[partner[found], :2]
    shared = np.minimum(mine[:, 1], theirs[:, 1]) - np.maximum(mine[:, 0], theirs[:, 0])
    longer = np.maximum(mine[:, 1] - mine[:, 0], theirs[:, 1] - theirs[:, 0])
    enough = shared / longer >= overlap
    partner[found[~enough]] = -1
    lone = np.delete(second[:, 2], partner[partner >= 0])
    levels = [
        np.r_[first[:, 2], np.full_like(lone, UNMARKED)],
        np.r_[_level_of(second, partner), lone],
    ]
    return np.array(levels), np.abs(mine - theirs)[enough].astype(float)


def _cells(parts: Sequence[tuple[int, Codes, Floats]], pooled: bool) -> Cells:
    rows = [np.vstack([np.full(len(amount), item), levels]) for item, levels, amount in parts]
    cells, cell = np.unique(
        np.hstack([np.empty((3, 0), np.intp), *rows]), axis=1, return_inverse=True
    )
    amounts = np.concatenate([[], *(amount for _, _, amount in parts)])
    table = Cells(cells[0], cells[1], cells[2], np.bincount(cell.ravel(), amounts).astype(float))
    return table.both_ways() if pooled else table


def _by_time(time: Cells, bootstrap: ItemBootstrap) -> dict[str, Estimate]:
    either = time.where((time.first != UNMARKED) | (time.second != UNMARKED))
    both = time.where((time.first != UNMARKED) & (time.second != UNMARKED))
    apart = "The raters never marked the same moment." if len(either.item) else NO_SPANS
    return {
        "time_kappa": _kappa("time_kappa", time, bootstrap, ""),
        "time_agreement": _share("time_agreement", time, time.first == time.second, bootstrap),
        "marked_agreement": _share(
            "marked_agreement", either, either.first == either.second, bootstrap
        ),
        "label_kappa": _kappa("label_kappa", both, bootstrap, apart),
    }


def _by_event(event: Cells, bootstrap: ItemBootstrap) -> dict[str, Estimate]:
    matched = (event.first != UNMARKED) & (event.second != UNMARKED)
    spans = Cells(event.item, event.first, event.second, event.amount * (1 + matched))
    return {
        "matched": _share("matched", spans, matched, bootstrap),
        "matched_alike": _share("matched_alike", spans, event.first == event.second, bootstrap),
        "event_kappa": _event_kappa(event, matched, bootstrap),
    }


def _mean(cells: Cells, values: np.ndarray, bootstrap: ItemBootstrap, *imagined: float) -> Floats:
    """Weighted so that the imaginary clip is of average size. By default it is also typical."""
    weight = cells.amount / cells.amount.sum() * len(cells.items)
    worst, best = imagined or [float(np.average(values, weights=weight))] * 2
    return bootstrap.mean(cells.item, values, worst, best, weight)


def _share(key: str, cells: Cells, counted: np.ndarray, bootstrap: ItemBootstrap) -> Estimate:
    if not len(cells.item):
        return undefined(NAMES[key], 0, NO_SPANS)
    draws = _mean(cells, counted, bootstrap, 0, 1)
    return bootstrap.estimate(Drawn(draws, cells.items, NAMES[key], "", floor=0))


def _chance(cells: Cells, bootstrap: ItemBootstrap, levels: Codes) -> Floats:
    """How often raters who kept to their own shares, and to nothing else, would give one level."""
    chance = np.zeros(1 + 2 * RESAMPLES)
    for level in levels:
        first, second = (
            _mean(cells, each == level, bootstrap) for each in (cells.first, cells.second)
        )
        chance += first * second
    return chance


def _kappa(key: str, cells: Cells, bootstrap: ItemBootstrap, if_empty: str) -> Estimate:
    if not len(cells.item):
        return undefined(NAMES[key], 0, if_empty or NO_SPANS)
    chance = _chance(cells, bootstrap, np.intersect1d(cells.first, cells.second))
    return _beyond(key, cells, chance, bootstrap)


def _event_kappa(event: Cells, matched: np.ndarray, bootstrap: ItemBootstrap) -> Estimate:
    """Nobody can count the spans that neither rater marked, so that cell is a structural zero.

    Under quasi-independence, with just that one cell missing, a label's expected count is the
    product of its margins times the matches, over the product of the two raters' span counts.
    """
    if not matched.any():
        reason = "No spans match." if len(event.item) else NO_SPANS
        return undefined(NAMES["event_kappa"], len(event.items), reason)
    labels = np.setdiff1d(np.intersect1d(event.first, event.second), [UNMARKED])
    first, second = (
        _mean(event, each != UNMARKED, bootstrap) for each in (event.first, event.second)
    )
    chance = _chance(event, bootstrap, labels) * _mean(event, matched, bootstrap) / (first * second)
    if len(np.setdiff1d(np.union1d(event.first, event.second), [UNMARKED])) == 1:
        reason = "With one label, this κ is 0 whatever the raters do. Read the share matched."
        return undefined(NAMES["event_kappa"], len(event.items), reason)
    return _beyond("event_kappa", event, chance, bootstrap)


def _beyond(key: str, cells: Cells, chance: Floats, bootstrap: ItemBootstrap) -> Estimate:
    """The pessimistic imaginary clip agrees only by chance: where spans are rare, no real clip
    comes near disagreeing throughout."""
    agreed = _mean(cells, cells.first == cells.second, bootstrap, chance[0], 1)
    draws = 1 - (1 - agreed) / np.where(chance < 1 - 1e-11, 1 - chance, np.nan)
    floor = min(-1, draws[0])
    return bootstrap.estimate(Drawn(draws, cells.items, NAMES[key], NO_VARIATION, floor))
