"""The 478 points of a face. The model places 468, then looks again at the lips and each eye."""

from typing import Any

import cv2
import numpy as np

from scoring.perception.vision.networks.running import Network, sampled
from scoring.perception.vision.regions import Region, direction, fitted, rotation

MARGIN = 1.5  # the network was trained on faces that fill two thirds of its input
EYE_OUTLINE = 16  # the first of an eye's points, from which its iris takes its depth
CLOSE_UP = "Landmarks2TransformMatrix"


class Mesh:
    def __init__(self) -> None:
        operations: dict[str, Any] = {
            CLOSE_UP: _close_up,
            "TransformTensorBilinear": _features_in,
            "TransformLandmarks": _placed_back,
        }
        self._network = Network("face_landmark/face_landmark_with_attention", operations=operations)
        stages = self._network.stages
        self._lips, *self._eyes = (
            x.options["subset_idxs"] for x in stages if x.operation == CLOSE_UP
        )

    def __call__(self, picture: np.ndarray, region: Region) -> np.ndarray | None:
        region, side = region._replace(side=region.side * MARGIN), self._network.side
        rough, lips, *eyes, presence = self._network(picture, region)
        if presence.item() <= 0:
            return None
        mesh = rough.reshape(-1, 3).astype(float)
        mesh[self._lips, :2] = lips.reshape(-1, 2)
        for numbers, eye, iris in zip(self._eyes, eyes[:2], eyes[2:], strict=True):
            mesh[numbers, :2] = eye.reshape(-1, 2)
            depth = mesh[numbers[:EYE_OUTLINE], 2].mean()
            mesh = np.vstack([mesh, np.insert(iris.reshape(-1, 2), 2, depth, axis=1)])
        return np.column_stack([region.placed(mesh[:, :2], side), mesh[:, 2] * region.side / side])


def _close_up(mesh: np.ndarray, **options: Any) -> list[np.ndarray]:
    """The matrix from an upright close-up of some points to the face's map of features."""
    points = mesh[0, :, :2]
    angle = direction(points[options["left_rotation_idx"]], points[options["right_rotation_idx"]])
    centre, size = fitted(points[options["subset_idxs"]], angle)
    axes = rotation(angle) * size * [options["scale_x"], options["scale_y"]]
    matrix = np.eye(4, dtype=np.float32)
    matrix[:2, :2] = axes / [options["output_width"], options["output_height"]]
    matrix[:2, 3] = centre - axes.sum(axis=1) / 2
    return [matrix[None]]


def _features_in(features: np.ndarray, matrix: np.ndarray, **options: Any) -> list[np.ndarray]:
    affine = matrix[0][:2, [0, 1, 3]]
    affine[:, 2] += affine[:, :2].sum(axis=1) / 2 - 0.5  # from cells' corners to their centres
    return [sampled(features[0], affine, options["output_width"], cv2.BORDER_CONSTANT)[None]]


def _placed_back(points: np.ndarray, matrix: np.ndarray) -> list[np.ndarray]:
    return [points @ matrix[0, :2, :2].T + matrix[0, :2, 3]]
