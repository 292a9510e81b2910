"""How good a set of held-out scores is. Every interval resamples speakers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.metrics import roc_curve

from scoring.learning.dataset import Example
from scoring.learning.folds import speaker_numbers
from scoring.learning.models import balancing_weights
from scoring.stats.estimate import Contrast, Estimate
from scoring.stats.resampling import ONE_CLASS, Bootstrap

SCORE_BANDS = 5
ROC_POINTS = 200

ACCURACY = "share of clips classified correctly"
AUC = "area under the ROC curve"


def says_lie(scores: np.ndarray) -> np.ndarray:
    """A score of exactly one half is read as truthful."""
    return scores > 0.5


def label_of(score: float) -> str:
    return "deceptive" if says_lie(np.array(score)) else "truthful"


class Yardstick:
    """Measures scores on some clips of known truth. A NaN score leaves its clip out."""

    def __init__(self, clips: Sequence[Example], seed: int) -> None:
        self.clips = clips
        self.lie = np.array([clip.deceptive for clip in clips], bool)
        self.speakers = speaker_numbers(clips)
        self.draws = Bootstrap(self.speakers, seed)

    def correct(self, scores: np.ndarray) -> np.ndarray:
        return says_lie(scores) == self.lie

    def accuracy(self, scores: np.ndarray, among: np.ndarray | bool = True) -> Estimate:
        return self.draws.share(self.correct(scores), ACCURACY, among & ~np.isnan(scores))

    def auc(self, scores: np.ndarray, among: np.ndarray | bool = True) -> Estimate:
        return self.draws.auc(np.nan_to_num(scores), self.lie, AUC, among & ~np.isnan(scores))

    def headline(self, scores: np.ndarray) -> dict[str, Estimate]:
        return {"accuracy": self.accuracy(scores), "auc": self.auc(scores)}

    def recalls(self, scores: np.ndarray) -> dict[str, Estimate]:
        correct, lie, draws = self.correct(scores), self.lie, self.draws
        return {
            "recall_deceptive": draws.share(correct, "share of lies called deceptive", lie),
            "recall_truthful": draws.share(correct, "share of truths called truthful", ~lie),
        }

    def lead(self, scores: np.ndarray, rival: np.ndarray) -> dict[str, Contrast]:
        """By how much `scores` do better than `rival`, on the clips that both cover."""
        both, draws = ~np.isnan(scores + rival), self.draws
        accuracy = draws.mean(self.correct(scores) * 1.0 - self.correct(rival), both)
        ours, theirs = (draws.auc_draws(np.nan_to_num(s), self.lie, both) for s in (scores, rival))
        return {
            "accuracy_lead": draws.contrast(
                accuracy, draws.support(both), "paired difference in accuracy"
            ),
            "auc_lead": draws.contrast(
                ours - theirs, draws.classes(self.lie, both), "paired difference in AUC"
            ),
        }

    def in_full(self, scores: np.ndarray) -> dict[str, Any]:
        correct, said, lie, draws = self.correct(scores), says_lie(scores), self.lie, self.draws
        return {
            **self.headline(scores),
            "error": draws.share(~correct, "share of clips classified wrongly"),
            **self.recalls(scores),
            "balanced_accuracy": self._balanced(correct, "mean of the two recalls"),
            "brier": self._balanced(
                (scores - lie) ** 2, "Brier score, with lies and truths weighted equally"
            ),
            "confusion": [
                [int(((lie == truth) & (said == label)).sum()) for label in (False, True)]
                for truth in (False, True)
            ],
            "roc": self.roc(scores),
            "calibration": self._calibration(scores),
        }

    def roc(self, scores: np.ndarray) -> dict[str, list[float]]:
        scored = ~np.isnan(scores)
        if len(np.unique(self.lie[scored])) < 2:
            return {"false_alarms": [], "hits": []}
        false_alarms, hits, _ = roc_curve(self.lie[scored], scores[scored])
        shown = np.unique(np.linspace(0, len(hits) - 1, ROC_POINTS).round().astype(int))
        return {"false_alarms": false_alarms[shown].tolist(), "hits": hits[shown].tolist()}

    def within_speakers(self, scores: np.ndarray) -> dict[str, Any]:
        """On the speakers who both lie and tell the truth, whose identity gives least away."""
        mixed = np.intersect1d(self.speakers[self.lie], self.speakers[~self.lie])
        # In order of speaker and then of score, a lie falls among its own speaker's truths.
        width = len(scores)
        first = self.speakers * width
        place = first + np.unique(scores, return_inverse=True)[1]
        start, below, up_to, end = np.searchsorted(
            np.sort(place[~self.lie]), [first, place, place + 1, first + width]
        )
        pairs = (end - start) * self.lie
        won = (((below - start) - (end - up_to)) / np.maximum(pairs, 1) + 1) / 2
        among = np.isin(self.speakers, mixed)
        definition = "share of a speaker's lie-truth pairs in which the lie scored higher"
        return {
            "speakers": len(mixed),
            "accuracy": self.accuracy(scores, among),
            "auc": self.draws.proportion(
                self.draws.mean(won, pairs), self.draws.classes(self.lie, among), definition
            ),
        }

    def spread(self, runs: np.ndarray) -> dict[str, Any]:
        """How far the runs of a network, one in each column, differ before they vote."""
        said = says_lie(runs)
        scored = ~np.isnan(runs[:, 0])
        split = said.any(axis=1) & ~said.all(axis=1)
        return {
            "runs": [self.headline(run) for run in runs.T],
            "split": self.draws.share(split, "share of clips on which the runs disagreed", scored),
        }

    def _balanced(self, values: np.ndarray, definition: str) -> Estimate:
        draws = (self.draws.mean(values, self.lie) + self.draws.mean(values, ~self.lie)) / 2
        return self.draws.proportion(draws, self.draws.classes(self.lie), definition, ONE_CLASS)

    def _calibration(self, scores: np.ndarray) -> list[dict[str, Any]]:
        bands = np.minimum(scores * SCORE_BANDS, SCORE_BANDS - 1).astype(int)
        definition = "share of lies, with lies and truths weighted equally"
        rows = []
        for band in np.unique(bands):
            weights = balancing_weights(self.lie) * (bands == band)
            rows.append(
                {
                    "from": band / SCORE_BANDS,
                    "to": (band + 1) / SCORE_BANDS,
                    "mean_score": float(np.average(scores, weights=weights)),
                    "deceptive": self.draws.share(self.lie, definition, weights),
                }
            )
        return rows
