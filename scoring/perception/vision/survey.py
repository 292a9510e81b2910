"""A first, quick look at a video: who is in view, when, and whose mouth moves.

No face is recognised. Sightings are joined by where they are and by their colours.
"""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from scoring.perception.vision import anatomy
from scoring.perception.vision.frames import Pace, cut_out
from scoring.perception.vision.regions import Region
from scoring.perception.vision.tracks import MOST_FACES

if TYPE_CHECKING:
    from scoring.perception.vision.networks import Networks

RATE = 5
SEARCH_RATE, CLOSE_SEARCH_RATE = 2.5, 0.5
SMALLEST_FACE = 24  # pixels; in less, an eye is two pixels wide
SHORTEST_TAKE = 3  # sightings; fewer are mostly not faces
CUT, ALIKE = 0.75, 0.8  # likeness below the first ends a take; above the second joins two
MOUTH_JITTER, MOUTH_STEP = 0.01, 0.08  # of the eye distance


@dataclass
class Take:
    """One face, seen without a break."""

    colours: np.ndarray  # summed over the sightings
    latest_colours: np.ndarray
    opening: float
    speech: float = 0
    sightings: array = field(default_factory=lambda: array("f"))  # time, then a Region

    @property
    def path(self) -> np.ndarray:
        return np.array(self.sightings).reshape(-1, 5)

    @property
    def region(self) -> Region:
        return Region(*self.sightings[-4:])

    @property
    def start(self) -> float:
        return self.sightings[0]

    @property
    def end(self) -> float:
        return self.sightings[-5]

    def add(self, time: float, mesh: np.ndarray, colours: np.ndarray) -> None:
        opening = _opening(mesh)
        self.speech += float(np.clip(abs(opening - self.opening) - MOUTH_JITTER, 0, MOUTH_STEP))
        self.opening, self.latest_colours = opening, colours
        self.colours = self.colours + colours
        self.sightings.extend([time, *Region.around(mesh)])


@dataclass
class Face:
    """Takes that seem to show one person."""

    takes: list[Take]
    colours: np.ndarray

    @property
    def seconds(self) -> float:
        return sum(take.end - take.start + 1 / RATE for take in self.takes)

    @property
    def prominence(self) -> float:
        """Mostly how much the mouth moves. Time in view decides between silent faces, and size
        counts a little, as the camera favours the speaker and small faces jitter.
        """
        return sum(
            (take.speech + MOUTH_JITTER / 10 * len(path := take.path))
            * float(np.sqrt(path[:, 3].mean()))
            for take in self.takes
        )

    def is_beside(self, take: Take) -> bool:
        return any(own.start <= take.end and take.start <= own.end for own in self.takes)


def survey(networks: Networks, pictures: Iterable[tuple[float, np.ndarray]]) -> list[Face]:
    """The faces, the likeliest speaker first."""
    search, close_search = Pace(SEARCH_RATE), Pace(CLOSE_SEARCH_RATE)
    running: list[Take] = []
    ended: list[Take] = []
    for time, picture in pictures:
        before, running = running, []
        for take in before:
            if _follow(networks, time, picture, take, running):
                running.append(take)
            elif len(take.path) >= SHORTEST_TAKE:
                ended.append(take)
        if search.due(time) or len(running) < len(before):
            found = networks.faces(picture, closely=close_search.due(time))
            for region in sorted(found, key=lambda region: -region.side):
                if new := _begin(networks, time, picture, region, running):
                    running.append(new)
    ended += [take for take in running if len(take.path) >= SHORTEST_TAKE]
    return joined(ended)


def joined(takes: list[Take]) -> list[Face]:
    faces: list[Face] = []
    for take in sorted(takes, key=lambda take: take.start - take.end):
        alike = [
            (score, number)
            for number, face in enumerate(faces)
            if (score := likeness(face.colours, take.colours)) > ALIKE and not face.is_beside(take)
        ]
        if alike:
            face = faces[max(alike)[1]]
            face.takes.append(take)
            face.colours = face.colours + take.colours
        else:
            faces.append(Face([take], take.colours))
    return sorted(faces, key=lambda face: -face.prominence)


def likeness(one: np.ndarray, other: np.ndarray) -> float:
    """The Bhattacharyya coefficient of two sets of colour counts: 1 where they are the same."""
    return float(np.sqrt(one * other).sum() / np.sqrt(one.sum() * other.sum()))


def _follow(
    networks: Networks, time: float, picture: np.ndarray, take: Take, others: list[Take]
) -> bool:
    mesh = networks.mesh(picture, take.region)
    if mesh is None or not _is_free(region := Region.around(mesh), others):
        return False
    colours = _colours(picture, region)
    if likeness(colours, take.latest_colours) < CUT:
        return False
    take.add(time, mesh, colours)
    return True


def _begin(
    networks: Networks, time: float, picture: np.ndarray, region: Region, others: list[Take]
) -> Take | None:
    if len(others) >= MOST_FACES or any(region.meets(take.region) for take in others):
        return None
    mesh = networks.settled_mesh(picture, region)
    if mesh is None or not _is_free(region := Region.around(mesh), others):
        return None
    colours = _colours(picture, region)
    take = Take(np.zeros_like(colours), colours, _opening(mesh))
    take.add(time, mesh, colours)
    return take


def _is_free(region: Region, others: list[Take]) -> bool:
    return region.side >= SMALLEST_FACE and not any(region.meets(take.region) for take in others)


def _opening(mesh: np.ndarray) -> float:
    lips = np.linalg.norm(mesh[anatomy.UPPER_LIP] - mesh[anatomy.LOWER_LIP])
    return float(lips / np.linalg.norm(np.subtract(*mesh[anatomy.OUTER_EYE])))


def _colours(picture: np.ndarray, region: Region) -> np.ndarray:
    """The share of each of 216 colours in the hair, the face and the collar."""
    x, y, side, _ = region
    shares = []
    for top, bottom in ((-0.75, -0.35), (-0.35, 0.5), (0.5, 1.1)):
        part, _ = cut_out(picture, x - side / 2, y + top * side, x + side / 2, y + bottom * side)
        step = max(1, int(side) // 48)
        levels = part[::step, ::step].reshape(-1, 3).astype(int) * 6 // 256
        shares.append(np.bincount(levels @ [36, 6, 1], minlength=216) / len(levels))
    return np.concatenate(shares)
