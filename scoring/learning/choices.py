"""What a user can ask of a training run. The web process may import this: it needs no NumPy.

A new modality is one entry in `MODALITIES`, and a new model one entry in `DECLARED_MODELS`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from projects.extras import how_to_install


@dataclass(frozen=True)
class Modality:
    title: str
    sets: Mapping[str, str]  # each feature set's title
    defaults: Sequence[str]  # the sets that a run reads when it names none
    needs: str  # completes "no clip has"
    step: str = ""  # for a table of numbers: the measuring step whose values it reads
    stands_in_for: str = ""  # a modality; by default this one is read only where that is absent


MODALITIES = {
    "text": Modality(
        "Transcripts",
        {"unigrams": "Words", "bigrams": "Word pairs"},
        defaults=("unigrams", "bigrams"),
        needs="words in its transcript",
    ),
    "landmarks": Modality(
        "Face and hand tracks",
        {"landmarks": "Face and hand tracks"},
        defaults=("landmarks",),
        needs="a tracked face (see Measurements, under Clips)",
        step="vision",
        stands_in_for="gestures",
    ),
    "gestures": Modality(
        "Gesture codes",
        {"facial": "Facial displays", "hands": "Hand gestures", "gestures": "All gesture codes"},
        defaults=("gestures",),
        needs="final gesture codes for it",
    ),
    "voice": Modality(
        "Voice",
        {"voice": "Voice"},
        defaults=("voice",),
        needs="a measured voice (see Measurements, under Clips)",
        step="voice",
    ),
    "signals": Modality(
        "Physiological signals",
        {"signals": "Physiological signals"},
        defaults=("signals",),
        needs="physiological signals that could be measured (see Signals, under Clips)",
    ),
}

# Each feature set's modality and title.
FEATURE_SETS = {
    name: (modality, title)
    for modality, declared in MODALITIES.items()
    for name, title in declared.sets.items()
}
DEFAULT_FEATURE_SETS = [name for declared in MODALITIES.values() for name in declared.defaults]

RECOMMENDED, FACE_NETWORK = "recommended", "face-cnn-lstm"
# Each model's title, and the dotted path of its `Model`, which is imported only when it is run.
DECLARED_MODELS = {
    RECOMMENDED: ("Recommended model", "scoring.learning.models.FUSED"),
    "logistic": ("Logistic regression", "scoring.learning.models.LOGISTIC"),
    "svm": ("Support vector machine", "scoring.learning.models.SVM"),
    "c45": ("C4.5 decision tree", "scoring.learning.models.TREE"),
    "forest": ("Random forest", "scoring.learning.models.FOREST"),
    "text-cnn": ("Text network", "scoring.learning.neural.bimodal.TEXT"),
    "signal-cnn": ("Signal network", "scoring.learning.neural.bimodal.SIGNALS"),
    "signal-series-cnn": ("Time-series network", "scoring.learning.neural.bimodal.SERIES"),
    "bimodal-cnn": ("Bimodal network", "scoring.learning.neural.bimodal.BIMODAL"),
    FACE_NETWORK: ("Face network", "scoring.learning.neural.face.CLASSIFIER"),
}
MODELS = {name: title for name, (title, _) in DECLARED_MODELS.items()}
# Likewise, the models of numeric outcomes. A network that does both is in both.
BASELINE = "ridge"
DECLARED_OUTCOME_MODELS = {
    BASELINE: ("Ridge regression", "scoring.learning.outcomes.regressors.RIDGE"),
    FACE_NETWORK: ("Face network", "scoring.learning.neural.face.REGRESSOR"),
}
OUTCOME_MODELS = {name: title for name, (title, _) in DECLARED_OUTCOME_MODELS.items()}
# The models that need the neural extra, and the modalities that each must have and alone reads.
NETWORKS: dict[str, tuple[str, ...]] = {
    "text-cnn": ("text",),
    "signal-cnn": ("signals",),
    "signal-series-cnn": ("signals",),
    "bimodal-cnn": ("text", "signals"),
    FACE_NETWORK: ("landmarks",),
}
PAIRED_MODALITIES = NETWORKS["bimodal-cnn"]
NETWORK_FOLDS = 5
RUNS = 5
WORD_VECTORS = "sentence-transformers/all-MiniLM-L6-v2"


def without_neural_extra() -> str:
    """What to tell whoever asks for a network that cannot run here."""
    if all(map(find_spec, ("torch", "tokenizers", "safetensors", "huggingface_hub"))):
        return ""
    return f"Networks need the neural extra. {how_to_install('neural')}"


def vectors_stamp(source: str) -> str:
    """Changes when a user's file or folder of word vectors does."""
    path = Path(source).expanduser()
    files = [file for file in (path, *sorted(path.glob("*"))) if file.is_file()]
    return str([(file.stat().st_size, file.stat().st_mtime_ns) for file in files])


def default_sets(model: str) -> list[str]:
    """The feature sets that a run reads when it names none."""
    return [name for each in NETWORKS.get(model, MODALITIES) for name in MODALITIES[each].defaults]


HOLDOUTS = {
    "speaker": "Speakers held out",
    "clip": "Clips held out",
    "topic": "Topics and speakers held out",
}


def holdout_title(holdout: str, has_speakers: bool) -> str:
    """What was really held out: speakers cannot be where no clip names one."""
    if has_speakers:
        return HOLDOUTS[holdout]
    return "Topics held out" if holdout == "topic" else HOLDOUTS["clip"]


@dataclass(frozen=True)
class Settings:
    features: Sequence[str] = ()  # none: the defaults, of the modalities that the clips have
    model: str = RECOMMENDED
    holdout: str = "speaker"
    folds: int | None = None  # none: leave one out where that is quick
    train_topic: str = ""
    test_topic: str = ""
    seed: int = 1
    outcomes: Sequence[str] = ()  # the numbers to predict, in place of truth
    per_speaker: bool = False  # whether they belong to speakers; the run finds this out
    runs: int = RUNS  # of a network, which then vote
    word_vectors: str = WORD_VECTORS  # a name on the hub, a folder or a word2vec file


def settings_of(parameters: Mapping[str, Any]) -> Settings:
    names = parameters.keys() & {field.name for field in fields(Settings)}
    return Settings(**{name: parameters[name] for name in names})
