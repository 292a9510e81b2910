"""Turned squares and boxes in a picture."""

from typing import NamedTuple

import numpy as np

from scoring.perception.vision.anatomy import OUTER_EYE


class Region(NamedTuple):
    """A square in pixels, turned clockwise by `angle` radians."""

    x: float
    y: float
    side: float
    angle: float = 0

    @classmethod
    def around(cls, mesh: np.ndarray) -> Region:
        (x, y), size = fitted(mesh[:, :2], 0)
        return cls(x, y, size.max(), direction(*mesh[OUTER_EYE]))

    def meets(self, other: Region) -> bool:
        """Whether the two are so close that they must be one face."""
        return np.hypot(self.x - other.x, self.y - other.y) < max(self.side, other.side) / 2

    def matrix(self, side: int) -> np.ndarray:
        """The affine map to the picture from an upright copy of the square, `side` pixels wide."""
        axes = rotation(self.angle) * self.side
        return np.column_stack([axes / side, (self.x, self.y) - axes.sum(axis=1) / 2])

    def placed(self, points: np.ndarray, side: int) -> np.ndarray:
        """Points of such a copy, in the picture."""
        matrix = self.matrix(side)
        return points @ matrix[:, :2].T + matrix[:, 2]


def rotation(angle: float) -> np.ndarray:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def direction(start: np.ndarray, end: np.ndarray) -> float:
    return float(np.arctan2(end[1] - start[1], end[0] - start[0]))


def fitted(points: np.ndarray, angle: float) -> tuple[np.ndarray, np.ndarray]:
    """The centre and size of the least box at that angle which holds the points."""
    turn = rotation(angle)
    upright = points @ turn
    low, high = upright.min(axis=0), upright.max(axis=0)
    return turn @ (low + high) / 2, high - low


def overlap(
    centre: np.ndarray, size: np.ndarray, centres: np.ndarray, sizes: np.ndarray
) -> np.ndarray:
    """Intersection over union, of one upright box with others."""
    high = np.minimum(centre + size / 2, centres + sizes / 2)
    low = np.maximum(centre - size / 2, centres - sizes / 2)
    shared = np.maximum(high - low, 0).prod(axis=-1)
    return shared / (size.prod() + sizes.prod(axis=-1) - shared)
