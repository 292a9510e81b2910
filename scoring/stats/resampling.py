"""The bootstrap over speakers, crossed with judges where there are judges.

Each draw gives every speaker, and every judge, a random weight, so a speaker's clips rise and
fall together. Unlike drawing with replacement, no draw can lose a whole class. A statistic is
ordinary arithmetic on `totals`, whose first row is the data as observed.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.special import stdtr, stdtridf

from scoring.stats.blocks import JUDGES, SPEAKERS, Blocks
from scoring.stats.estimate import Contrast, Estimate, bounded, undefined, without_interval
from scoring.stats.intervals import (
    Floats,
    critical_t,
    effective_count,
    effective_size,
    shrinkage,
    wilson,
)

NOTHING = "There is nothing to compute it from."
ONE_SPEAKER = "An interval needs at least two speakers."
ONE_CLASS = "It needs both deceptive and truthful clips."
_NUMBERS_AT_ONCE = 2_000_000
_AUC_BINS = 500


def resamples_for(rows: int) -> int:
    return 2000 if rows <= 100_000 else 500


def pooled(
    units: NDArray[np.intp], blocks: Blocks, random: np.random.Generator
) -> NDArray[np.intp]:
    """Deals units into blocks, if there are too many. Random blocks vary as their units do."""
    count = units.max(initial=0) + 1
    if count <= blocks.most:
        return units
    blocks.note_use()
    return (random.permutation(count) % blocks.most)[units]


@dataclass(frozen=True)
class Support:
    """What a statistic rests on: its rows, and the effective numbers of speakers and judges."""

    n: int
    speakers: float
    judges: float

    def __and__(self, other: Support) -> Support:
        """A difference is as weakly supported as the weaker of its two sides."""
        speakers, judges = min(self.speakers, other.speakers), min(self.judges, other.judges)
        return Support(self.n + other.n, speakers, judges)


class Bootstrap:
    """`speakers` and `judges` have one label for each row of data.

    `weight`, wherever it is taken, has one number for each row; a boolean mask selects rows.
    """

    def __init__(
        self, speakers: ArrayLike, seed: int, judges: ArrayLike | None = None, resamples: int = 0
    ) -> None:
        self._speaker = np.unique(speakers, return_inverse=True)[1]
        self._crossed = judges is not None
        self._judge = np.zeros_like(self._speaker)
        if judges is not None:
            self._judge = np.unique(judges, return_inverse=True)[1]
        self.resamples = resamples or resamples_for(len(self._speaker))
        random = np.random.default_rng(seed)
        self._speaker_draw = pooled(self._speaker, SPEAKERS, random)
        self._judge_draw = pooled(self._judge, JUDGES, random)
        self._speaker_weights, self._judge_weights = (
            random.standard_exponential((unit.max(initial=0) + 1, self.resamples), np.float32)
            for unit in (self._speaker_draw, self._judge_draw)
        )

    def totals(self, cell: ArrayLike, cells: int, weight: ArrayLike = 1.0) -> Floats:
        """The weight in each of `cells` (columns) in every draw (rows), given each row's cell."""
        weight = self._per_row(weight)
        rows = np.flatnonzero(weight)
        cell = np.broadcast_to(cell, weight.shape)[rows].astype(int)
        # A part is one speaker in one cell.
        keys, part = np.unique(self._speaker_draw[rows] * cells + cell, return_inverse=True)
        speaker, cell = np.divmod(keys, cells)
        observed = np.bincount(part, weight[rows], len(keys))
        by_speaker = sparse.csr_array(
            (observed, (cell, speaker)), shape=(cells, len(self._speaker_weights))
        )
        layers = [np.bincount(cell, observed, cells)[:, None], by_speaker @ self._speaker_weights]
        if self._crossed:
            by_judge = sparse.csr_array(
                (weight[rows].astype(np.float32), (part, self._judge_draw[rows])),
                shape=(len(keys), len(self._judge_weights)),
            )
            layers += self._with_judges(by_judge, speaker, cell, cells)
        return np.hstack(layers).T.copy()

    def _with_judges(
        self, by_judge: sparse.csr_array, speaker: np.ndarray, cell: np.ndarray, cells: int
    ) -> list[Floats]:
        """Cells by draws: with the judges' weights, and with both. `by_judge` has the parts."""
        alone, both = np.zeros((2, cells, self.resamples))
        step = max(_NUMBERS_AT_ONCE // self.resamples, 1)
        for start in range(0, len(cell), step):
            some = slice(start, start + step)
            judged = by_judge[some] @ self._judge_weights
            by_cell = sparse.csr_array(
                (np.ones(len(judged)), (cell[some], np.arange(len(judged)))),
                shape=(cells, len(judged)),
            )
            alone += by_cell @ judged
            both += by_cell @ (judged * self._speaker_weights[speaker[some]])
        return [alone, both]

    def mean(self, values: ArrayLike, weight: ArrayLike = 1.0) -> Floats:
        """The weighted mean of `values` in every draw."""
        weight = self._per_row(weight)
        weighted = np.where(weight > 0, weight * np.asarray(values), 0)
        return ratio(self.totals(0, 1, weighted), self.totals(0, 1, weight))[:, 0]

    def auc_draws(self, scores: ArrayLike, positive: ArrayLike, weight: ArrayLike = 1.0) -> Floats:
        """The area under the ROC curve in every draw. Subtract two for a paired difference."""
        distinct, rank = np.unique(scores, return_inverse=True)
        positive, bins = np.asarray(positive, dtype=bool), min(len(distinct), _AUC_BINS)
        binned = rank * bins // max(len(distinct), 1) * 2 + positive
        draws = area_under_curve(self.totals(binned, 2 * bins, weight))
        exact = np.bincount(rank * 2 + positive, self._per_row(weight), 2 * len(distinct))
        # Binning the scores affects only the spread of the draws, never the value.
        return draws - draws[0] + area_under_curve(np.array([exact], float))

    def support(self, weight: ArrayLike = 1.0) -> Support:
        weight = self._per_row(weight)
        speakers, judges = (np.bincount(unit, weight) for unit in (self._speaker, self._judge))
        return Support(
            int(np.count_nonzero(weight)), effective_count(speakers), effective_count(judges)
        )

    def classes(self, positive: ArrayLike, weight: ArrayLike = 1.0) -> Support:
        """The support of a statistic that sets two classes against each other."""
        positive, weight = np.asarray(positive, dtype=bool), self._per_row(weight)
        return self.support(weight * positive) & self.support(weight * ~positive)

    def share(self, hits: ArrayLike, definition: str, weight: ArrayLike = 1.0) -> Estimate:
        """The share of rows that are hits: accuracy, recall, how often a label is used."""
        return self.proportion(self.mean(hits, weight), self.support(weight), definition)

    def auc(
        self, scores: ArrayLike, positive: ArrayLike, definition: str, weight: ArrayLike = 1.0
    ) -> Estimate:
        draws, support = self.auc_draws(scores, positive, weight), self.classes(positive, weight)
        return self.proportion(draws, support, definition, ONE_CLASS)

    def proportion(
        self, draws: Floats, support: Support, definition: str, reason: str = NOTHING
    ) -> Estimate:
        """The estimate of anything between 0 and 1."""
        if lacking := _lacking(draws, support, definition, reason):
            return lacking
        value = float(np.clip(draws[0], 0, 1))
        variance, t = self._variance_and_t(draws, support)
        size = effective_size(value, variance, t, support.n, support.speakers)
        return bounded(definition, support.n, value, *map(float, wilson(value, size)))

    def contrast(
        self,
        draws: Floats,
        support: Support,
        definition: str,
        limit: float = 1.0,
        least_variance: float = 0.0,
        reason: str = NOTHING,
    ) -> Contrast:
        """The estimate of anything between -`limit` and `limit`, and its test against zero."""
        if lacking := _lacking(draws, support, definition, reason):
            return Contrast(difference=lacking, p=None)
        value = float(draws[0])
        variance, t = self._variance_and_t(draws, support)
        if variance < 1e-12:  # no draw differs: allow for one speaker who would have
            variance = (min(limit, 1) / support.speakers) ** 2
        if limit == 1:  # a difference of shares moves in steps, which matters in a small sample
            variance += support.n**-2
        error = max(variance, least_variance) ** 0.5
        low, high = max(value - t * error, -limit), min(value + t * error, limit)
        p = float(2 * stdtr(stdtridf(0.975, t), -abs(value) / error))
        return Contrast(difference=bounded(definition, support.n, value, low, high), p=p)

    def _per_row(self, weight: ArrayLike) -> Floats:
        return np.broadcast_to(np.asarray(weight, dtype=float), self._speaker.shape)

    def _variance_and_t(self, draws: Floats, support: Support) -> tuple[float, float]:
        layers = (draws[1:] - draws[0]).reshape(-1, self.resamples)
        speakers = np.nanvar(layers[0]) * shrinkage(support.speakers)
        if not self._crossed or support.judges <= 1 + 1e-9:
            return float(speakers), float(critical_t(support.speakers))
        judges = np.nanvar(layers[1]) * shrinkage(support.judges)
        # Trial-to-trial noise is in both of those. The crossed draws measure it, to count it once.
        noise = np.nanvar(layers[2] - layers[1] - layers[0])
        noise *= shrinkage(support.speakers) * shrinkage(support.judges)
        # Cochran and Cox: each source brings its own t, so three judges count as only three.
        t = np.average(
            critical_t([support.speakers, support.judges]), weights=[speakers + 1e-30, judges]
        )
        return float(speakers + judges - min(noise, speakers, judges)), float(t)


def ratio(top: np.ndarray, bottom: np.ndarray) -> Floats:
    """NaN, without a warning, where there is nothing to divide by."""
    return top / np.where(bottom == 0, np.nan, bottom)


def area_under_curve(totals: Floats) -> Floats:
    """From columns that alternate negative, positive in order of score. Ties count as half."""
    negative, positive = totals[:, 0::2], totals[:, 1::2]
    beaten = np.cumsum(negative, axis=1) - negative / 2
    return ratio((beaten * positive).sum(axis=1), negative.sum(axis=1) * positive.sum(axis=1))


def _lacking(
    draws: NDArray[np.floating], support: Support, definition: str, reason: str
) -> Estimate | None:
    if not support.n or not np.isfinite(draws[0]):
        return undefined(definition, support.n, reason)
    if support.speakers <= 1 + 1e-9:
        return without_interval(definition, support.n, draws[0], ONE_SPEAKER)
    return None
