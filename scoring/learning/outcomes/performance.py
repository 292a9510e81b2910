"""From a prediction for each clip to figures about speakers, or clips, one outcome at a time."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from scoring.learning.folds import speaker_numbers
from scoring.learning.outcomes.regressors import averaging
from scoring.learning.validation import Experiment
from scoring.stats.estimate import Estimate
from scoring.stats.regression import CROSS_VALIDATED, Fit
from scoring.stats.resampling import ratio

CORRELATION = "Pearson correlation, after subtracting each prediction's training mean"


@dataclass(frozen=True)
class Predictions:
    """A row for each speaker or clip, and `means` for what its training fold averaged."""

    values: np.ndarray
    means: np.ndarray

    @property
    def departures(self) -> np.ndarray:
        """What is correlated with the outcome.

        Holding out a high value lowers the training mean. So under leave-one-out a model that
        knows only that mean has a raw correlation of -1, and any weak model is pulled that way.
        """
        return self.values - self.means


class Criterion:
    """One outcome's observed values, on the speakers or clips that were tested and have it."""

    def __init__(self, experiment: Experiment, column: int, means: np.ndarray) -> None:
        tested, self.column = experiment.tested, column
        self.name = experiment.settings.outcomes[column]
        self.rows = tested[~np.isnan(experiment.targets[tested, column])]
        speakers = speaker_numbers(experiment.clips)
        self.units = speakers[self.rows] if experiment.settings.per_speaker else self.rows
        self.first_rows = self.rows[np.unique(self.units, return_index=True)[1]]
        self.pool = averaging(self.units, self.rows, len(experiment.clips))
        self.observed = experiment.targets[self.first_rows, column]
        self.means = self._pooled(means)
        self.fit = Fit(
            self.observed,
            speakers[self.first_rows],
            widening=CROSS_VALIDATED if experiment.measured_folds > 1 else 1,
        )

    def of(self, scores: np.ndarray, means: np.ndarray | None = None) -> Predictions:
        """From a row for each clip and a column for each outcome. Give `means` for a model that
        trained on other clips than the experiment's."""
        values = self._pooled(scores)
        return Predictions(values, self.means if means is None else self._pooled(means))

    def _pooled(self, scores: np.ndarray) -> np.ndarray:
        own = scores[:, self.column]
        return ratio(self.pool @ np.nan_to_num(own), self.pool @ ~np.isnan(own))

    def headline(self, predicted: Predictions) -> dict[str, Estimate]:
        correlation = self.fit.correlation(predicted.departures)
        return {
            "r2": self.fit.r2(predicted.values),
            "correlation": correlation | {"definition": CORRELATION},
            "rmse": self.fit.rmse(predicted.values),
            "mae": self.fit.mae(predicted.values),
        }

    def rival(self, predicted: Predictions, rival: Predictions) -> dict[str, Any]:
        return {**self.headline(rival), "r2_lead": self.fit.lead(predicted.values, rival.values)}
