"""Hands and pose. Each is detected once, and then sought where the last picture had it."""

from itertools import islice

import numpy as np
from scipy.special import expit

from scoring.perception.vision.networks.detecting import Detection, Detector
from scoring.perception.vision.networks.running import Network
from scoring.perception.vision.regions import Region, direction, fitted, overlap, rotation

LIKELY = 0.5
SAME_HAND = 0.5  # regions that overlap by more
LOWER_HAND = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]  # without the fingers' ends
POSE_POINTS = 33  # two more follow: between the hips, and above the head
HEAT_REACH = 3  # cells of the heat map, on each side of a point


class Hands:
    def __init__(self) -> None:
        self._detector = Detector("palm_detection/palm_detection_full", {8: 2, 16: 6})
        self._network = Network("hand_landmark/hand_landmark_full")
        self._regions: list[Region] = []

    def forget(self) -> None:
        self._regions = []

    def __call__(self, picture: np.ndarray) -> list[np.ndarray]:
        regions = self._regions
        if len(regions) < 2:
            regions = regions + [_around_palm(x) for x in islice(self._detector(picture), 2)]
        distinct: list[Region] = []
        for region in regions:
            if not any(_same_hand(region, other) for other in distinct):
                distinct.append(region)
        hands = []
        for region in distinct:
            points, presence, *_ = self._network(picture, region)
            if presence.item() > LIKELY:
                hands.append(region.placed(points.reshape(-1, 3)[:, :2], self._network.side))
        self._regions = [_around_hand(hand) for hand in hands]
        return hands


class Body:
    def __init__(self) -> None:
        self._detector = Detector("pose_detection/pose_detection", {8: 2, 16: 2, 32: 6}, black=-1)
        self._network = Network("pose_landmark/pose_landmark_full")
        self._region: Region | None = None

    def forget(self) -> None:
        self._region = None

    def __call__(self, picture: np.ndarray) -> np.ndarray | None:
        """Each point of the pose as x, y and visibility."""
        region, self._region = self._region, None
        if region is None:
            if (found := next(self._detector(picture), None)) is None:
                return None
            region = _around_body(*found.keypoints[:2])
        raw, presence, _, heat, _ = self._network(picture, region)
        if presence.item() <= LIKELY:
            return None
        raw = raw.reshape(-1, 5)
        points = region.placed(_refined(raw[:, :2] / self._network.side, heat[0]), 1)
        self._region = _around_body(*points[POSE_POINTS : POSE_POINTS + 2])
        return np.column_stack([points, expit(raw[:, 3])])[:POSE_POINTS]


def _upright(low: np.ndarray, high: np.ndarray) -> float:
    return direction(low, high) + np.pi / 2


def _widened(centre: np.ndarray, size: np.ndarray, angle: float, rise: float, by: float) -> Region:
    x, y = centre + rotation(angle) @ [0, -rise * size[1]]
    return Region(x, y, by * size.max(), angle)


def _around_palm(palm: Detection) -> Region:
    return _widened(palm.centre, palm.size, _upright(*palm.keypoints[[0, 2]]), rise=0.5, by=2.6)


def _around_hand(hand: np.ndarray) -> Region:
    angle = _upright(hand[0], hand[[5, 9, 9, 13]].mean(axis=0))
    return _widened(*fitted(hand[LOWER_HAND], angle), angle, rise=0.1, by=2)


def _around_body(hips: np.ndarray, top: np.ndarray) -> Region:
    return Region(hips[0], hips[1], 2.5 * float(np.linalg.norm(top - hips)), _upright(hips, top))


def _same_hand(one: Region, other: Region) -> bool:
    sizes = np.full(2, one.side), np.full(2, other.side)
    return bool(overlap(np.array(one[:2]), sizes[0], np.array(other[:2]), sizes[1]) > SAME_HAND)


def _refined(points: np.ndarray, heat: np.ndarray) -> np.ndarray:
    """Each point, as a share of the input, moved to the middle of any strong heat around it."""
    side, refined = len(heat), points.copy()
    for number, cell in enumerate((points * side).astype(int)):
        if cell.min() < 0 or cell.max() >= side:
            continue
        (left, top), (right, bottom) = np.maximum(cell - HEAT_REACH, 0), cell + HEAT_REACH + 1
        near = expit(heat[top:bottom, left:right, number])
        if near.max() >= LIKELY:
            y, x = (np.indices(near.shape) * near).sum(axis=(1, 2)) / near.sum()
            refined[number] = (left + x) / side, (top + y) / side
    return refined
