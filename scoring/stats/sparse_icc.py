"""Intraclass correlations where each item has its own few raters, and their numbers differ."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import coo_array, hstack
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import lsmr
from scipy.special import fdtri

from scoring.stats.estimate import Estimate, bounded, undefined, without_interval
from scoring.stats.intervals import Floats

ONE_WAY = {
    "one_way": "ICC(1): one-way, a single rater",
    "one_way_mean": "ICC(k): one-way, the mean of a speaker's raters",
}
CROSSED = {
    "agreement": "ICC(A,1): crossed, absolute agreement, a single rater",
    "consistency": "ICC(C,1): crossed, consistency, a single rater",
    "mean": "ICC(Q,k): crossed, the mean of a speaker's raters",
}
DRAWS = 40_000
# q × k is 1 if no rater has two speakers. Below this, one-way intervals cover too seldom.
LEAST_NESTING = 0.9
TINY = 1e-10
_NO_SPREAD = "Every rating is the same."
_TOO_REGULAR = "These ratings are too few or too regular for its interval to exist."


@dataclass(frozen=True)
class Layout:
    """Who rated whom. `speaker` and `rater` count from 0 without gaps, and no pair repeats."""

    speaker: NDArray[np.intp]
    rater: NDArray[np.intp]

    @classmethod
    def of(cls, speakers: ArrayLike, raters: ArrayLike) -> Layout:
        return cls(*(np.unique(each, return_inverse=True)[1] for each in (speakers, raters)))

    @property
    def per_speaker(self) -> NDArray[np.intp]:
        return np.bincount(self.speaker)

    @property
    def k(self) -> float:
        """The harmonic mean of the raters that a speaker has."""
        return float(1 / np.mean(1 / self.per_speaker))

    @property
    def q(self) -> float:
        """The share of the raters' variance in leniency that reaches speakers' means.

        It is 0 if all speakers have the same raters and 1 / k if they share none (Putka, Le,
        McCloy and Diaz, 2008).
        """
        n, weights = len(self.per_speaker), 1 / self.per_speaker[self.speaker]
        shared = (np.bincount(self.rater, weights) ** 2).sum() - weights @ weights
        return max(float(1 / self.k - shared / (n * (n - 1))), 0)


def sparse_iccs(layout: Layout, values: ArrayLike, seed: int = 1) -> dict[str, Estimate]:
    """Every coefficient of ONE_WAY and CROSSED. Its n counts speakers."""
    y, n = np.asarray(values, float), len(layout.per_speaker)
    if n < 2 or len(y) == n:
        reason = "It needs at least two speakers, and one of them rated more than once."
        return _all_undefined(ONE_WAY | CROSSED, n, reason)
    if np.ptp(y) < TINY:
        return _all_undefined(ONE_WAY | CROSSED, n, _NO_SPREAD)
    y = (y - y.mean()) / y.std()
    return _one_way(layout, y) | _crossed(layout, y, seed)


def _all_undefined(names: dict[str, str], n: int, reason: str) -> dict[str, Estimate]:
    return {key: undefined(name, n, reason) for key, name in names.items()}


def _within(group: NDArray[np.intp], y: Floats) -> float:
    means = np.bincount(group, y) / np.bincount(group)
    return float(((y - means[group]) ** 2).sum())


def _one_way(layout: Layout, y: Floats) -> dict[str, Estimate]:
    """Analysis of variance with unequal counts. Raters' leniency is part of the error."""
    counts, within = layout.per_speaker, _within(layout.speaker, y)
    n, total = len(counts), len(y)
    between, error = (y @ y - within) / (n - 1), within / (total - n)
    usual = (total - counts @ counts / total) / (n - 1)
    limits = np.array([1, 1 / fdtri(n - 1, total - n, 0.975), fdtri(total - n, n - 1, 0.975)])
    speakers = np.maximum(between * limits - error, 0) / usual
    shares = {"one_way": speakers / (speakers + error)}
    shares["one_way_mean"] = speakers / (speakers + error / layout.k)
    if layout.q * layout.k < LEAST_NESTING:
        reason = "Speakers share too many raters for the one-way interval to hold."
        return {key: without_interval(ONE_WAY[key], n, shares[key][0], reason) for key in shares}
    return {key: _estimate(ONE_WAY[key], n, *shares[key]) for key in shares}


def _crossed(layout: Layout, y: Floats, seed: int) -> dict[str, Estimate]:
    """Variance components by Henderson's method III, with generalised confidence intervals."""
    total, n, raters = len(y), len(layout.per_speaker), int(layout.rater.max()) + 1
    ones, rows = np.ones(total), np.arange(total)
    design = hstack([coo_array((ones, (rows, each))) for each in (layout.speaker, layout.rater)])
    islands = connected_components(design.T @ design)[0]
    df = np.array([n - islands, raters - islands, total - n - raters + islands])
    if df.min() < 1:
        reason = "Raters share too few speakers to tell their leniency from error."
        return _all_undefined(CROSSED, n, reason)
    effects = lsmr(design.tocsr(), y, atol=1e-12, btol=1e-12, maxiter=20 * (n + raters))[0]
    residual = float(((y - design @ effects) ** 2).sum())
    # Speakers after raters, raters after speakers, and what neither explains.
    sums = np.array([_within(layout.rater, y), _within(layout.speaker, y), 2 * residual]) - residual
    # The first row gives the estimates, and the others draws of their pivots.
    divisors = np.vstack([df, np.random.default_rng(seed).chisquare(df, (DRAWS, 3))])
    of_speakers, of_raters, error = (np.where(sums > TINY, sums, 0) / divisors).T
    speakers = np.maximum(of_speakers - error, 0) * df[0] / (total - raters)
    leniency = np.maximum(of_raters - error, 0) * df[1] / (total - n)
    noises = {
        "agreement": leniency + error,
        "consistency": error,
        "mean": layout.q * leniency + error / layout.k,
    }
    estimates = {}
    for key, noise in noises.items():
        if speakers[0] + noise[0] < TINY:
            estimates[key] = undefined(CROSSED[key], n, "Only the raters differ, not the speakers.")
            continue
        shares = speakers / (speakers + noise)
        estimates[key] = _estimate(CROSSED[key], n, shares[0], *np.quantile(shares, [0.025, 0.975]))
    return estimates


def _estimate(definition: str, n: int, value: float, low: float, high: float) -> Estimate:
    if high - low < TINY:
        return without_interval(definition, n, value, _TOO_REGULAR)
    return bounded(definition, n, value, low, high)
