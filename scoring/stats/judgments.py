"""A study's verdicts as arrays of codes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from scoring.stats.intervals import Floats
from scoring.stats.ratings import Codes, Ratings
from scoring.stats.resampling import Bootstrap
from scoring.stats.variables import Scale

Mask = NDArray[np.bool_]
VERDICTS = Scale("nominal", ("truthful", "deceptive"))


@dataclass(frozen=True)
class Judgments:
    """One row for each verdict, and at most one for a judge, clip and condition."""

    judge: Codes
    clip: Codes
    condition: Codes
    said_lie: Mask
    confidence: Floats  # NaN where none was given
    judges: Sequence[str]
    clips: Sequence[str]
    conditions: Sequence[str]
    speaker_of_clip: Codes
    truth_of_clip: NDArray[np.int8]  # 1 deceptive, 0 truthful, -1 unknown

    def __len__(self) -> int:
        return len(self.judge)

    @property
    def speaker(self) -> Codes:
        return self.speaker_of_clip[self.clip]

    @property
    def is_lie(self) -> Mask:
        return self.truth_of_clip[self.clip] == 1

    @property
    def correct(self) -> Mask:
        return self.said_lie == self.is_lie

    def where(self, keep: Mask) -> Judgments:
        rows = ("judge", "clip", "condition", "said_lie", "confidence")
        return replace(self, **{name: getattr(self, name)[keep] for name in rows})

    def scorable(self) -> Judgments:
        return self.where(self.truth_of_clip[self.clip] >= 0)

    def per_clip(self, values: NDArray | None = None) -> NDArray:
        """The sum of `values`, or the number of verdicts, for each clip."""
        return np.bincount(self.clip, values, len(self.clips))

    def clips_equally(self) -> Floats:
        """Weights under which a clip counts once, however many judges saw it."""
        return 1 / self.per_clip()[self.clip]

    def bootstrap(self, seed: int, resamples: int = 0) -> Bootstrap:
        return Bootstrap(self.speaker, seed, self.judge, resamples)

    def ratings(self) -> Ratings:
        verdicts = self.said_lie.astype(np.intp)
        return Ratings(self.clip, self.judge, verdicts, self.clips, self.judges, VERDICTS)

    def counts(self) -> dict[str, int]:
        judged = np.flatnonzero(self.per_clip())
        return {
            "judgments": len(self),
            "judges": int(np.count_nonzero(np.bincount(self.judge))),
            "clips": len(judged),
            "deceptive_clips": int((self.truth_of_clip[judged] == 1).sum()),
            "truthful_clips": int((self.truth_of_clip[judged] == 0).sum()),
            "speakers": len(np.unique(self.speaker_of_clip[judged])),
        }
