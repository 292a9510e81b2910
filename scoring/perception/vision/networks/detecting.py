"""Finds faces, palms or people. The three models differ only in their grids of anchors."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import cv2
import numpy as np
from scipy.special import expit

from scoring.perception.vision.networks.running import Network
from scoring.perception.vision.regions import Region, overlap

SAME_THING = 0.3  # boxes that overlap by more are averaged


class Detection(NamedTuple):
    centre: np.ndarray
    size: np.ndarray
    keypoints: np.ndarray


class Detector:
    def __init__(
        self, name: str, grids: Mapping[int, int], black: float = 0, least: float = 0.5
    ) -> None:
        """`grids` has, for each width of cell in pixels, the number of anchors in a cell."""
        self._network, self._least = Network(name, black), least
        anchors = []
        for width, count in grids.items():
            centres = np.arange(width / 2, self._network.side, width)
            anchors += [(x, y) for y in centres for x in centres for _ in range(count)]
        self._anchors: np.ndarray = np.array(anchors)

    def __call__(self, picture: np.ndarray) -> Iterator[Detection]:
        """Whatever scores enough, the likeliest first."""
        height, width = picture.shape[:2]
        whole, side = Region(width / 2, height / 2, max(width, height)), self._network.side
        raw, logits = self._network(picture, whole, cv2.BORDER_CONSTANT)
        scores = expit(logits.ravel())
        likely = np.flatnonzero(scores >= self._least)
        likely = likely[np.argsort(-scores[likely])]
        pairs = raw[0].reshape(len(scores), -1, 2)[likely]  # centre, size, then keypoints
        points = whole.placed(pairs + self._anchors[likely, None], side)
        points[:, 1] = pairs[:, 1] * whole.side / side
        left = np.flatnonzero((points[:, 1] > 0).all(axis=1))
        while len(left):
            centres, sizes = points[left, 0], points[left, 1]
            same = overlap(centres[0], sizes[0], centres, sizes) > SAME_THING
            mean = np.average(points[left[same]], axis=0, weights=scores[likely[left[same]]])
            yield Detection(mean[0], mean[1], mean[2:])
            left = left[~same]
