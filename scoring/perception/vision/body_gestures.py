"""Detectors for the head and the hands. They yield as those of `face_gestures` do."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from scoring.perception.vision.curves import (
    Stretch,
    chains,
    smooth,
    stretches,
    swings,
    velocity,
    whole,
)
from scoring.perception.vision.face_gestures import Found
from scoring.perception.vision.signals import RATE, SIDES, Signals

SWING_SPEED, SWING_SIZE = 6, 3  # degrees a second, and degrees; the tracker jitters by about 1
SWING_PAUSE = 0.3
TURN, TILT = 10, 6  # degrees
LEAN_SPEED, LEAN = 0.03, 0.05  # of the face's size: 5% is 10 cm at 2 m from the camera
HAND_SPEED, STROKE = 1, 0.8  # eye distances: 9 cm a second, over 7 cm


class Movement(NamedTuple):
    """Swings about one axis that follow one another."""

    stretch: Stretch
    turns: int  # the number of swings, counting those in one direction as one
    largest: float
    vigour: float  # degrees a second


def movements(angle: np.ndarray) -> Iterator[Movement]:
    sizes = dict(swings(smooth(angle), SWING_SPEED, SWING_SIZE))
    for chain in chains(sizes, SWING_PAUSE):
        own = np.array([sizes[swing] for swing in chain])
        turns = 1 + int(np.count_nonzero(np.diff(np.sign(own))))
        span = whole(chain)
        yield Movement(span, turns, np.abs(own).max(), np.abs(own).sum() / span.seconds)


def head(signals: Signals) -> Found:
    """A head seldom turns about one axis alone, so the most vigorous movement names the gesture."""
    speeds = {name: np.abs(velocity(smooth(signals[name]))) for name in ("yaw", "pitch")}
    found: list[tuple[float, str, Stretch]] = []
    for nod in movements(signals["pitch"]):
        if nod.turns >= 2:
            label = "Repeated nods" if nod.turns >= 4 else "Single nod"
            found.append((nod.vigour, label, nod.stretch))
    for turn in movements(signals["yaw"]):
        if turn.turns >= 3 or turn.largest >= TURN:
            found.append((turn.vigour, "Shake" if turn.turns >= 3 else "Side turn", turn.stretch))
    for tilt in movements(signals["roll"]):
        other = max(float(np.nanmean(speed[tilt.stretch.steps])) for speed in speeds.values())
        if tilt.turns >= 4 and 2 / 3 < other / tilt.vigour < 3 / 2:
            found.append((tilt.vigour + other, "Waggle", tilt.stretch))
        elif tilt.turns >= 3 or tilt.largest >= TILT:
            label = "Repeated tilts" if tilt.turns >= 3 else "Single tilt"
            found.append((tilt.vigour, label, tilt.stretch))
    yield from (each[1:] for each in sorted(found, reverse=True))
    for stretch, size in swings(smooth(signals["nearness"], 0.15), LEAN_SPEED, LEAN):
        if stretch.seconds <= 2:  # a longer one is the camera's zoom
            yield "Move forward" if size > 0 else "Move backward", stretch


def limb_speed(signals: Signals, limb: str) -> np.ndarray:
    """The lesser of the speeds in the picture and against the head: a camera's pan raises only
    the first, and a lean over resting hands only the second.
    """
    own, carried = (
        np.array([velocity(smooth(signals[f"{part} {axis}"], 0.1)) for axis in "xy"])
        for part in (limb, "head")
    )
    return np.minimum(np.hypot(*own), np.hypot(*(own - carried)))


def _gestures(signals: Signals) -> Iterator[tuple[Stretch, list[float]]]:
    """Each spell of movement, with how far each hand went in it."""
    speeds = np.nan_to_num([limb_speed(signals, f"{side} hand") for side in SIDES])
    speeds[speeds < HAND_SPEED] = 0
    for chain in chains(stretches(speeds.any(axis=0)), pause=0.4):
        travel = speeds[:, whole(chain).steps].sum(axis=1) / RATE
        if travel.max() >= STROKE:
            yield whole(chain), travel.tolist()


def hands(signals: Signals) -> Found:
    for stretch, travel in _gestures(signals):
        yield "Both hands" if min(travel) >= max(travel) / 3 else "Single hand", stretch


def hand_trajectory(signals: Signals) -> Found:
    """Of the hand that went further. A stroke out and back is named for its way out."""
    for stretch, travel in _gestures(signals):
        side = SIDES[int(np.argmax(travel))]
        path = np.column_stack([signals[f"{side} hand {axis}"][stretch.steps] for axis in "xy"])
        path = path[np.isfinite(path).all(axis=1)]
        breadth, length = np.sqrt(np.abs(np.linalg.eigvalsh(np.cov(path.T))))
        x, y = max(path - path[0], key=lambda offset: np.hypot(*offset))
        if breadth > length / 3:
            yield "Complex", stretch
        else:
            yield "Sideways" if abs(x) > abs(y) else "Down" if y > 0 else "Up", stretch
