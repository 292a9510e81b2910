"""The bootstrap behind agreement intervals.

Every coefficient is a function of a few means over items, so all draws come from one matrix
product. Half an imaginary item joins each draw: one of complete disagreement for the lower bound,
and one of complete agreement for the upper. Ten agreements out of ten then give an interval
that reaches well below 1, where a plain bootstrap would claim certainty.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from scoring.stats.blocks import AGREEMENT
from scoring.stats.estimate import Estimate, bounded, undefined, without_interval
from scoring.stats.intervals import Floats, Z, critical_t, effective_count, shrinkage
from scoring.stats.ratings import Codes
from scoring.stats.resampling import pooled

RESAMPLES = 2000
_IMAGINARY_ITEM = 0.5


@dataclass(frozen=True)
class Drawn:
    """A coefficient as observed, then in each pessimistic draw, then in each optimistic one."""

    draws: Floats
    items: Codes
    definition: str
    reason: str  # why it would be undefined
    floor: float = -1.0

    @property
    def defined(self) -> bool:
        return len(self.items) > 0 and bool(np.isfinite(self.draws[0]))


class ItemBootstrap:
    """`speakers` has a label for each item. Items with the same label are drawn together."""

    def __init__(self, speakers: ArrayLike, seed: int) -> None:
        random = np.random.default_rng(seed)
        self._unit = pooled(np.unique(speakers, return_inverse=True)[1], AGREEMENT, random)
        self._weights = random.standard_exponential((RESAMPLES, self._unit.max(initial=0) + 1))
        self._imaginary = random.gamma(_IMAGINARY_ITEM, size=RESAMPLES)

    def mean(
        self, items: Codes, values: ArrayLike, worst: float, best: float, weight: ArrayLike = 1.0
    ) -> Floats:
        """The mean of `values`, where the two imaginary items would give `worst` and `best`."""
        weight = np.broadcast_to(weight, items.shape)
        by_unit = [self._by_unit(items, each) for each in (weight * np.asarray(values), weight)]
        top, bottom = self._draw(np.column_stack(by_unit), [worst, 1], [best, 1]).T
        return top / np.where(bottom > 0, bottom, np.nan)

    def shares(self, items: Codes, level: Codes, levels: int, weight: ArrayLike = 1.0) -> Floats:
        """Each level's share of the weight. The imaginary items favour no level."""
        cell, cells = self._unit[items] * levels + level, self._weights.shape[1] * levels
        by_unit = np.bincount(cell, np.broadcast_to(weight, items.shape), cells)
        totals = self._draw(by_unit.reshape(-1, levels), 1 / levels, 1 / levels)
        return totals / np.maximum(totals.sum(axis=1, keepdims=True), 1e-300)

    def estimate(self, drawn: Drawn) -> Estimate:
        n, value = len(drawn.items), drawn.draws[0]
        if not drawn.defined:
            reason = drawn.reason if n else "Nothing was rated by two raters."
            return undefined(drawn.definition, n, reason)
        units = effective_count(self._by_unit(drawn.items, np.ones(n)))
        if units <= 1:
            reason = f"An interval needs at least two {'speakers' if n > 1 else 'items'}."
            return without_interval(drawn.definition, n, value, reason)
        pessimistic, optimistic = np.sort(drawn.draws[1:].reshape(2, -1))
        tail = round(RESAMPLES * 0.025)
        bounds = np.array([pessimistic[tail - 1], optimistic[-tail]])
        stretch = shrinkage(units) ** 0.5 * critical_t(units) / Z
        low, high = np.clip(value + stretch * (bounds - value), drawn.floor, 1)
        return bounded(drawn.definition, n, value, low, high)

    def _by_unit(self, items: Codes, values: ArrayLike) -> np.ndarray:
        return np.bincount(self._unit[items], np.asarray(values), self._weights.shape[1])

    def _draw(self, by_unit: np.ndarray, worst: ArrayLike, best: ArrayLike) -> Floats:
        """Draws by columns, each column together in memory, as NumPy is slow along short rows."""
        real = np.ascontiguousarray((self._weights @ by_unit).T)
        imagined = (real + np.reshape(item, (-1, 1)) * self._imaginary for item in (worst, best))
        return np.hstack([by_unit.sum(axis=0)[:, None], *imagined]).T
