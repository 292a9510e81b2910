"""MediaPipe's face, hand and pose models on LiteRT, from pixels to points in pixels.

MediaPipe's own package is not used to run them. Its releases for current Pythons report usage to
its maker, and have neither these models nor a way to follow a face of our choice.
"""

from collections.abc import Iterator

import numpy as np

from scoring.perception.vision.frames import cut_out
from scoring.perception.vision.networks.detecting import Detector
from scoring.perception.vision.networks.limbs import Body, Hands
from scoring.perception.vision.networks.mesh import Mesh
from scoring.perception.vision.regions import Region

SMALLEST_TILE = 320  # the detector sees 192 pixels, so smaller tiles show it little more
TILE_OVERLAP = 0.25


class Networks:
    def __init__(self) -> None:
        self._detector = Detector(
            "face_detection/face_detection_full_range_sparse", {4: 1}, black=-1, least=0.6
        )
        self.mesh, self.hands, self.body = Mesh(), Hands(), Body()

    def faces(self, picture: np.ndarray, *, closely: bool) -> Iterator[Region]:
        """`closely` also searches ever smaller tiles, where a small face looks large."""
        for tile, corner in _tiles(picture) if closely else [(picture, np.zeros(2))]:
            for found in self._detector(tile):
                x, y = found.centre + corner
                yield Region(x, y, found.size[0])

    def settled_mesh(self, picture: np.ndarray, region: Region) -> np.ndarray | None:
        """From a rough region: a first mesh gives the region for a good one."""
        rough = self.mesh(picture, region)
        return None if rough is None else self.mesh(picture, Region.around(rough))


def _tiles(picture: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    yield picture, np.zeros(2)
    height, width = picture.shape[:2]
    side = max(height, width) // 2
    while True:
        for top in _starts(height, side):
            for left in _starts(width, side):
                yield cut_out(picture, left, top, left + side, top + side)
        side //= 2
        if side < SMALLEST_TILE:
            return


def _starts(length: int, side: int) -> np.ndarray:
    spare = max(length - side, 0)
    return np.linspace(0, spare, 1 + int(np.ceil(spare / (side * (1 - TILE_OVERLAP)))))
