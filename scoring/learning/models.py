"""The models that a run can name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from projects.refusal import Refusal
from scoring.learning.c45 import C45
from scoring.learning.choices import (
    DECLARED_MODELS,
    DECLARED_OUTCOME_MODELS,
    NETWORKS,
    Settings,
    without_neural_extra,
)
from scoring.learning.dataset import Example
from scoring.learning.forest import Forest
from scoring.learning.fusion import fused
from scoring.learning.task import Scored, Task


@dataclass(frozen=True)
class Model:
    score: Callable[[Task], Scored]
    method: str
    reads: str  # the method of a block that gives its columns: scaled or raw
    unit: str  # of its contributions; empty if it gives none
    many_truths: bool = False  # whether it fits every shuffle of the truths in one pass
    # What `method` cannot know before it meets the clips.
    details: Callable[[Sequence[Example], Settings], str] = lambda clips, settings: ""


def model_named(name: str, numeric: bool = False) -> Model:
    if name in NETWORKS and (message := without_neural_extra()):
        raise Refusal(message)
    return resolve_name((DECLARED_OUTCOME_MODELS if numeric else DECLARED_MODELS)[name][1])


def balancing_weights(truths: np.ndarray) -> np.ndarray:
    """Weights that average 1 and give each truth half of the total."""
    classes = truths.astype(int)
    return len(classes) / 2 / np.bincount(classes)[classes]


def _linear(make: Callable[[int], LogisticRegression | LinearSVC]) -> Callable[[Task], Scored]:
    def score(task: Task) -> Scored:
        encoded = [block.scaled(task.train) for block in task.blocks]
        table = sparse.hstack([sparse.csr_array(part.values) for part in encoded], format="csr")
        if not table.shape[1]:
            return _undecided(task)
        # liblinear takes no other indices.
        table.indices, table.indptr = table.indices.astype(np.int32), table.indptr.astype(np.int32)
        truths, test, fitted = task.truths[:, 0], table[task.test], make(task.seed)
        fitted.fit(table[task.train], truths, sample_weight=balancing_weights(truths))
        shares = task.place(encoded, test * fitted.coef_[0]) if task.explain else None
        return Scored(expit(fitted.decision_function(test))[:, None], shares)

    return score


def _trees(make: Callable[[int], C45 | Forest]) -> Callable[[Task], Scored]:
    def score(task: Task) -> Scored:
        encoded = [block.raw(task.train) for block in task.blocks]
        table = np.hstack([part.values for part in encoded])
        if not table.shape[1]:
            return _undecided(task)
        truths, test = task.truths[:, 0], table[task.test]
        weights = balancing_weights(truths) if task.balanced else np.ones(len(truths))
        fitted = make(task.seed).fit(table[task.train], truths, sample_weight=weights)
        shares = task.place(encoded, fitted.contributions(test)) if task.explain else None
        return Scored(fitted.predict_proba(test)[:, 1:], shares)

    return score


def _undecided(task: Task) -> Scored:
    """For a fold whose training clips leave no feature to learn from."""
    width = sum(len(block.names) for block in task.blocks)
    return Scored(np.full((len(task.test), 1), 0.5), sparse.csr_array((len(task.test), width)))


_TF_IDF = "N-grams in at least two training clips were weighted by TF-IDF."
_COUNTS = "N-grams that occurred more than 10 times in the training clips were counted."

FUSED = Model(
    fused,
    "A ridge discriminant was fitted to each modality, averaged over seven penalties and "
    "calibrated on groups left out within the training fold. The modalities' log-odds were "
    f"added and calibrated again, with lies and truths taken as equally common. {_TF_IDF}",
    reads="scaled",
    unit="log-odds",
    many_truths=True,
)
LOGISTIC = Model(
    _linear(lambda seed: LogisticRegression(max_iter=1000)),
    f"Logistic regression (L2 penalty, C = 1) weighed lies and truths equally. {_TF_IDF}",
    reads="scaled",
    unit="log-odds",
)
SVM = Model(
    _linear(lambda seed: LinearSVC(random_state=seed % 2**32, max_iter=10_000)),
    "A linear support vector machine (C = 1) weighed lies and truths equally. Its score is the "
    f"logistic function of its margin, and is not calibrated. {_TF_IDF}",
    reads="scaled",
    unit="margin",
)
TREE = Model(
    _trees(lambda seed: C45()),
    "A C4.5 decision tree was pruned at confidence 0.25, with at least two clips in a leaf. "
    + _COUNTS,
    reads="raw",
    unit="score",
)
FOREST = Model(
    _trees(Forest),
    f"A random forest of 100 trees tried log2(features) + 1 features at each node. {_COUNTS}",
    reads="raw",
    unit="score",
)
