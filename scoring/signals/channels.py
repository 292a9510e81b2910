"""Each clip's four channels as pages and the API show them, the missing ones included."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db.models import Exists, OuterRef, Q, QuerySet

from corpus.models import Clip, Signal
from corpus.signals.channels import CHANNELS
from corpus.signals.library import current_signals, flags_of
from projects.models import Project
from scoring.perception.physiology.names import FEATURES, VERSION


@dataclass(frozen=True)
class Feature:
    name: str
    value: float | None
    reason: str


@dataclass(frozen=True)
class ChannelState:
    channel: str
    title: str
    signal: Signal | None = None
    flags: list[str] = field(default_factory=lambda: ["missing"])
    features: list[Feature] = field(default_factory=list)  # none until it is measured

    @property
    def undefined(self) -> int:
        return sum(feature.value is None for feature in self.features)


def channels_of(clips: Sequence[Clip]) -> dict[int, list[ChannelState]]:
    signals = Signal.objects.filter(clip__in=clips, current=True).select_related("measurement")
    found = {(each.clip_id, each.channel): each for each in signals.defer("measurement__series")}
    return {
        clip.pk: [_state(clip, name, found.get((clip.pk, name))) for name in CHANNELS]
        for clip in clips
    }


def listed_clips(project: Project, flagged: bool = False) -> QuerySet[Clip]:
    """Flagged: with a gap or flat line, or without a channel that other clips have."""
    clips = project.clips.select_related("recording", "speaker").order_by("key")
    if not flagged:
        return clips
    own = Signal.objects.filter(clip=OuterRef("pk"), current=True)
    faulty = Q(Exists(own.filter(Q(gaps__count__gt=0) | Q(flat_lines__count__gt=0))))
    for channel in current_signals(project).values_list("channel", flat=True).distinct():
        faulty |= Q(~Exists(own.filter(channel=channel)))
    return clips.filter(faulty)


def _state(clip: Clip, name: str, signal: Signal | None) -> ChannelState:
    described = (name, CHANNELS[name].title)
    if signal is None:
        return ChannelState(*described)
    found, features = getattr(signal, "measurement", None), []
    if found and found.version == VERSION:
        features = [
            Feature(each, found.values.get(each), found.missing.get(each, ""))
            for each in FEATURES[name]
        ]
    flags = flags_of(signal, clip.recording.duration if clip.recording else None)
    return ChannelState(*described, signal, flags, features)
