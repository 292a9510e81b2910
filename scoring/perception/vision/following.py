"""The second look at a video: the chosen face at full rate, and that person's arms and hands."""

from collections.abc import Collection, Iterable, Iterator
from itertools import permutations
from typing import TYPE_CHECKING

import numpy as np

from scoring.perception.vision import anatomy, tracks
from scoring.perception.vision.frames import Pace, cut_out
from scoring.perception.vision.regions import Region
from scoring.perception.vision.survey import RATE, Face, Take

if TYPE_CHECKING:
    from scoring.perception.vision.networks import Networks

# In face heights from the face's centre: as far as a seated or standing speaker gestures.
REACH_SIDEWAYS, REACH_UP, REACH_DOWN = 2.5, 1.2, 4
WRIST_SLACK = 1.2  # a hand further than this from both wrists is another's, or no hand
NOSE, ARMS = 0, [[12, 14, 16], [11, 13, 15]]  # among the points of the pose
TOLERANCE = 0.01  # seconds; a sighting's time is stored with little precision


class Schedule:
    """Which takes are on screen, for times that only advance."""

    def __init__(self, faces: list[Face]) -> None:
        listed = [(number, take) for number, face in enumerate(faces, 1) for take in face.takes]
        self.coming = sorted(enumerate(listed), key=lambda entry: -entry[1][1].start)
        self.running: list[tuple[int, int, Take, np.ndarray]] = []

    def at(self, time: float) -> Iterator[tuple[int, int, Region]]:
        """The face's number, the take's number and the region, the likeliest speaker first."""
        while self.coming and self.coming[-1][1][1].start <= time + TOLERANCE:
            serial, (number, take) = self.coming.pop()
            self.running.append((number, serial, take, take.path.T.copy()))
        self.running = [each for each in self.running if time <= each[2].end + 0.9 / RATE]
        for number, serial, _, path in sorted(self.running, key=lambda each: each[:2]):
            last = max(0, int(np.searchsorted(path[0], time + TOLERANCE)) - 1)
            yield number, serial, Region(*path[1:, last])


def follow(
    networks: Networks,
    pictures: Iterable[tuple[float, np.ndarray]],
    faces: list[Face],
    chosen: Collection[int],
) -> Iterator[np.ndarray]:
    """One row of the tracks for each picture. Faces are numbered from 1."""
    schedule, hand_pace = Schedule(faces), Pace(tracks.HAND_RATE)
    latest: Region | None = None
    anchor: Region | None = None
    for time, picture in pictures:
        rows = tracks.blank_rows(1)
        row = rows[0]
        row["time"] = time
        in_view = list(schedule.at(time))
        for slot, (number, _, region) in enumerate(in_view[: tracks.MOST_FACES]):
            row["faces"][slot] = number, *region[:3]
        take, sighted = next((each[1:] for each in in_view if each[0] in chosen), (-1, None))
        mesh = None if sighted is None else _mesh(networks, picture, sighted, latest)
        latest = None if mesh is None else Region.around(mesh)
        if mesh is not None:
            row["take"] = take
            row["mesh"], row["centre"], row["size"], row["angles"] = anatomy.head_frame(mesh)
        if latest and hand_pace.due(time):
            # The hand networks follow from frame to frame, so their view must hold still.
            if not (anchor and anchor.meets(latest) and 0.75 < anchor.side / latest.side < 1.33):
                anchor = latest
                networks.body.forget()
                networks.hands.forget()
            row["sought_hands"] = True
            row["arms"], row["hands"] = _limbs(networks, picture, anchor, latest)
        yield rows


def _mesh(
    networks: Networks, picture: np.ndarray, sighted: Region, latest: Region | None
) -> np.ndarray | None:
    mesh = networks.mesh(picture, latest) if latest and latest.meets(sighted) else None
    return networks.settled_mesh(picture, sighted) if mesh is None else mesh


def _limbs(
    networks: Networks, picture: np.ndarray, anchor: Region, face: Region
) -> tuple[np.ndarray, np.ndarray]:
    x, y, side, _ = anchor
    wide = REACH_SIDEWAYS * side
    view, corner = cut_out(picture, x - wide, y - REACH_UP * side, x + wide, y + REACH_DOWN * side)
    arms = np.full((2, 3, 3), np.nan)
    if (body := networks.body(view)) is not None:
        # A point beyond the picture is the network's guess.
        body[((body[:, :2] < 0) | (body[:, :2] > view.shape[1::-1])).any(axis=1), 2] = 0
        body[:, :2] += corner
        if face.meets(Region(body[NOSE, 0], body[NOSE, 1], face.side)):
            arms = body[ARMS]
        else:
            networks.body.forget()  # it was another person
    return arms, owned([hand + corner for hand in networks.hands(view)], arms[:, 2, :2], face)


def owned(found: list[np.ndarray], wrists: np.ndarray, face: Region) -> np.ndarray:
    """The speaker's right and left hands, by the nearest wrist or else by the side of the face."""
    hands = np.full((2, anatomy.HAND_POINTS, 2), np.nan)
    slack = WRIST_SLACK * face.side
    if np.isnan(wrists).any():
        wrists, slack = face[:2] + face.side * np.array([[-1, 2], [1, 2]]), 2.5 * face.side
    apart = [np.linalg.norm(wrists - hand[0], axis=1) for hand in found[:2]]
    best = min(
        permutations(range(2), len(apart)),
        key=lambda sides: sum(min(apart[i][side], slack) for i, side in enumerate(sides)),
    )
    for hand, distances, side in zip(found, apart, best, strict=False):
        if distances[side] <= slack:
            hands[side] = hand
    return hands
