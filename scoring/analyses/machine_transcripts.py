"""What a report says when its classifier has read transcripts that no person checked."""

from projects.wording import counted
from scoring.learning.dataset import Dataset
from scoring.reports.structure import Note


def notes_on_transcripts(dataset: Dataset) -> list[Note]:
    clips = [clip for clip in dataset.clips if clip.transcript]
    made = [clip.deceptive for clip in clips if clip.machine_transcript]
    if not made:
        return []
    text = (
        f"A speech model made {len(made):,} of the {counted(len(clips), 'transcript')}, and nobody "
        "has checked them. It drops most fillers and writes down every voice that it hears."
    )
    if len(made) < len(clips):
        text += (
            f" They belong to {made.count(True):,} deceptive and {made.count(False):,} truthful "
            "clips; if that is uneven, the classifier can score by telling who transcribed a clip."
        )
    return [Note(text, warning=True)]
