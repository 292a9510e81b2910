"""One variable's ratings as arrays of codes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from scoring.stats.variables import Scale, Value, Variable

Codes = NDArray[np.intp]


@dataclass(frozen=True)
class Ratings:
    """`item`, `rater` and `level` hold places in `items`, `raters` and `scale.levels`."""

    item: Codes
    rater: Codes
    level: Codes
    items: Sequence[str]
    raters: Sequence[str]
    scale: Scale

    @classmethod
    def of(cls, variable: Variable, items: Sequence[str] = ()) -> Ratings:
        """Variables that are resampled together are given the same `items`."""
        items, raters = items or sorted(set(variable.items)), sorted(set(variable.raters))
        scale = replace(
            variable.scale, levels=variable.scale.levels or sorted(set(variable.values))
        )
        return cls(
            places(variable.items, items),
            places(variable.raters, raters),
            places(variable.values, scale.levels),
            items,
            raters,
            scale,
        )

    @property
    def levels(self) -> int:
        return len(self.scale.levels)

    @cached_property
    def per_item(self) -> Codes:
        return np.bincount(self.item, minlength=len(self.items))

    @cached_property
    def shared(self) -> Codes:
        """The items with two ratings or more."""
        return np.flatnonzero(self.per_item > 1)

    @cached_property
    def on_shared(self) -> NDArray[np.bool_]:
        """For each rating, whether someone else rated its item too."""
        return self.per_item[self.item] > 1

    @cached_property
    def overlapping_raters(self) -> Codes:
        return np.flatnonzero(np.bincount(self.rater[self.on_shared]))

    @cached_property
    def counts(self) -> sparse.csr_array:
        """Items by levels: how many raters chose each."""
        shape = (len(self.items), self.levels)
        return sparse.csr_array((np.ones(len(self.item)), (self.item, self.level)), shape=shape)

    @cached_property
    def agreeing_share(self) -> NDArray[np.float64]:
        """For each shared item, the share of its pairs of raters that agree."""
        raters = self.per_item[self.shared]
        return (self.counts.power(2).sum(axis=1)[self.shared] - raters) / (raters * (raters - 1))

    def pair(self, first: int, second: int) -> tuple[Codes, Codes, Codes]:
        """The items that both raters rated, and the level that each gave them."""
        given = np.full((2, len(self.items)), -1)
        for row, rater in zip(given, (first, second), strict=True):
            theirs = self.rater == rater
            row[self.item[theirs]] = self.level[theirs]
        items = np.flatnonzero((given >= 0).all(axis=0))
        return items, given[0, items], given[1, items]

    def one_against_rest(self, level: int) -> Ratings:
        chosen = (self.level == level).astype(np.intp)
        return replace(self, level=chosen, scale=Scale("nominal", (0, 1)))


def places(values: Sequence[Value], order: Sequence[Value]) -> Codes:
    place = {value: index for index, value in enumerate(order)}
    return np.fromiter(map(place.__getitem__, values), np.intp, len(values))
