"""What every run says of its model and its clips, whether it predicts truth or outcomes."""

from typing import Any

import numpy as np

from scoring.learning.features import words
from scoring.learning.validation import Experiment

# Shorter answers may be the same by chance.
LEAST_COPIED_WORDS = 15


def describe_run(experiment: Experiment) -> dict[str, Any]:
    return {
        "model": experiment.settings.model,
        "features": list(experiment.settings.features),
        "method": experiment.method,
        "folds": experiment.measured_folds,
        "outside_topics": _outside_topics(experiment),
        "seen_transcripts": seen_transcripts(experiment),
        "modalities": {
            block.modality: int(block.present[experiment.tested].sum())
            for block in experiment.blocks
        },
    }


def describe_tested(experiment: Experiment) -> dict[str, Any]:
    speakers = [experiment.clips[row].speaker for row in experiment.tested]
    return {
        "holdout": experiment.settings.holdout,
        "clips": len(speakers),
        "speakers": len(set(speakers) - {""}),
        "without_speaker": speakers.count(""),
    }


def _outside_topics(experiment: Experiment) -> int:
    """How many of the project's own clips neither train nor are scored."""
    used = np.concatenate([side for fold in experiment.folds for side in (fold.train, fold.test)])
    unused = np.setdiff1d(range(len(experiment.clips)), used)
    return sum(not experiment.clips[row].borrowed for row in unused)


def seen_transcripts(experiment: Experiment) -> int:
    """How many scored clips repeat, word for word, a clip that trained their model."""
    texts = [tuple(words(clip.transcript)) for clip in experiment.clips]
    numbers = {text: n for n, text in enumerate(texts) if len(text) >= LEAST_COPIED_WORDS}
    copy = np.array([numbers.get(text, -1 - row) for row, text in enumerate(texts)])
    return sum(int(np.isin(copy[fold.test], copy[fold.train]).sum()) for fold in experiment.folds)
