"""The jackknife over speakers: CV3 of MacKinnon, Nielsen and Webb (2022).

A speaker with many rows pulls a mean towards themselves, which hides their own departure from
it. Reweighting the speakers misses that, and leaving each one out does not.
"""

import numpy as np
from numpy.typing import ArrayLike

from scoring.stats.intervals import Floats, effective_count
from scoring.stats.resampling import ratio


class Jackknife:
    """Over the rows that `among` selects. `speakers` has a label for every row.

    A statistic is arithmetic on `mean`: first as observed, then without each speaker in turn.
    """

    def __init__(self, speakers: np.ndarray, among: np.ndarray) -> None:
        self.among = among
        _, self._speaker, self._sizes = np.unique(
            speakers[among], return_inverse=True, return_counts=True
        )
        self.n, self.speakers = len(self._speaker), len(self._sizes)
        self.effective_speakers = effective_count(self._sizes)

    def mean(self, values: ArrayLike) -> Floats:
        own = np.bincount(self._speaker, np.asarray(values)[self.among])
        return ratio(_all_then_without_each(own), _all_then_without_each(self._sizes))

    def variance(self, figures: Floats) -> float:
        return float(np.square(figures[1:] - figures[0]).sum() * (1 - 1 / self.speakers))


def _all_then_without_each(parts: np.ndarray) -> Floats:
    """Sums of the others, as subtracting a huge part from the total would leave only rounding."""
    before, after = np.cumsum(np.r_[0, parts]), np.cumsum(np.r_[0, parts[::-1]])[::-1]
    return np.r_[before[-1], before[:-1] + after[1:]]
