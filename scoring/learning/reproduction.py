"""The experiments of Pérez-Rosas, Abouelenien, Mihalcea and Burzo (ICMI 2015), on any project."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from projects.refusal import Refusal
from scoring.learning import contributions
from scoring.learning.audit import yardstick_for
from scoring.learning.baselines import from_identity
from scoring.learning.choices import Settings
from scoring.learning.dataset import Dataset
from scoring.learning.features import Measures, gesture_codes
from scoring.learning.forest import Forest
from scoring.learning.models import model_named
from scoring.learning.performance import ACCURACY, Yardstick
from scoring.learning.plans import plan, require_fit
from scoring.learning.validation import Experiment, held_out
from scoring.progress import Progress, Tick, silent, stage
from scoring.stats.corrections import correct_together
from scoring.stats.estimate import Estimate, undefined

UNI, BI, FACE, HANDS = "unigrams", "bigrams", "facial", "hands"

# Each row's feature sets, and the accuracy that the paper prints for each model.
TABLE_3 = {
    "Unigrams": ((UNI,), {"c45": 0.6033, "forest": 0.5619}),
    "Bigrams": ((BI,), {"c45": 0.5371, "forest": 0.5120}),
    "Facial displays": ((FACE,), {"c45": 0.7024, "forest": 0.7603}),
    "Hand gestures": ((HANDS,), {"c45": 0.6198, "forest": 0.6280}),
    "Unigrams and facial displays": ((UNI, FACE), {"c45": 0.6694, "forest": 0.5702}),
    "All verbal": ((UNI, BI), {"c45": 0.6033, "forest": 0.5041}),
    "All non-verbal": ((FACE, HANDS), {"c45": 0.6859, "forest": 0.7355}),
    "All features": ((UNI, BI, FACE, HANDS), {"c45": 0.7520, "forest": 0.5041}),
}
TABLE_4 = {
    "All features": ((UNI, BI, FACE, HANDS), {"c45": 0.7520}),
    "Without hand gestures": ((UNI, BI, FACE), {"c45": 0.7190}),
    "Without facial displays": ((UNI, BI, HANDS), {"c45": 0.5950}),
    "Without bigrams": ((UNI, FACE, HANDS), {"c45": 0.6694}),
    "Without unigrams": ((BI, FACE, HANDS), {"c45": 0.6198}),
}
TRIAL_CLIPS = {f"trial_lie_{n:03}": True for n in range(1, 62)} | {
    f"trial_truth_{n:03}": False for n in range(1, 61)
}
# With more clips than this, ten folds stand in for leaving one clip out.
MOST_LEFT_OUT_SINGLY = 300
# One forest's accuracy moves by several points with its seed, so several are averaged.
FOREST_RUNS = 5


def reproduce(dataset: Dataset, seed: int, progress: Progress) -> dict[str, Any]:
    dataset = replace(dataset, clips=[clip for clip in dataset.clips if clip.deceptive is not None])
    plan(dataset, Settings(holdout="clip"))  # refuses where no row could be computed
    is_trial = {clip.name: clip.deceptive for clip in dataset.clips} == TRIAL_CLIPS
    rows = [*TABLE_3.values(), *TABLE_4.values()]
    cells = list(dict.fromkeys((sets, model) for sets, models in rows for model in models))
    found = {}
    for done, (sets, model) in enumerate(cells):
        message = f"Training classifier {done + 1} of {len(cells)}"
        for half, holdout in enumerate(("clip", "speaker")):
            start = (done + half / 2) / len(cells)
            tick = stage(progress, start, start + 0.5 / len(cells), message)
            settings = Settings(sets, model, holdout, seed=seed)
            found[sets, model, holdout] = accuracy_of(dataset, settings, tick)

    def table(published: dict) -> list[dict[str, Any]]:
        return [
            {
                "features": title,
                "model": model,
                "published": figure if is_trial else None,
                "paper_protocol": found[sets, model, "clip"],
                "speakers_held_out": found[sets, model, "speaker"],
            }
            for title, (sets, figures) in published.items()
            for model, figure in figures.items()
        ]

    yardstick = Yardstick(dataset.clips, seed)
    identity = from_identity(dataset.clips)
    return {
        "trial_corpus": is_trial,
        "clips": len(dataset.clips),
        "speakers": len({clip.speaker for clip in dataset.clips} - {""}),
        "without_speaker": sum(not clip.speaker for clip in dataset.clips),
        "leave_one_out": len(dataset.clips) <= MOST_LEFT_OUT_SINGLY,
        "speaker_identity": None if identity is None else yardstick.accuracy(identity),
        "table_3": table(TABLE_3),
        "table_4": table(TABLE_4),
        "labels": _labels(dataset, yardstick),
        "top_features": _top_features(dataset, seed),
    }


def papers_protocol(dataset: Dataset, settings: Settings) -> Experiment:
    """Leaves one clip out, with the vocabulary counted on the whole corpus."""
    count = len(dataset.clips)
    folds = count if count <= MOST_LEFT_OUT_SINGLY else 10
    experiment = require_fit(plan(dataset, replace(settings, holdout="clip", folds=folds)))
    blocks = []
    for block in experiment.blocks:
        whole = block.raw(np.arange(len(experiment.clips)))
        names = [block.names[column] for column in whole.columns]
        blocks.append(Measures(block.modality, block.sets, names, whole.values, block.present))
    return replace(experiment, blocks=blocks)


def accuracy_of(dataset: Dataset, settings: Settings, tick: Tick) -> Estimate:
    """One cell of a table. Holding out clips means the paper's protocol."""
    tick(0)
    if settings.holdout != "clip" and not any(clip.speaker for clip in dataset.clips):
        return undefined(ACCURACY, 0, "The clips have no speakers to hold out.")
    try:
        if settings.holdout == "clip":
            experiment = papers_protocol(dataset, settings)
        else:
            experiment = require_fit(plan(dataset, settings))
    except Refusal as refusal:
        return undefined(ACCURACY, 0, str(refusal))
    singly = settings.holdout == "clip" and len(experiment.folds) == len(experiment.clips)
    if settings.model == "forest" and singly:
        table, forest = np.hstack([b.values for b in experiment.blocks]), Forest(settings.seed)
        runs = [forest.leave_one_out(table, experiment.truths) for _ in range(FOREST_RUNS)]
    else:
        runs = [held_out(experiment, model_named(settings.model), tick).scores[:, 0]]
    yardstick = yardstick_for(experiment)
    return yardstick.draws.share(
        np.mean([yardstick.correct(run) for run in runs], axis=0), ACCURACY
    )


def _labels(dataset: Dataset, yardstick: Yardstick) -> list[dict[str, Any]]:
    """Figures 2 and 3: how often each label is used, in all and by truth."""
    rows = list(_label_rows(dataset, yardstick))
    correct_together(row["contrast"] for row in rows)
    return rows


def _label_rows(dataset: Dataset, yardstick: Yardstick) -> Iterator[dict[str, Any]]:
    labelled: Sequence = [category for category in dataset.categories if category.labels]
    block = gesture_codes(replace(dataset, categories=labelled), ["gestures"])
    names = [(category.name, label) for category in labelled for label in category.labels]
    draws, lie, share = yardstick.draws, yardstick.lie, "share of coded clips with the label"
    for (category, label), column in zip(names, block.values.T, strict=True):
        coded, has = ~np.isnan(column), column == 1
        if coded.any():
            gap = draws.mean(has, coded & lie) - draws.mean(has, coded & ~lie)
            definition = "share among lies minus share among truths"
            yield {
                "category": category,
                "label": label,
                "clips": int(has.sum()),
                "all": draws.share(has, share, coded),
                "deceptive": draws.share(has, share, coded & lie),
                "truthful": draws.share(has, share, coded & ~lie),
                "contrast": draws.contrast(gap, draws.classes(lie, coded), definition),
            }


def _top_features(dataset: Dataset, seed: int) -> list[dict[str, Any]]:
    """Figure 4: what the trees on facial displays rely on, relative to the largest."""
    try:
        experiment = papers_protocol(dataset, Settings((FACE,), "c45", seed=seed))
    except Refusal:
        return []
    scored = held_out(experiment, model_named("c45"), silent, explain=True)
    top = contributions.overall(experiment, scored.contributions)[:10]
    return [{**row, "size": row["size"] / top[0]["size"]} for row in top]
