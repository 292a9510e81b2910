"""Reading the face network's windows from the stored tracks, one clip at a time."""

from dataclasses import replace

from corpus.storage import on_disk
from projects.refusal import Refusal
from scoring.learning.choices import FACE_NETWORK
from scoring.learning.dataset import Dataset, Example
from scoring.perception.vision import windows
from scoring.progress import Progress


def with_windows(dataset: Dataset, model: str, progress: Progress) -> Dataset:
    """The dataset as this model needs it. Only the face network reads tracks."""
    if model != FACE_NETWORK:
        return dataset
    clips = []
    for done, clip in enumerate(dataset.clips):
        progress(0, f"Reading tracks: {done:,} of {len(dataset.clips):,} clips")
        clips.append(_sampled(clip) if clip.tracks else clip)
    if any(clip.tracks for clip in clips) and all(clip.windows is None for clip in clips):
        raise Refusal(
            f"The model {model} cannot train: no clip shows a face for {windows.SECONDS:g} s "
            "without a break."
        )
    return replace(dataset, clips=clips)


def _sampled(clip: Example) -> Example:
    try:
        with on_disk(clip.tracks) as path:
            found = windows.sample(path)
    except FileNotFoundError:
        raise Refusal(
            f"The tracks of the clip {clip.name} are gone. If it was being tracked or deleted, run "
            "this again. Otherwise, choose Track again on its page."
        ) from None
    # Without a window it is left out, by the simpler models too, so that all score the same clips.
    return replace(clip, windows=found) if len(found) else replace(clip, measures={})
