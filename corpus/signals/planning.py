"""From a heap of files to each clip's channels. The preview shows this, and storing keeps it."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from corpus.imports.bundle import Files, checked_name
from corpus.models import Signal
from corpus.names import SUMMARY_WORDS, clip_key, clip_name, column_key, name_key, some_of
from corpus.signals.assigning import Assigner, known_clips
from corpus.signals.channels import TITLES
from corpus.signals.cuts import Cut, Timeline
from corpus.signals.files import Lane, channels_in, read_lanes
from corpus.signals.layouts import Layout
from corpus.signals.options import Options
from corpus.signals.recordings import Recording, group
from corpus.signals.remarks import Remarks
from corpus.signals.sorting import sort_files
from corpus.signals.traces import Trace
from jobs.running import Progress
from projects import limits
from projects.models import Project
from projects.refusal import Refusal

NEW, REPLACES, KNOWN = "new", "new version", "already there"


@dataclass(frozen=True)
class Piece:
    """One channel of one clip."""

    clip: str  # its name
    trace: Trace
    source: str

    def sha256(self) -> str:
        return hashlib.sha256(self.trace.to_bytes()).hexdigest()


@dataclass(frozen=True)
class Loaded:
    recording: Recording
    lanes: list[Lane]
    timeline: Timeline


class Plan:
    """Its `remarks` are complete once `pieces` has been run through, a recording at a time."""

    def __init__(self, project: Project, files: Files, options: Options, remarks: Remarks):
        self.options, self.remarks = options, remarks
        self.clips = known_clips(project)
        current = Signal.objects.filter(clip__project=project, current=True)
        rows = current.values_list("clip__key", "channel", "sha256", "rate")
        self._stored = {(clip, channel): (sha256, rate) for clip, channel, sha256, rate in rows}
        self._empty: dict[str, list[str]] = defaultdict(list)  # files, by their empty column
        self.layouts, listed = sort_files(files, remarks)
        cuts = self._with_typed(listed)
        speakers = set(project.speakers.values_list("key", flat=True))
        self.recordings = group(self._with_channels(), self.clips, speakers)
        self._assigner = Assigner(self.recordings, self.clips)
        self._cuts = self._assigner.assign(cuts, options.add_clips, remarks)

    def outcome(self, piece: Piece) -> str:
        stored = self._stored.get((clip_key(piece.clip), piece.trace.channel))
        if stored is None:
            return NEW
        return KNOWN if stored == (piece.sha256(), piece.trace.rate) else REPLACES

    def pieces(
        self,
        progress: Progress,
        seen: Callable[[Loaded], None] = lambda loaded: None,
    ) -> Iterator[Piece]:
        contested = self._contested()
        for done, recording in enumerate(self.recordings):

            def tick(fraction: float, done: int = done, name: str = recording.name) -> None:
                progress((done + fraction) / len(self.recordings), f"Reading {name}")

            if loaded := self._load(recording, tick):
                seen(loaded)
                for piece in self._cut_up(loaded):
                    if (clip_key(piece.clip), piece.trace.channel) not in contested:
                        yield piece
        self.remarks.notes += [
            f"“{label}” is empty, and so left out, in {some_of(files)}."
            for label, files in self._empty.items()
        ]

    def _with_typed(self, listed: list[Cut]) -> list[Cut]:
        """The tables' cuts, but for rows of totals and the clips whose cuts were typed."""
        typed = [
            Cut(c["clip"], c["start"], c["end"], c["recording"], f"The cut of “{c['clip']}”")
            for c in self.options.cuts
        ]
        passed = {clip_key(cut.clip) for cut in typed} | (SUMMARY_WORDS - self.clips.keys())
        kept = [cut for cut in listed if clip_key(cut.clip) not in passed]
        # A formula's error in a spreadsheet is read as empty too.
        if open_ended := [cut.clip for cut in kept if cut.clip and not (cut.start and cut.end)]:
            self.remarks.notes.append(
                f"The table gives no start or no end for {some_of(open_ended)}, so that of the "
                "recording is taken."
            )
        return kept + typed

    def _with_channels(self) -> list[Layout]:
        labels = {column_key(label) for layout in self.layouts for label in layout.labels}
        for name in [*self.options.columns, *self.options.rates]:
            if column_key(name) not in labels:
                self.remarks.questions.append(f"No file has a column called “{name}”.")
        bare = {each.name for each in self.layouts if not channels_in(each, self.options)}
        if bare:
            self.remarks.problems.append(
                f"No column is set to a channel in {some_of(sorted(bare))}."
                + " A table of cuts needs the columns clip, start and end." * ("clip" in labels)
            )
        return [layout for layout in self.layouts if layout.name not in bare]

    def _contested(self) -> set[tuple[str, str]]:
        """The channels of clips that two files or cuts would fill. They get neither."""
        claims = defaultdict(list)
        for recording in self.recordings:
            for layout in recording.layouts:
                for channel in set(channels_in(layout, self.options).values()):
                    for cut in self._cuts[recording.name]:
                        claims[clip_key(cut.clip), channel].append((cut.clip, layout.name))
        contested = {key: found for key, found in claims.items() if len(found) > 1}
        for (_, channel), found in contested.items():
            self.remarks.problems.append(
                f"“{found[0][0]}” is given its {TITLES[channel].lower()} more than once, by "
                f"{some_of(sorted({file for _, file in found}))}."
            )
        return set(contested)

    def _load(self, recording: Recording, tick: Callable[[float], None]) -> Loaded | None:
        lanes: list[Lane] = []
        for layout in recording.layouts:
            with self.remarks.noting():
                read = read_lanes(layout, self.options, tick)
                lanes += read
                wanted = {layout.labels[at] for at in channels_in(layout, self.options)}
                for label in sorted(wanted - {lane.label for lane in read}):
                    self._empty[label].append(layout.name)
        if not lanes:
            return None
        timeline = Timeline(lanes, self.options.zone)
        if timeline.mixed:
            self.remarks.notes.append(
                f"Only some files of “{recording.name}” have a clock. The others are taken to "
                "begin with them."
            )
        return Loaded(recording, lanes, timeline)

    def _cut_up(self, loaded: Loaded) -> Iterator[Piece]:
        spans = []
        for cut in self._cuts[loaded.recording.name]:
            with self.remarks.noting(cut.where):
                name = checked_name(clip_name(cut.clip), "clip name")
                if name_key(name) not in self.clips and not self.options.add_clips:
                    raise Refusal(f"there is no clip “{name}”. Add it, or have this import add it.")
                spans.append((*loaded.timeline.span(cut), name, bool(cut.start or cut.end)))
        if self._shared_by_speakers(loaded.recording, spans):
            return
        for start, end, name, partial in spans:
            for lane in loaded.lanes:
                with self.remarks.noting(name):
                    yield _piece(lane, loaded.timeline, name, start, end if partial else None)

    def _shared_by_speakers(self, recording: Recording, spans: list[tuple]) -> bool:
        """Two people cannot have worn one sensor at the same time."""
        spoken = sorted(span for span in spans if self._assigner.speaker_of(span[2]))
        for (_, end, first, _), (start, _, second, _) in pairwise(spoken):
            if start < end and self._assigner.speaker_of(first) != self._assigner.speaker_of(
                second
            ):
                self.remarks.problems.append(
                    f"“{first}” and “{second}” have different speakers, but would share a part of "
                    f"“{recording.name}”. Nothing is taken from it."
                )
                return True
        if len(speakers := {self._assigner.speaker_of(span[2]) for span in spoken}) > 1:
            self.remarks.notes.append(
                f"“{recording.name}” is cut into clips of {len(speakers)} speakers."
            )
        return False


def _piece(lane: Lane, timeline: Timeline, clip: str, start: float, end: float | None) -> Piece:
    """With no end, all of the channel."""
    offset, source = timeline.start_of(lane), f"“{lane.label}” in {lane.file}"
    if end is None:
        end = offset + lane.trace.duration
    else:
        source += f", {start:.10g} to {end:.10g} s"
    if (
        end - start
    ) * lane.trace.rate > limits.SIGNAL_SAMPLES or end - start > limits.SIGNAL_SECONDS:
        raise Refusal(f"{source} lies too far from the recording's other files in time.")
    trace = lane.trace.between(start - offset, end - offset)
    if not trace.has_values():
        raise Refusal(f"there are no samples of {source}.")
    return Piece(clip, trace, source)
