"""What a classifier is given, as plain data. The web process may import this: it needs no NumPy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Category:
    """A gesture category. With no labels, its code is a number."""

    name: str
    group: str  # the feature set that it belongs to besides `gestures`: facial, hands or none
    labels: Sequence[str] = ()


@dataclass(frozen=True)
class Example:
    """One clip. An empty string means that the speaker, topic or transcript is unknown."""

    name: str
    deceptive: bool | None
    speaker: str = ""
    topic: str = ""
    transcript: str = ""
    codes: Mapping[str, Sequence[str] | float] = field(default_factory=dict)
    measures: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # by modality
    attributes: Mapping[str, str] = field(default_factory=dict)
    duration: float | None = None
    file_format: Mapping[str, str] = field(default_factory=dict)  # resolution, codec and so on
    key: Any = None  # the clip's primary key
    borrowed: bool = False  # from another project: trained on, never scored
    machine_transcript: bool = False
    tracks: str = ""  # the stored file, whose name changes whenever the clip is tracked again
    windows: Any = None  # sampled from it by the worker, for the face network
    outcomes: Mapping[str, float] = field(default_factory=dict)  # its own and its speaker's
    series: Mapping[str, bytes] = field(default_factory=dict)  # by channel; see `series.stacked`

    def has_target(self, outcomes: Sequence[str]) -> bool:
        """Whether it has any of these outcomes or, with none named, a known truth."""
        if outcomes:
            return any(name in self.outcomes for name in outcomes)
        return self.deceptive is not None

    def behaviour(self) -> Example:
        """What a network may read of any clip: nothing that says who it is or whether it lies."""
        return Example(
            "", None, transcript=self.transcript, windows=self.windows, series=self.series
        )


@dataclass(frozen=True)
class Outcome:
    name: str
    per_speaker: bool  # or else each clip has a value of its own
    sources: Sequence[str] = ()  # of its values, such as self-report


@dataclass(frozen=True)
class Dataset:
    clips: Sequence[Example]
    categories: Sequence[Category] = ()
    outcomes: Sequence[Outcome] = ()
