"""How C4.5 picks a test on a numeric feature (Quinlan 1993, chapter 2, and Quinlan 1996)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

# Figures this close are tied, and the earlier candidate wins.
TIE = 1e-6


@dataclass(frozen=True)
class Cells:
    """The cells of a table that are above their column's least value, or missing.

    Word counts and gesture codes are mostly zeros, so a node tallies only these cells and gets
    the zeros by subtraction.
    """

    row: np.ndarray
    level: np.ndarray

    def of(self, weights: np.ndarray) -> Cells:
        kept = weights[self.row] > 0
        return Cells(self.row[kept], self.level[kept])


class Splitter:
    """Finds tests for one training table.

    Each distinct value of each column is a level, numbered through the whole table in order.
    Missing cells have one further level per column, after all the others.
    """

    def __init__(self, table: np.ndarray, classes: np.ndarray, min_leaf: float) -> None:
        self.classes, self.min_leaf = classes, min_leaf
        self.n_classes = int(classes.max()) + 1
        self.n_columns = table.shape[1]
        least = np.nan_to_num(np.fmin.reduce(table, axis=0))
        row, column = np.nonzero(table != least)
        columns = np.concatenate([np.arange(self.n_columns), column])
        values = np.concatenate([least, table[row, column]])
        order = np.flatnonzero(~np.isnan(values))
        order = order[np.lexsort((values[order], columns[order]))]
        new = np.ones(len(order), bool)
        new[1:] = (np.diff(columns[order]) != 0) | (np.diff(values[order]) != 0)
        self.column, self.value = columns[order][new], values[order][new]
        level = len(self.value) + columns
        level[order] = np.cumsum(new) - 1
        self.first = level[: self.n_columns]
        self.cells = Cells(row, level[self.n_columns :])

    def best(self, cells: Cells, weights: np.ndarray) -> tuple[int, float] | None:
        """The column and threshold with the best gain ratio, of those with average gain or more."""
        totals = np.bincount(self.classes, weights, self.n_classes)
        total = totals.sum()
        if total < 2 * self.min_leaf - TIE or totals.max() > total - TIE:
            return None
        at_level, known = self._tally(cells, weights, totals)
        levels = np.flatnonzero(at_level.sum(axis=0) > TIE)
        running = np.cumsum(at_level, axis=1)
        before_column = (running - at_level)[:, self.first]

        # A cut lies between two neighbouring levels that this node has in one column.
        neighbours = self.column[levels[:-1]] == self.column[levels[1:]]
        lower, upper = levels[:-1][neighbours], levels[1:][neighbours]
        column = self.column[lower]
        left = running[:, lower] - before_column[:, column]
        right = known[:, column] - left
        least = np.clip(0.1 * known.sum(axis=0) / self.n_classes, self.min_leaf, 25)[column]
        cuts = np.flatnonzero(np.minimum(left.sum(axis=0), right.sum(axis=0)) > least - TIE)
        if not len(cuts):
            return None
        column, left, right = column[cuts], left[:, cuts], right[:, cuts]
        gain = (_bits(known)[column] - _bits(left) - _bits(right)) / total

        # Each column offers its best cut, and pays for the number of cuts it chose from.
        tried = np.bincount(column)
        tried = tried[tried > 0]
        starts = np.cumsum(tried) - tried
        tops = np.flatnonzero(gain > np.repeat(np.maximum.reduceat(gain, starts), tried) - TIE)
        offers = tops[np.searchsorted(tops, starts)]
        gain = gain[offers] - np.log2(tried) / total
        offers, gain = offers[gain > TIE], gain[gain > TIE]
        if not len(offers):
            return None
        sizes = np.array([left[:, offers].sum(axis=0), right[:, offers].sum(axis=0)])
        ratio = gain * total / _bits(np.vstack([sizes, total - sizes.sum(axis=0)]))
        ratio[gain < gain.mean() - 1e-3] = 0
        cut = cuts[offers[np.argmax(ratio > ratio.max() - TIE)]]
        return int(self.column[lower[cut]]), self._threshold(lower[cut], upper[cut])

    def _tally(
        self, cells: Cells, weights: np.ndarray, totals: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The weight of each class at each level, and among each column's known values."""
        width = len(self.value) + self.n_columns
        slots = self.classes[cells.row] * width + cells.level
        counts = np.bincount(slots, weights[cells.row], self.n_classes * width).astype(float)
        at_level, missing = np.hsplit(counts.reshape(-1, width), [len(self.value)])
        known = totals[:, None] - missing
        at_level[:, self.first] = known - np.add.reduceat(at_level, self.first, axis=1)
        return at_level, known

    def _threshold(self, lower: int, upper: int) -> float:
        """The greatest value in the whole training table that is not past the cut's middle."""
        values = self.value[lower:upper]
        return float(values[values <= (self.value[lower] + self.value[upper]) / 2 + TIE][-1])


def _bits(weights: np.ndarray) -> np.ndarray:
    """Each column's entropy times its total weight."""
    weights = np.maximum(weights, 0)
    totals = weights.sum(axis=0)
    return (xlogy(totals, totals) - xlogy(weights, weights).sum(axis=0)) / np.log(2)
