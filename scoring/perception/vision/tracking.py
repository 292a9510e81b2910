"""From a video to its file of tracks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from scoring.perception.vision import survey, tracks
from scoring.perception.vision.following import follow
from scoring.perception.vision.frames import pictures
from scoring.perception.vision.regions import Region
from scoring.progress import Tick, silent

SURVEY_SHARE = 0.25  # of the work

# A moment and a place (seconds, x, y) at which a face is seen. Unlike its number, this names the
# same person however often the video is surveyed.
Mark = Sequence[float]


@dataclass(frozen=True)
class Seen:
    number: int
    seconds: float
    mark: Mark
    followed: bool


@dataclass(frozen=True)
class Tracked:
    width: int
    height: int
    faces: list[Seen]


def track(
    video: Path,
    target: Path,
    duration: float,
    picked: Sequence[Mark] = (),
    progress: Tick = silent,
) -> Tracked:
    """Follow the picked faces or, with none, the likeliest speaker."""
    from scoring.perception.vision.networks import Networks  # needs the extra

    networks, size = Networks(), [0, 0]

    def watched(rate: float, done: float, share: float) -> Iterator[tuple[float, np.ndarray]]:
        for time, picture in pictures(video, rate):
            size[:] = picture.shape[1::-1]
            progress(done + share * min(time / duration, 1))
            yield time, picture

    faces = survey.survey(networks, watched(survey.RATE, 0, SURVEY_SHARE))
    chosen = chosen_faces(faces, picked)
    closely = watched(tracks.FACE_RATE, SURVEY_SHARE, 1 - SURVEY_SHARE)
    tracks.write(target, follow(networks, closely, faces, chosen))
    seen = [Seen(n, face.seconds, _mark(face), n in chosen) for n, face in enumerate(faces, 1)]
    return Tracked(size[0], size[1], seen)


def chosen_faces(faces: list[survey.Face], picked: Sequence[Mark]) -> set[int]:
    if not picked:
        return {1}
    return {
        number
        for number, face in enumerate(faces, 1)
        if any(_passes(take, mark) for take in face.takes for mark in picked)
    }


def _passes(take: survey.Take, mark: Mark) -> bool:
    time, x, y = mark
    path = take.path
    nearest = path[np.abs(path[:, 0] - time).argmin()]
    return take.start <= time <= take.end and Region(*nearest[1:]).meets(Region(x, y, 0))


def _mark(face: survey.Face) -> Mark:
    path = face.takes[0].path  # the longest
    return [round(float(value), 2) for value in path[len(path) // 2, :3]]
