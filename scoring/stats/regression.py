"""How well numbers were predicted. Every interval is from a jackknife over speakers."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr

from scoring.stats.estimate import Contrast, Estimate, bounded, undefined, without_interval
from scoring.stats.intervals import Floats, critical_t
from scoring.stats.jackknife import Jackknife
from scoring.stats.resampling import NOTHING, ratio

R2 = "1 − squared error ÷ squared deviation of the observed values from their mean"
CORRELATION = "Pearson correlation"
RMSE = "root mean squared error"
MAE = "mean absolute error"
BIAS = "mean of predicted minus observed"
LEAD = "paired difference in R²"

# Across folds, each value both trains the others' model and tests its own. That up to doubles the
# variance of a result, which resampling or shuffling against fixed predictions cannot see.
CROSS_VALIDATED = 2**0.5
LEAST_SPEAKERS = 4
FEW = f"An interval needs at least {LEAST_SPEAKERS} speakers."
PERFECT = "The fit is perfect, so resampling shows no uncertainty."
ONE_DECIDES = "Without one of the speakers it is undefined or perfect, so it has no interval."
SAME_OBSERVED = "The observed values are all the same."
SAME_PREDICTED = "The predictions are all the same."
# Relative to the observed variance. Less than this is rounding error.
_NO_VARIANCE = 1e-20
_NO_VARIANCE_LEFT = 1e-12  # likewise, once a speaker is left out


class Fit:
    """Measures predictions of `observed`. `speakers` has a label for each value.

    A NaN prediction leaves its row out, as does False in `among`. R² is scikit-learn's
    `r2_score` over all rows at once: it is not a squared correlation, and can be negative.
    `widening` stretches every interval, for predictions that are not independent of each other.
    """

    def __init__(self, observed: ArrayLike, speakers: ArrayLike, widening: float = 1.0) -> None:
        self.observed = np.asarray(observed, float)
        self.speakers, self.widening = np.asarray(speakers), widening

    def r2(self, predicted: ArrayLike, among: ArrayLike = True) -> Estimate:
        errors, rows = self._errors(predicted, among)
        if reason := self._flat(rows):
            return undefined(R2, rows.n, reason)
        unexplained = ratio(rows.mean(errors**2), _variance(self.observed, rows))
        return self._estimate(unexplained, rows, R2, np.log, np.exp, lambda share: 1 - share)

    def correlation(self, predicted: ArrayLike, among: ArrayLike = True) -> Estimate:
        predicted, rows = np.asarray(predicted, float), self._errors(predicted, among)[1]
        if reason := self._flat(rows):
            return undefined(CORRELATION, rows.n, reason)
        if predicted[rows.among].var() <= _NO_VARIANCE * self.observed[rows.among].var():
            return undefined(CORRELATION, rows.n, SAME_PREDICTED)
        spread = np.sqrt(_variance(predicted, rows) * _variance(self.observed, rows))
        r = ratio(_covariance(predicted, self.observed, rows), spread).round(14).clip(-1, 1)
        # Few speakers often resample too narrowly, so Fisher's own variance is the least.
        least = 1 / max(rows.n - 3, 1)
        return self._estimate(r, rows, CORRELATION, np.arctanh, np.tanh, least_variance=least)

    def rmse(self, predicted: ArrayLike, among: ArrayLike = True) -> Estimate:
        errors, rows = self._errors(predicted, among)
        least = 2 / max(rows.n, 1)  # as if normal
        return self._estimate(rows.mean(errors**2), rows, RMSE, np.log, np.exp, np.sqrt, least)

    def mae(self, predicted: ArrayLike, among: ArrayLike = True) -> Estimate:
        errors, rows = self._errors(predicted, among)
        return self._estimate(rows.mean(abs(errors)), rows, MAE, np.log, np.exp)

    def bias(self, predicted: ArrayLike, among: ArrayLike = True) -> Estimate:
        errors, rows = self._errors(predicted, among)
        unit = self.observed.std() or 1
        return self._estimate(rows.mean(errors), rows, BIAS, lambda b: b / unit, lambda b: b * unit)

    def lead(self, predicted: ArrayLike, rival: ArrayLike) -> Contrast:
        """By how much the R² of `predicted` exceeds that of `rival`, on the rows that both have."""
        ours, rows = self._errors(predicted, ~np.isnan(rival))
        if reason := self._flat(rows):
            return Contrast(difference=undefined(LEAD, rows.n, reason), p=None)
        theirs = np.asarray(rival, float) - self.observed
        gaps = ratio(rows.mean(theirs**2 - ours**2), _variance(self.observed, rows))
        difference, p = self._estimate(gaps, rows, LEAD, np.asarray, float), None
        if difference["low"] is not None:
            t = abs(gaps[0]) / self._standard_error(gaps, rows)
            p = float(2 * stdtr(max(rows.effective_speakers - 1, 1), -t))
        return Contrast(difference=difference, p=p)

    def _errors(self, predicted: ArrayLike, among: ArrayLike) -> tuple[Floats, Jackknife]:
        errors = np.asarray(predicted, float) - self.observed
        return errors, Jackknife(self.speakers, np.asarray(among, bool) & ~np.isnan(errors))

    def _flat(self, rows: Jackknife) -> str:
        if not rows.n:
            return NOTHING
        return "" if np.ptp(self.observed[rows.among]) else SAME_OBSERVED

    def _standard_error(self, figures: Floats, rows: Jackknife, least_variance: float = 0) -> float:
        variance = rows.variance(figures)
        if variance < 1e-12:  # no speaker differs: allow for one who would have
            variance = rows.effective_speakers**-2
        return max(variance, least_variance) ** 0.5 * self.widening

    def _estimate(
        self,
        figures: Floats,
        rows: Jackknife,
        definition: str,
        link: Callable,
        inverse: Callable,
        shown: Callable = float,
        least_variance: float = 0.0,
    ) -> Estimate:
        """The interval is symmetric on the scale of `link`, where figures are nearer to normal."""
        if not rows.n:
            return undefined(definition, 0, NOTHING)
        value = shown(figures[0])
        if rows.speakers < LEAST_SPEAKERS:
            return without_interval(definition, rows.n, value, FEW)
        with np.errstate(divide="ignore"):
            linked = link(figures)
        if not np.isfinite(linked).all():
            reason = ONE_DECIDES if np.isfinite(linked[0]) else PERFECT
            return without_interval(definition, rows.n, value, reason)
        margin = self._standard_error(linked, rows, least_variance)
        margin *= float(critical_t(rows.effective_speakers))
        with np.errstate(over="ignore"):
            low, high = sorted(shown(inverse(linked[0] + side)) for side in (-margin, margin))
        if not np.isfinite([low, high]).all():
            return without_interval(definition, rows.n, value, ONE_DECIDES)
        return bounded(definition, rows.n, value, low, high)


def _covariance(first: Floats, second: Floats, rows: Jackknife) -> Floats:
    first, second = (each - each[rows.among].mean() for each in (first, second))
    return rows.mean(first * second) - rows.mean(first) * rows.mean(second)


def _variance(values: Floats, rows: Jackknife) -> Floats:
    variance = _covariance(values, values, rows)
    return np.where(variance > _NO_VARIANCE_LEFT * variance[0], variance, 0)
