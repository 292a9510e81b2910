"""A whole run: held-out scores, their audit, and the simpler models that they should beat."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from scoring.learning import contributions
from scoring.learning.audit import audit, yardstick_for
from scoring.learning.choices import NETWORKS, RECOMMENDED, Settings
from scoring.learning.dataset import Dataset
from scoring.learning.description import describe_run
from scoring.learning.models import model_named
from scoring.learning.plans import plan, require_fit, split
from scoring.learning.shuffles import fixed_test, refitting_test
from scoring.learning.task import Scored
from scoring.learning.validation import Experiment, held_out
from scoring.progress import Progress, Tick, share_of, silent, stage

MOST_FUSED_CLIPS = 5000


def train(dataset: Dataset, settings: Settings, progress: Progress) -> dict[str, Any]:
    progress(0, "Counting features")
    experiment = _planned(dataset, settings)
    settings, model = experiment.settings, model_named(experiment.settings.model)
    network = settings.model in NETWORKS
    fitted, rivalled = (0.85, 0.95) if network else (0.2, 0.4)
    scored = held_out(experiment, model, stage(progress, 0.05, fitted, "Training"), explain=True)
    scores, moved = scored.scores[:, 0], scored.contributions
    simpler = stage(progress, fitted, rivalled, "Training simpler models")
    rivals = list(_rivals(experiment, scored, simpler))
    shuffling = stage(progress, rivalled, 0.95, "Shuffling truths")
    permutation = (
        fixed_test(experiment, scores) if network else refitting_test(experiment, model, shuffling)
    )
    progress(0.95, "Resampling speakers")
    trained = np.unique(np.concatenate([fold.train for fold in experiment.folds]))
    return {
        **describe_run(experiment),
        "training_clips": len(trained),
        "without_features": len(dataset.clips) - len(experiment.clips),
        **audit(experiment, scores),
        "permutation": permutation,
        "rivals": rivals,
        "voting": yardstick_for(experiment).spread(scored.runs[experiment.tested])
        if scored.runs is not None
        else None,
        "contribution_unit": model.unit,
        "contributions": contributions.overall(experiment, moved),
        "clip_contributions": contributions.by_clip(experiment, moved),
    }


def held_out_scores(
    dataset: Dataset, features: Sequence[str] = (), seed: int = 1, tick: Tick = silent
) -> dict[str, float]:
    """The recommended model's score for each clip, by name, with speakers held out and no audit.

    These are the scores of `train` with the same features and seed.
    """
    experiment = _planned(dataset, Settings(features, seed=seed))
    scores = held_out(experiment, model_named(experiment.settings.model), tick).scores[:, 0]
    return {clip.name: float(score) for clip, score in zip(experiment.clips, scores, strict=True)}


def audit_imported(
    dataset: Dataset, scores: Mapping[str, float], settings: Settings
) -> dict[str, Any]:
    """The audit of scores, by clip name, from a model that was trained elsewhere."""
    clips = [clip for clip in dataset.clips if clip.name in scores]
    # The guesses that see no behaviour get folds of our own, since the model's are unknown.
    holdout = "clip" if settings.holdout == "clip" else "speaker"
    experiment = split(clips, [], replace(settings, holdout=holdout), " with a score")
    values = np.array([scores[clip.name] for clip in clips])
    return {
        "without_score": len(dataset.clips) - len(clips),
        **audit(experiment, values),
        "holdout": "topic" if settings.holdout == "topic" else experiment.settings.holdout,
        "permutation": fixed_test(experiment, values),
    }


def model_for(dataset: Dataset, asked: str) -> str:
    """The recommended model's cost is cubic in the clips, and logistic does well on many."""
    known = sum(clip.deceptive is not None for clip in dataset.clips)
    return "logistic" if asked == RECOMMENDED and known > MOST_FUSED_CLIPS else asked


def _planned(dataset: Dataset, settings: Settings) -> Experiment:
    return require_fit(plan(dataset, replace(settings, model=model_for(dataset, settings.model))))


def _rivals(experiment: Experiment, scored: Scored, tick: Tick) -> Iterator[dict[str, Any]]:
    """On the same folds: this model on each modality alone, and plain linear ones."""
    own, yardstick, rows = experiment.settings.model, yardstick_for(experiment), experiment.tested
    views = {"all": experiment, **experiment.each_modality()}
    names = [own, "logistic", "svm"] if own in NETWORKS else [own, "logistic"]
    runs = [(name, view) for name in dict.fromkeys(names) for view in views][1:]
    for done, (name, view) in enumerate(runs):
        if name in NETWORKS:  # it trained its parts on the way
            rival = scored.parts[view].scores[rows, 0]
        else:
            step = share_of(tick, done, len(runs))
            rival = held_out(views[view], model_named(name), step).scores[rows, 0]
        yield {
            "model": name,
            "modality": view,
            **yardstick.headline(rival),
            **yardstick.lead(scored.scores[rows, 0], rival),
        }
