"""A random forest shaped like Weka's: 100 unpruned trees, trying log2(features) + 1 at each node.

At this size of data scikit-learn's forest spends most of its time checking arguments, so its trees
are bagged here. On a truth of 0 or 1, a regression tree splits by Gini impurity.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.tree import DecisionTreeRegressor

TREES = 100


class Forest:
    def __init__(self, seed: int) -> None:
        self.random = np.random.RandomState(seed)

    def fit(self, table: np.ndarray, truths: np.ndarray, sample_weight: np.ndarray) -> Forest:
        self.typical = np.nanmean(table, axis=0)
        grown = self._grow(table, truths, sample_weight, draws=len(table))
        self.trees = [tree for tree, _ in islice(grown, TREES)]
        return self

    def predict_proba(self, table: np.ndarray) -> np.ndarray:
        rows = self._filled(table)
        lie = np.mean([tree.tree_.predict(rows).ravel() for tree in self.trees], axis=0)
        return np.column_stack([1 - lie, lie])

    def contributions(self, table: np.ndarray) -> np.ndarray:
        """How far the tests on each column moved each row's score, on average over the trees."""
        rows, moved = self._filled(table), np.zeros(table.shape)
        for tree in self.trees:
            paths = sparse.coo_array(tree.tree_.decision_path(rows))
            step = np.flatnonzero(np.diff(paths.row) == 0)
            parent, child, value = paths.col[step], paths.col[step + 1], tree.tree_.value.ravel()
            change = value[child] - value[parent]
            np.add.at(moved, (paths.row[step], tree.tree_.feature[parent]), change)
        return moved / TREES

    def leave_one_out(self, table: np.ndarray, truths: np.ndarray) -> np.ndarray:
        """Each row's score from 100 trees grown on bootstrap samples of the other rows.

        A sample of n - 1 rows that happens to miss a row is a bootstrap sample of the others, so
        about 350 trees do the work of 100 for every row.
        """
        total, votes = np.zeros(len(table)), np.zeros(len(table))
        self.typical = np.nanmean(table, axis=0)
        grown = self._grow(table, truths, np.ones(len(table)), draws=len(table) - 1)
        rows = self._filled(table)
        while votes.min() < TREES:
            tree, drawn = next(grown)
            counts = (drawn == 0) & (votes < TREES)
            total += counts * tree.tree_.predict(rows).ravel()
            votes += counts
        return total / TREES

    def _grow(
        self, table: np.ndarray, truths: np.ndarray, weights: np.ndarray, draws: int
    ) -> Iterator[tuple[DecisionTreeRegressor, np.ndarray]]:
        rows, tried = np.asfortranarray(self._filled(table)), int(np.log2(table.shape[1])) + 1
        while True:
            drawn = np.bincount(self.random.randint(len(rows), size=draws), minlength=len(rows))
            tree = DecisionTreeRegressor(max_features=tried, random_state=self.random)
            with config_context(skip_parameter_validation=True, assume_finite=True):
                tree.fit(rows, truths, sample_weight=drawn * weights, check_input=False)
            yield tree, drawn

    def _filled(self, table: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(np.where(np.isnan(table), self.typical, table), np.float32)
