"""The plain models of numeric outcomes. Each column of `Task.truths` is fitted on its own."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from projects.refusal import Refusal
from scoring.learning.features import Encoded
from scoring.learning.models import Model
from scoring.learning.ridge import Ridge
from scoring.learning.task import Scored, Task

# In units of the mean eigenvalue. Smaller ones predict wildly with about as many features as rows.
# With larger ones some folds predict nothing but their mean, so that the folds which chance has
# misled dominate the correlation and pull it below zero.
PENALTIES = np.logspace(-1, 1, 9)
# Words make a fit cubic in its rows.
MOST_SPARSE_ROWS = 5000
_NUMBERS_AT_ONCE = 2_000_000

type Table = np.ndarray | sparse.csr_array


@dataclass(frozen=True)
class Sample:
    """What the outcomes in `columns` are learned from: a row for each speaker or each clip."""

    columns: np.ndarray
    pool: sparse.csr_array  # averages the clips' rows into these
    values: np.ndarray
    groups: np.ndarray
    weights: np.ndarray

    @property
    def means(self) -> np.ndarray:
        return self.weights @ self.values / self.weights.sum()


def averaging(units: np.ndarray, rows: np.ndarray, clips: int) -> sparse.csr_array:
    """Turns a row for each clip into a row for each unit, given the units of `rows`."""
    _, unit, sizes = np.unique(units, return_inverse=True, return_counts=True)
    return sparse.csr_array((1 / sizes[unit], (unit, rows)), shape=(len(sizes), clips))


def samples(task: Task) -> Iterator[Sample]:
    """One for each set of outcomes that are missing for the same clips."""
    known = ~np.isnan(task.truths)
    alike: dict[bytes, list[int]] = {}
    for column, pattern in enumerate(np.packbits(known, axis=0).T):
        alike.setdefault(pattern.tobytes(), []).append(column)
    for columns in alike.values():
        rows = np.flatnonzero(known[:, columns[0]])
        if not len(rows):
            continue
        groups = task.groups[rows]
        pool = averaging(groups if task.per_speaker else rows, rows, len(task.train))
        groups = np.unique(groups) if task.per_speaker else groups
        # A speaker's clips are not independent evidence: m of them count as √m.
        weights = 1 / np.sqrt(np.bincount(groups)[groups])
        yield Sample(np.array(columns), pool, pool @ task.truths[:, columns], groups, weights)


def training_mean(task: Task) -> Scored:
    scores = np.full((len(task.test), task.truths.shape[1]), np.nan)
    for sample in samples(task):
        scores[:, sample.columns] = sample.means
    return Scored(scores)


def ridge(task: Task) -> Scored:
    encoded = [block.scaled(task.train) for block in task.blocks]
    scores = np.full((len(task.test), task.truths.shape[1]), np.nan)
    shares = None
    for sample in samples(task):
        scores[:, sample.columns] = sample.means
        train, test = _tables(encoded, task, sample)
        if len(np.unique(sample.groups)) < 3 or not _variance(train):
            continue
        dual = _dual(train, sample)
        centre = train.T @ sample.weights / sample.weights.sum()
        scores[:, sample.columns] += (test @ train.T - train @ centre) @ dual
        if task.explain and sample.columns[0] == 0:
            shares = task.place(encoded, test * (train.T @ dual[:, 0]))
    return Scored(scores, shares)


def _tables(encoded: list[Encoded], task: Task, sample: Sample) -> tuple[Table, Table]:
    """Training and test rows. Each modality has the same total variance, however wide it is."""
    trains, tests = [], []
    for part in encoded:
        seen, test = part.values[task.train], part.values[task.test]
        if isinstance(seen, np.ndarray) and seen.size:
            # One failed measurement, far outside all that training saw, would ruin R².
            test = test.clip(seen.min(axis=0), seen.max(axis=0))
        train = sample.pool @ seen
        scale = variance**-0.5 if (variance := _variance(train)) else 0
        trains.append(train * scale)
        tests.append(test * scale)
    if not any(map(sparse.issparse, trains)):
        return np.hstack(trains), np.hstack(tests)
    if len(sample.values) > MOST_SPARSE_ROWS:
        raise Refusal(
            f"Ridge regression on words trains on at most {MOST_SPARSE_ROWS:,} "
            f"{'speakers' if task.per_speaker else 'clips'}. Choose other features."
        )
    train, test = (sparse.hstack([*map(sparse.csr_array, side)], "csr") for side in (trains, tests))
    return train, test


def _variance(table: Table) -> float:
    """Summed over the columns, and zero where it is only rounding error."""
    variance = (table * table).sum() / table.shape[0] - (table.mean(axis=0) ** 2).sum()
    return float(variance) if variance > 1e-10 else 0.0


def _dual(train: Table, sample: Sample) -> np.ndarray:
    """At each outcome's own penalty: the one that best predicts groups left out in turn."""
    fit = Ridge(train, sample.weights, PENALTIES)
    step = max(_NUMBERS_AT_ONCE // (len(PENALTIES) * len(sample.values)), 1)
    losses = np.hstack(
        [
            np.square(fit.errors(sample.values[:, start : start + step], sample.groups)).sum(axis=1)
            for start in range(0, len(sample.columns), step)
        ]
    )
    return fit.dual(sample.values, np.eye(len(PENALTIES))[:, losses.argmin(axis=0)])


MEAN = Model(training_mean, "", reads="scaled", unit="", many_truths=True)
RIDGE = Model(
    ridge,
    "Ridge regression was fitted to each outcome. Of nine penalties, each training fold chose the "
    "one that best predicted its own speakers, left out in turn. Measures were standardised and "
    "kept within the range seen in training, and any n-grams were weighted by TF-IDF.",
    reads="scaled",
    unit="the prediction",
    many_truths=True,
)
