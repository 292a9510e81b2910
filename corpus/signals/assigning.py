"""Which recording each cut is taken from, and what becomes of a recording without any."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from corpus.names import clip_key, name_key, some_of
from corpus.signals.cuts import Cut
from corpus.signals.recordings import Recording
from corpus.signals.remarks import Remarks
from projects.models import Project
from projects.refusal import Refusal


class KnownClip(NamedTuple):
    name: str
    speaker: str | None  # their key
    started_at: datetime | None
    duration: float | None


def known_clips(project: Project) -> dict[str, KnownClip]:
    """By key."""
    fields = ("key", "name", "speaker__key", "started_at", "recording__duration")
    return {key: KnownClip(*rest) for key, *rest in project.clips.values_list(*fields).iterator()}


class Assigner:
    """Time alone never decides, as several people may have been recorded at once."""

    def __init__(self, recordings: Sequence[Recording], clips: Mapping[str, KnownClip]) -> None:
        self.recordings, self.clips = recordings, clips
        self._by_name: dict[str, list[Recording]] = defaultdict(list)
        self._by_clip: dict[str, list[Recording]] = defaultdict(list)
        self._by_speaker: dict[str, list[Recording]] = defaultdict(list)
        for recording in recordings:
            self._by_clip[recording.clip].append(recording)
            self._by_speaker[recording.speaker].append(recording)
            for spelling in recording.spellings():
                self._by_name[spelling].append(recording)
        self._recorded_here: dict[str, list[Cut]] = defaultdict(list)
        for clip in clips.values():
            if clip.speaker and clip.started_at and clip.duration:
                ended = clip.started_at + timedelta(seconds=clip.duration)
                cut = Cut(clip.name, clip.started_at.isoformat(), ended.isoformat(), "", clip.name)
                self._recorded_here[clip.speaker].append(cut)

    def assign(self, cuts: list[Cut], add_clips: bool, remarks: Remarks) -> dict[str, list[Cut]]:
        """By the recording's name."""
        assigned: dict[str, list[Cut]] = {recording.name: [] for recording in self.recordings}
        for cut in cuts if self.recordings else ():
            with remarks.noting(cut.where):
                for recording in self._sources_of(cut):
                    assigned[recording.name].append(cut)
        # A cut that went astray must not leave its clip with something else.
        taken = {clip_key(cut.clip) for cut in cuts}
        for recording in self.recordings:
            if not assigned[recording.name]:
                with remarks.noting():
                    own = self._by_its_name(recording, add_clips and not cuts)
                    assigned[recording.name] = [c for c in own if clip_key(c.clip) not in taken]
        return assigned

    def speaker_of(self, name: str) -> str:
        clip = self.clips.get(clip_key(name))
        return clip.speaker if clip and clip.speaker else ""

    def _sources_of(self, cut: Cut) -> list[Recording]:
        if not cut.clip:
            raise Refusal("it names no clip.")
        speaker = self.speaker_of(cut.clip)
        if cut.recording:
            found = self._by_name[name_key(cut.recording)]
        elif own := self._by_clip[clip_key(cut.clip)]:
            return own
        elif speaker and self._by_speaker[speaker]:
            found = self._by_speaker[speaker]
        else:
            someone_elses = speaker and self.recordings[0].speaker
            found = [*self.recordings] if len(self.recordings) == 1 and not someone_elses else []
        if len(found) == 1:
            return found
        count = "several recordings are" if found else "no recording is"
        if cut.recording:
            raise Refusal(f"{count} called “{cut.recording}”.")
        raise Refusal(
            f"{count} named after this clip or its speaker. Say which to take, in a column called "
            "recording."
        )

    def _by_its_name(self, recording: Recording, add_clip: bool) -> list[Cut]:
        if recording.clip:
            return [Cut(self.clips[recording.clip].name, where=recording.name)]
        if recorded := self._recorded_here.get(recording.speaker):
            return recorded
        if add_clip and not recording.speaker:
            return [Cut(recording.own_name, where=recording.name)]
        files = some_of([layout.name for layout in recording.layouts])
        raise Refusal(f"No clip has the name of {files}, and no cut is taken from it.")
