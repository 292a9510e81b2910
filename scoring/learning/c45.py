"""The C4.5 decision tree for numeric features (Quinlan 1993), with the defaults of Weka's J48."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from scoring.learning.c45_splits import TIE, Cells, Splitter

# Pruning prefers the simpler tree unless the other is expected to make this many fewer errors.
WORTH_KEEPING = 0.1
# Thousands of texts can grow a chain of tests deeper than Python's stack.
MOST_DEPTH = 200


@dataclass
class Node:
    totals: np.ndarray
    column: int = -1
    threshold: float = 0.0
    children: tuple[Node, ...] = ()

    @property
    def errors(self) -> float:
        return float(self.totals.sum() - self.totals.max())

    def leaves(self) -> list[Node]:
        return [leaf for child in self.children for leaf in child.leaves()] or [self]


class C45(ClassifierMixin, BaseEstimator):
    """Gain-ratio splits, fractional cases for missing values (NaN), and error-based pruning
    with subtree raising. Ties go to the earlier column and the earlier class.

    >>> C45().fit([[0], [0], [1], [1]], ["a", "a", "b", "b"]).predict([[1]]).tolist()
    ['b']
    """

    def __init__(self, confidence: float = 0.25, min_leaf: float = 2) -> None:
        self.confidence = confidence
        self.min_leaf = min_leaf

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        table, y = validate_data(self, X, y, dtype=float, ensure_all_finite="allow-nan")
        self.classes_, classes = np.unique(y, return_inverse=True)
        weights = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight, float)
        grower = _Grower(table, classes, self.min_leaf, self.confidence)
        self.tree_ = grower.prune(grower.grow(grower.splitter.cells, weights), weights)
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self._root_shares() + sum(change for _, change in self._steps(X))

    def predict(self, X: np.ndarray) -> np.ndarray:
        shares = self.predict_proba(X)
        return self.classes_[np.argmax(shares > shares.max(axis=1)[:, None] - TIE, axis=1)]

    def contributions(self, X: np.ndarray) -> np.ndarray:
        """How far the tests on each column moved each row's probability of the last class."""
        moved = np.zeros(np.shape(X))
        for column, change in self._steps(X):
            moved[:, column] += change[:, -1]
        return moved

    def _root_shares(self) -> np.ndarray:
        check_is_fitted(self)
        return self.tree_.totals / self.tree_.totals.sum()

    def _steps(self, X: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        """For each branch, its column and the change that it makes to every row's class shares."""
        table = validate_data(self, X, reset=False, dtype=float, ensure_all_finite="allow-nan")
        yield 0, np.zeros((len(table), len(self.classes_)))
        waiting = [(self.tree_, np.ones(len(table)))]
        while waiting:
            node, weights = waiting.pop()
            if not node.children or not weights.any():
                continue
            size = node.totals.sum()
            parts = _divide(node, table, weights, node.children[0].totals.sum() / size)
            for child, part in zip(node.children, parts, strict=True):
                if child.totals.sum() > TIE:
                    change = child.totals / child.totals.sum() - node.totals / size
                    yield node.column, np.outer(part, change)
                    waiting.append((child, part))


def _divide(
    node: Node, table: np.ndarray, weights: np.ndarray, left_share: float | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The weights that go down each branch. A missing value goes down both, as the others do."""
    values = table[:, node.column]
    left, right = weights * (values <= node.threshold), weights * (values > node.threshold)
    missing = weights - left - right
    if not missing.any():
        return left, right
    if left_share is None:
        known = left.sum() + right.sum()
        left_share = left.sum() / known if known else 0.5
    return left + missing * left_share, right + missing * (1 - left_share)


class _Grower:
    def __init__(
        self, table: np.ndarray, classes: np.ndarray, min_leaf: float, confidence: float
    ) -> None:
        self.table, self.classes, self.confidence = table, classes, confidence
        self.splitter = Splitter(table, classes, min_leaf)
        self.z = NormalDist().inv_cdf(1 - confidence)

    def totals(self, weights: np.ndarray) -> np.ndarray:
        return np.bincount(self.classes, weights)

    def grow(self, cells: Cells, weights: np.ndarray, depth: int = 0) -> Node:
        leaf = Node(self.totals(weights))
        test = self.splitter.best(cells, weights)
        if test is None or depth == MOST_DEPTH:
            return leaf
        node = Node(leaf.totals, *test)
        parts = _divide(node, self.table, weights)
        node.children = tuple(self.grow(cells.of(part), part, depth + 1) for part in parts)
        helps = sum(end.errors for end in node.leaves()) < leaf.errors - 1e-3
        return node if helps else leaf

    def prune(self, node: Node, weights: np.ndarray) -> Node:
        """The best of this subtree, a leaf in its place, and its larger branch in its place."""
        leaf = Node(self.totals(weights))
        if not node.children:
            return leaf
        parts = _divide(node, self.table, weights)
        left, right = map(self.prune, node.children, parts, strict=True)
        node = Node(leaf.totals, node.column, node.threshold, (left, right))
        larger = left if left.totals.sum() > right.totals.sum() + TIE else right
        as_tree = sum(self.expected_errors(end.totals) for end in node.leaves())
        as_branch = self.expected_errors_below(larger, weights)
        if self.expected_errors(leaf.totals) < min(as_tree, as_branch) + WORTH_KEEPING + TIE:
            return leaf
        return self.prune(larger, weights) if as_branch < as_tree + WORTH_KEEPING + TIE else node

    def expected_errors_below(self, node: Node, weights: np.ndarray) -> float:
        if not node.children:
            return self.expected_errors(self.totals(weights))
        parts = _divide(node, self.table, weights)
        return sum(map(self.expected_errors_below, node.children, parts, strict=True))

    def expected_errors(self, totals: np.ndarray) -> float:
        counts = totals.tolist()
        size = sum(counts)
        return self.upper_limit(size, size - max(counts)) if size > TIE else 0.0

    def upper_limit(self, size: float, errors: float) -> float:
        """The upper confidence limit on a leaf's errors: exact for none, Wilson's from one up."""
        if errors < 1:
            for_none = size * (1 - self.confidence ** (1 / size))
            return for_none + errors * (self.upper_limit(size, 1) - for_none)
        if errors + 0.5 >= size:
            return max(size, errors)
        rate, z2 = (errors + 0.5) / size, self.z**2
        spread = self.z * math.sqrt(rate * (1 - rate) / size + z2 / (4 * size**2))
        return size * (rate + z2 / (2 * size) + spread) / (1 + z2 / size)
