"""What can be scored with no behaviour at all."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from scoring.learning.dataset import Example
from scoring.learning.features import words
from scoring.learning.folds import speaker_numbers
from scoring.learning.models import balancing_weights
from scoring.learning.validation import Experiment

# With more distinct numbers than this, a fact is cut at its quartiles.
MOST_NUMERIC_LEVELS = 6
NOT_GIVEN = "not given"


@dataclass(frozen=True)
class Fact:
    """Something known about each clip, such as its speaker's sex or its length."""

    name: str
    kind: str  # attribute, length or format
    values: np.ndarray  # numbers with NaN, or text

    def levels(self, train: np.ndarray) -> np.ndarray:
        if self.values.dtype != float:
            return self.values
        seen = self.values[train][~np.isnan(self.values[train])]
        cuts = np.unique(np.quantile(seen, [0.25, 0.5, 0.75])) if len(seen) else np.zeros(1)
        names = [f"up to {cut:.4g}" for cut in cuts] + [f"over {cuts[-1]:.4g}", NOT_GIVEN]
        places = np.where(np.isnan(self.values), -1, np.searchsorted(cuts, self.values))
        return np.array(names, object)[places]


def facts_about(clips: Sequence[Example], tested: np.ndarray) -> Iterator[Fact]:
    """Those that differ between the tested clips."""
    names = sorted({name for clip in clips for name in clip.attributes})
    facets = sorted({name for clip in clips for name in clip.file_format})
    columns: list[tuple[str, str, list]] = [
        *((name, "attribute", [clip.attributes.get(name) for clip in clips]) for name in names),
        ("topic", "attribute", [clip.topic for clip in clips]),
        ("clip length in seconds", "length", [clip.duration for clip in clips]),
        ("number of words", "length", [len(words(clip.transcript)) for clip in clips]),
        *(("file format", "format", [c.file_format.get(name) for c in clips]) for name in facets),
    ]
    for name, kind, column in columns:
        texts = ["" if value is None else str(value).strip() for value in column]
        if len({texts[row] for row in tested}) > 1:
            yield Fact(name, kind, _typed(texts))


def _typed(texts: list[str]) -> np.ndarray:
    try:
        numbers = [float(text.replace(",", ".")) if text else math.nan for text in texts]
        if len(set(texts) - {""}) > MOST_NUMERIC_LEVELS and not np.isinf(numbers).any():
            return np.array(numbers)
    except ValueError:
        pass
    return np.array([text or NOT_GIVEN for text in texts], object)


def from_facts(experiment: Experiment, facts: Iterable[Fact]) -> np.ndarray:
    """Adds up their log-odds, for the several facts that make a file's format."""
    return expit(sum(logit(_from_fact(experiment, fact)) for fact in facts)).round(9)


def _from_fact(experiment: Experiment, fact: Fact) -> np.ndarray:
    """The share of lies among the training clips at the same level, on the model's own folds.

    A level that training never saw is judged by the levels that only one group there has.
    """
    scores = np.full(len(experiment.clips), np.nan)
    for fold in experiment.folds:
        numbers: dict[str, int] = {}
        levels = np.array([numbers.setdefault(v, len(numbers)) for v in fact.levels(fold.train)])
        seen, truths = levels[fold.train], experiment.truths[fold.train]
        weights = balancing_weights(truths)
        tally = np.array([np.bincount(seen, w, len(numbers)) for w in (weights * truths, weights)])
        holders = np.unique(experiment.groups[fold.train] * len(numbers) + seen) % len(numbers)
        groups_with = np.bincount(holders, minlength=len(numbers))
        tally[:, groups_with == 0] = tally[:, groups_with == 1].sum(axis=1, keepdims=True)
        lies, total = tally[:, levels[fold.test]]
        scores[fold.test] = (lies + 0.5) / (total + 1)
    return scores


def from_majority(clips: Sequence[Example]) -> np.ndarray:
    return np.full(len(clips), np.mean([bool(clip.deceptive) for clip in clips]))


def from_identity(clips: Sequence[Example]) -> np.ndarray | None:
    """The share of lies among the same speaker's other clips; one half if there are none.

    None where identity gives nothing away. If speakers lie as often as not, a clip's fellows
    lean the other way only because it is missing from them.
    """
    speakers, lie = speaker_numbers(clips), np.array([clip.deceptive for clip in clips], float)
    scores = (np.bincount(speakers, lie)[speakers] - lie + 0.5) / np.bincount(speakers)[speakers]
    return scores if (scores - 0.5) @ (lie - 0.5) > 0 else None
