"""What humans versus machine is given. The web process imports this: it needs no NumPy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from scoring.analyses.judges.data import Verdicts
from scoring.analyses.sentences import listed
from scoring.learning.choices import DEFAULT_FEATURE_SETS, FEATURE_SETS
from scoring.learning.dataset import Dataset
from scoring.reports.structure import Note

# The modalities that a classifier may read to be compared in each condition.
MODALITIES = {
    "text": {"text"},
    "audio": {"voice"},
    "silent_video": {"gestures", "landmarks"},
    "full_video": {"text", "voice", "gestures", "landmarks"},
}


@dataclass(frozen=True)
class Classifier:
    title: str
    reads: str
    reads_codes: bool  # people's gesture codes
    predictions: Mapping[str, tuple[float, bool]]  # by clip name: the score, and if it says lie
    warnings: Sequence[str] = ()
    method: str = ""  # how it was fitted, for the methods paragraph
    reads_transcripts: bool = False


@dataclass(frozen=True)
class Contest:
    verdicts: Verdicts
    dataset: Dataset  # to train the recommended model, for each condition that has none `chosen`
    notes_on_codes: Sequence[Note]
    chosen: Mapping[str, Classifier]
    other_runs: int
    too_large: Mapping[str, str]  # why a condition's classifier is not to be trained
    simulated: bool = False  # a chosen run trained on simulated clips


def modalities_of(features: Sequence[str]) -> set[str]:
    return {FEATURE_SETS[name][0] for name in features}


def features_for(condition: str) -> list[str]:
    return [name for name in DEFAULT_FEATURE_SETS if FEATURE_SETS[name][0] in MODALITIES[condition]]


def trained_classifier(
    title: str,
    features: Sequence[str],
    predictions: Mapping[str, tuple[float, bool]],
    method: str,
    warnings: Sequence[str] = (),
) -> Classifier:
    reads = listed(FEATURE_SETS[name][1].lower() for name in features)
    read = modalities_of(features)
    return Classifier(
        title, reads, "gestures" in read, predictions, warnings, method, "text" in read
    )
