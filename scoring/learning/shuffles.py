"""The permutation test: what a model scores when truth has nothing to do with behaviour."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any

import numpy as np
from scipy.stats import rankdata

from scoring.learning.folds import speaker_numbers
from scoring.learning.models import Model
from scoring.learning.performance import says_lie
from scoring.learning.validation import Experiment, held_out
from scoring.progress import Tick, share_of

MANY_CLIPS = 300
# A model that is refitted shuffle by shuffle is tested, real truths included, on this many folds.
REFIT_FOLDS = 5


def shuffled(
    truths: np.ndarray, speakers: np.ndarray, count: int, seed: int
) -> Iterator[np.ndarray]:
    """The real truths, then `count` shuffles of them. Unknown truths stay unknown.

    Speakers swap their usual truth with one another, and each keeps their number of exceptions,
    which move among their own clips. So whoever only lies or only tells the truth still does, and
    where everyone does both equally, truths are simply shuffled within speakers.
    """
    random = np.random.default_rng(seed)
    known = np.flatnonzero(~np.isnan(truths))
    rows = known[np.argsort(speakers[known], kind="stable")]
    speaker = np.unique(speakers[rows], return_inverse=True)[1]
    sizes, lies = np.bincount(speaker), np.bincount(speaker, truths[rows])
    usual, has_usual = 2 * lies > sizes, 2 * lies != sizes
    exception = truths[rows] != usual[speaker]
    yield truths
    for _ in range(count):
        version = truths.copy()
        usual[has_usual] = random.permutation(usual[has_usual])
        version[rows] = usual[speaker] ^ exception[np.argsort(speaker + random.random(len(rows)))]
        yield version


def refitting_test(experiment: Experiment, model: Model, tick: Tick) -> dict[str, Any]:
    """Trains and validates afresh on every shuffle."""
    large = len(experiment.clips) > MANY_CLIPS
    if model.many_truths:
        versions = np.column_stack(list(_versions(experiment, 199 if large else 499)))
        scores = held_out(experiment, model, tick, versions).scores
    else:
        experiment = experiment.in_at_most(REFIT_FOLDS)
        versions = np.column_stack(list(_versions(experiment, 39 if large else 99)))
        scores = np.empty(versions.shape)
        for done in range(count := versions.shape[1]):
            step = share_of(tick, done, count)
            scores[:, [done]] = held_out(experiment, model, step, versions[:, [done]]).scores
    scores, versions = scores[experiment.tested].T, versions[experiment.tested].T
    test = _test(versions, rankdata(scores, axis=1), says_lie(scores))
    return {"refitted": True, "folds": experiment.measured_folds, **test}


def fixed_test(experiment: Experiment, scores: np.ndarray) -> dict[str, Any]:
    """For scores that came from elsewhere, or from a network too slow to refit so often."""
    versions = (version[experiment.tested] for version in _versions(experiment, 499))
    scores = scores[experiment.tested]
    test = _test(versions, repeat(rankdata(scores)), repeat(says_lie(scores)))
    return {"refitted": False, "folds": None, **test}


def _versions(experiment: Experiment, count: int) -> Iterator[np.ndarray]:
    speakers = speaker_numbers(experiment.clips)
    return shuffled(experiment.truths, speakers, count, experiment.settings.seed)


def _test(
    versions: Iterable[np.ndarray], ranks: Iterable[np.ndarray], verdicts: Iterable[np.ndarray]
) -> dict[str, Any]:
    """Each version of the truths comes with the ranks of its scores, and whether they say lie."""
    figures = []
    for truths, rank, said in zip(versions, ranks, verdicts, strict=False):
        if 0 < (lies := truths.sum()) < len(truths):
            wins = (rank * truths).sum() - lies * (lies + 1) / 2
            figures.append((wins / (lies * (len(truths) - lies)), (said == truths).mean()))
    auc, accuracy = np.array(list(zip(*figures, strict=True)))
    return {
        "shuffles": len(auc) - 1,
        "p": float((auc >= auc[0] - 1e-12).mean()),
        "auc": against_chance(auc),
        "accuracy": against_chance(accuracy),
    }


def against_chance(figures: np.ndarray) -> dict[str, float]:
    low, high = np.quantile(figures[1:], [0.025, 0.975])
    return {"real": figures[0], "chance": figures[1:].mean(), "low": low, "high": high}
