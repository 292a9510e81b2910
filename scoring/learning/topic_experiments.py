"""The bimodal paper's experiments: each modality and their fusion, within and across topics.

Speakers are dealt into folds once. In each fold a model is trained on one topic, or on all, and
scores every clip of the speakers held out. So within and across topics test the very same models.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from projects.refusal import Refusal
from scoring.learning.choices import (
    MODALITIES,
    NETWORK_FOLDS,
    NETWORKS,
    PAIRED_MODALITIES,
    Settings,
)
from scoring.learning.dataset import Dataset
from scoring.learning.description import describe_tested, seen_transcripts
from scoring.learning.features import extract
from scoring.learning.folds import Fold
from scoring.learning.models import model_named
from scoring.learning.performance import Yardstick
from scoring.learning.plans import LEAST_PER_TRUTH, LEAST_SPEAKERS, require_both_truths, split
from scoring.learning.task import Scored
from scoring.learning.validation import Experiment, held_out
from scoring.progress import Progress, stage
from scoring.stats.corrections import correct_together

MOST_TOPICS = 6
BOTH = "both"
NETWORK_FOR = {"text": "text-cnn", "signals": "signal-cnn", BOTH: "bimodal-cnn"}
SERIES = "signal-series-cnn"
CLASSICAL = ("c45", "svm", "logistic")

# A model's name, and the modality that it reads or `BOTH`.
Entry = tuple[str, str]


@dataclass(frozen=True)
class Training:
    topic: str  # empty for all
    scored: dict[Entry, Scored]


def run_experiments(
    dataset: Dataset, modalities: Sequence[str], settings: Settings, progress: Progress
) -> tuple[dict[str, Any], Experiment, list[Training]]:
    """With no `modalities`, those that the clips have."""
    progress(0, "Counting features")
    whole = _plan(dataset, modalities, settings)
    method = whole.method  # before any training, as it fetches the word vectors
    topics, left_out = _topics(whole)
    of_topic = np.array([clip.topic for clip in whole.clips], object)
    sources = {"": np.ones(len(of_topic), bool)} | {topic: of_topic == topic for topic in topics}
    edges = 0.95 * np.cumsum([0, *map(np.sum, sources.values())]) / np.sum([*sources.values()])
    trainings = [
        Training(topic, dict(_train(_only_from(whole, rows), topic, progress, start, end)))
        for (topic, rows), start, end in zip(sources.items(), edges, edges[1:], strict=False)
    ]
    progress(0.95, "Resampling speakers")
    tests = [("all", trainings[0], sources[""])]
    tests += [("within", each, sources[each.topic]) for each in trainings[1:]]
    others = {each.topic: ~sources[each.topic] & (of_topic != "") for each in trainings[1:]}
    tests += [("across", each, others[each.topic]) for each in trainings[1:]]
    experiments = [_measured(whole, *test) for test in tests if test[2].any()]
    for family in ("fusion", "against_svm"):
        correct_together(lead["lead"] for each in experiments for lead in each[family])
    result = {
        "modalities": [block.modality for block in whole.blocks],
        **describe_tested(whole),
        "folds": len(whole.folds),
        "without_modality": sum(c.deceptive is not None for c in dataset.clips) - len(whole.clips),
        "without_topic": int((of_topic == "").sum()),
        "topics_left_out": left_out,
        "seen_transcripts": seen_transcripts(whole),
        "methods": [
            method,
            *(model_named(name).method for name, _ in trainings[0].scored if name == SERIES),
        ],
        "experiments": experiments,
    }
    return result, whole, trainings


def _plan(dataset: Dataset, modalities: Sequence[str], settings: Settings) -> Experiment:
    """Only clips with every modality take part, so that all models meet the same ones."""
    clips = [clip for clip in dataset.clips if clip.deceptive is not None]
    require_both_truths(clips, "")
    sets = [name for each in modalities or PAIRED_MODALITIES for name in MODALITIES[each].defaults]
    blocks = extract(Dataset(clips), sets)
    lacking = [MODALITIES[block.modality].needs for block in blocks if not block.present.any()]
    blocks = [block for block in blocks if block.present.any()]
    if lacking and (modalities or not blocks):
        raise Refusal(f"No clip of known truth has {', or '.join(lacking)}.")
    rows = np.flatnonzero(np.all([block.present for block in blocks], axis=0))
    model = NETWORK_FOR[BOTH if len(blocks) > 1 else blocks[0].modality]
    settings = replace(settings, model=model, folds=settings.folds or NETWORK_FOLDS)
    which = " and ".join(MODALITIES[block.modality].title.lower() for block in blocks)
    try:
        return split(
            [clips[row] for row in rows], [b.take(rows) for b in blocks], settings, f" with {which}"
        )
    except Refusal as refusal:
        if len(blocks) == 1 or len(rows) == len(clips):
            raise
        raise Refusal(f"{refusal} Or choose one modality.") from refusal


def _topics(whole: Experiment) -> tuple[list[str], list[str]]:
    """The largest topics that can be trained on in every fold, and the rest."""
    sizes = Counter(clip.topic for clip in whole.clips if clip.topic)
    of_topic = np.array([clip.topic for clip in whole.clips], object)

    def trainable(topic: str) -> bool:
        own = of_topic == topic
        return bool(
            np.bincount(whole.truths[own].astype(int), minlength=2).min() >= LEAST_PER_TRUTH
            and len(set(whole.groups[own])) >= LEAST_SPEAKERS
            and all(len(set(whole.truths[f.train])) == 2 for f in _only_from(whole, own).folds)
        )

    if len(sizes) < 2:
        return [], []
    usable = [topic for topic, _ in sizes.most_common() if trainable(topic)][:MOST_TOPICS]
    return sorted(usable), sorted(sizes.keys() - set(usable))


def _only_from(whole: Experiment, rows: np.ndarray) -> Experiment:
    return replace(whole, folds=[Fold(f.train[rows[f.train]], f.test) for f in whole.folds])


def _train(
    experiment: Experiment, topic: str, progress: Progress, start: float, end: float
) -> Iterator[tuple[Entry, Scored]]:
    views = {block.modality: experiment.only(block) for block in experiment.blocks}
    if len(views) > 1:
        views[BOTH] = experiment
    widest, on = list(views)[-1], f"on {topic or 'all topics'}"
    steps = [(NETWORK_FOR[widest], widest), *[(SERIES, "signals")] * ("signals" in views)]
    steps += [(name, view) for view in views for name in CLASSICAL]
    costs = np.cumsum([0, *(20 if name in NETWORKS else 1 for name, _ in steps)])
    edges = start + (end - start) * costs / costs[-1]
    for (name, view), low, high in zip(steps, edges, edges[1:], strict=False):
        what = "networks" if name in NETWORKS else "classical models"
        tick = stage(progress, float(low), float(high), f"Training {what} {on}")
        own = replace(views[view], settings=replace(experiment.settings, model=name))
        scored = held_out(own, own.model, tick)
        if name == NETWORK_FOR[BOTH]:  # it trained the single networks on the way
            yield from (((NETWORK_FOR[each], each), part) for each, part in scored.parts.items())
        yield (name, view), scored


def _measured(whole: Experiment, kind: str, training: Training, rows: np.ndarray) -> dict[str, Any]:
    clips = [whole.clips[row] for row in np.flatnonzero(rows).tolist()]
    yardstick = Yardstick(clips, whole.settings.seed)
    scores = {entry: scored.scores[rows, 0] for entry, scored in training.scored.items()}

    def lead(entry: Entry, rival: Entry) -> dict[str, Any]:
        contrast = yardstick.lead(scores[entry], scores[rival])["accuracy_lead"]
        return {"model": entry[0], "over": rival[0], "lead": contrast}

    order, fused = [*PAIRED_MODALITIES, BOTH], (NETWORK_FOR[BOTH], BOTH)
    entries = sorted(training.scored.items(), key=lambda item: order.index(item[0][1]))
    return {
        "kind": kind,
        "trained_on": training.topic,
        "tested_on": sorted({clip.topic for clip in clips} - {""}),
        "clips": len(clips),
        "majority": max(yardstick.lie.mean(), 1 - yardstick.lie.mean()),
        "models": [
            {
                "model": name,
                "modality": view,
                **yardstick.headline(scores[name, view]),
                **yardstick.recalls(scores[name, view]),
                "voting": None if scored.runs is None else yardstick.spread(scored.runs[rows]),
            }
            for (name, view), scored in entries
        ],
        "fusion": [
            lead(fused, (NETWORK_FOR[each], each)) for each in PAIRED_MODALITIES if fused in scores
        ],
        "against_svm": [lead(e, ("svm", e[1])) for e, _ in entries if e[0] in NETWORKS],
    }
