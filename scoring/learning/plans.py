"""From clips and settings to an experiment, or to a refusal that says why there is none."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from projects.refusal import Refusal
from scoring.learning.choices import (
    FEATURE_SETS,
    MODALITIES,
    NETWORK_FOLDS,
    NETWORKS,
    Settings,
    default_sets,
)
from scoring.learning.dataset import Dataset, Example
from scoring.learning.features import Block, Measures, extract
from scoring.learning.folds import held_out_groups, make_folds
from scoring.learning.validation import Experiment

LEAST_PER_TRUTH = 4
LEAST_SPEAKERS = 3
LEAST_PER_OUTCOME = 8


def plan(dataset: Dataset, settings: Settings) -> Experiment:
    """Refuses, naming the cause, unless the clips allow a held-out result."""
    _require_targets(dataset.clips, settings, "")
    sets = settings.features or default_sets(settings.model)
    if settings.model in NETWORKS:  # which read a modality whole
        sets = default_sets(settings.model)
    known = np.array([clip.has_target(settings.outcomes) for clip in dataset.clips])
    blocks = [block for block in extract(dataset, sets) if block.present[known].any()]
    if any(clip.borrowed for clip in dataset.clips):
        blocks = _in_both_projects(dataset, blocks, known, settings)
    if not settings.features:
        present = {block.modality for block in blocks}
        blocks = [b for b in blocks if MODALITIES[b.modality].stands_in_for not in present]
    found = [name for name in sets if any(name in block.sets for block in blocks)]
    if settings.model in NETWORKS:
        _require_modalities(settings, blocks)
        settings = replace(settings, folds=settings.folds or NETWORK_FOLDS)
    if not blocks and not settings.features:
        raise Refusal(
            f"There is nothing to train on: the clips {_usable(settings)} have no final gesture "
            "codes and their transcripts are missing or empty. Add transcripts, code the clips, "
            "or measure them (see Measurements, under Clips)."
        )
    for name in settings.features:
        if name not in found:
            needs = MODALITIES[FEATURE_SETS[name][0]].needs
            raise Refusal(
                f"The feature set {name} is empty: no clip {_usable(settings)} has {needs}."
            )
    rows = np.flatnonzero(np.any([block.present for block in blocks], axis=0))
    clips, blocks = (
        [dataset.clips[int(row)] for row in rows],
        [block.take(rows) for block in blocks],
    )
    if any(clip.borrowed for clip in dataset.clips):
        borrowed = [clip for clip in clips if clip.borrowed]
        _require_targets(borrowed, settings, " with the chosen features in the project to train on")
    return split(clips, blocks, replace(settings, features=found), " with the chosen features")


def _usable(settings: Settings) -> str:
    return "with an outcome" if settings.outcomes else "of known truth"


def _in_both_projects(
    dataset: Dataset, blocks: list[Block], known: np.ndarray, settings: Settings
) -> list[Block]:
    """A feature that one side lacks is either never learned or never read."""
    borrowed = np.array([clip.borrowed for clip in dataset.clips])
    lent = [clip for clip in dataset.clips if clip.borrowed]
    _require_targets(lent, settings, " in the project to train on")
    sides = {"the project to train on": borrowed & known, "this project": ~borrowed}
    shared, lacking = [], []
    for block in blocks:
        if bare := [side for side, rows in sides.items() if not block.present[rows].any()]:
            lacking.append(f"no clip in {bare[-1]} has {MODALITIES[block.modality].needs}")
            continue
        common = _common_columns(dataset, block, sides.values())
        lost = [FEATURE_SETS[name][1].lower() for name in block.sets if name not in common.sets]
        lacking += [f"they have no {title.removeprefix('all ')} in common" for title in lost]
        if common.sets:
            shared.append(common)
    if lacking and (settings.features or settings.model in NETWORKS or not shared):
        raise Refusal(f"Both projects need the features that the model reads, and {lacking[0]}.")
    return shared


def _common_columns(dataset: Dataset, block: Block, sides: Iterable[np.ndarray]) -> Block:
    """Without the categories, channels and such that a side has no value for."""
    if not isinstance(block, Measures):
        return block
    given = ~np.isnan(block.values)
    kept = np.all([given[rows].any(axis=0) for rows in sides], axis=0)
    names = list(compress(block.names, kept))
    sets = [name for name in block.sets if set(names) & set(extract(dataset, [name])[0].names)]
    return Measures(block.modality, sets, names, block.values[:, kept], given[:, kept].any(axis=1))


def _require_modalities(settings: Settings, blocks: Sequence[Block]) -> None:
    name, needed = settings.model, NETWORKS[settings.model]
    if settings.features and {FEATURE_SETS[each][0] for each in settings.features} != set(needed):
        reads = " and ".join(MODALITIES[each].title.lower() for each in needed)
        raise Refusal(f"The model {name} reads {reads}, no more and no less. Choose no features.")
    for modality in needed:
        if all(block.modality != modality for block in blocks):
            needs = MODALITIES[modality].needs
            raise Refusal(
                f"The model {name} cannot train: no clip {_usable(settings)} has {needs}."
            )


def split(
    clips: Sequence[Example], blocks: Sequence[Block], settings: Settings, which: str
) -> Experiment:
    _require_targets(clips, settings, which)
    if settings.holdout == "speaker" and not any(clip.speaker for clip in clips):
        settings = replace(settings, holdout="clip")
    _require_speakers(clips, settings)
    folds = make_folds(clips, settings)
    _require_targets([clips[row] for fold in folds for row in fold.test], settings, " to test on")
    trained = {row for fold in folds for row in fold.train}
    _require_targets([clips[row] for row in trained], settings, " to train on")
    experiment = Experiment(clips, blocks, folds, settings)
    _require_trainable(experiment)
    return experiment


def _require_targets(clips: Sequence[Example], settings: Settings, which: str) -> None:
    if not settings.outcomes:
        require_both_truths(clips, which)
    unit = "speakers" if settings.per_speaker else "clips"
    for name in settings.outcomes:
        values = {
            clip.speaker if settings.per_speaker else clip.name: clip.outcomes[name]
            for clip in clips
            if name in clip.outcomes
        }
        if len(values) < LEAST_PER_OUTCOME:
            raise Refusal(
                f"Too few {unit}: “{name}” is known for {len(values)}{which}, and measuring a "
                f"model needs at least {LEAST_PER_OUTCOME}."
            )
        if len(set(values.values())) == 1:
            raise Refusal(f"All {unit}{which} have the same “{name}”, so it cannot be predicted.")


def require_both_truths(clips: Sequence[Example], which: str) -> None:
    lies = sum(clip.deceptive is True for clip in clips)
    truths = sum(clip.deceptive is False for clip in clips)
    if min(lies, truths) < LEAST_PER_TRUTH:
        cause = (
            "All the clips have the same truth" if (lies > 0) != (truths > 0) else "Too few clips"
        )
        raise Refusal(
            f"{cause}: there are {lies} deceptive and {truths} truthful clips{which}, and "
            f"measuring a classifier needs at least {LEAST_PER_TRUTH} of each. "
            "Add clips, or set the truth of more of them."
        )


def _require_speakers(clips: Sequence[Example], settings: Settings) -> None:
    known = [clip for clip in clips if clip.has_target(settings.outcomes)]
    count = len(np.unique(held_out_groups(known, settings.holdout)))
    if count < LEAST_SPEAKERS:
        raise Refusal(
            f"Holding out speakers needs at least {LEAST_SPEAKERS} of them, and these clips come "
            f"from {'one speaker' if count == 1 else 'two'}. Add speakers, or hold out clips "
            "instead, which says nothing about new people."
        )


def _require_trainable(experiment: Experiment) -> None:
    needed = {"truthful clip": experiment.truths == 0, "deceptive clip": experiment.truths == 1}
    if names := experiment.settings.outcomes:
        columns = zip(names, experiment.targets.T, strict=True)
        needed = {f"“{name}” value": ~np.isnan(column) for name, column in columns}
    for fold in experiment.folds:
        for what, rows in needed.items():
            if not rows[fold.train].any():
                clip = experiment.clips[fold.test[0]]
                who = f"the speaker {clip.speaker}" if clip.speaker else f"the clip {clip.name}"
                raise Refusal(
                    f"When {who} is held out, no {what} is left to train on. "
                    f"Add {what}s from other speakers, or choose another holdout."
                )


def require_fit(experiment: Experiment) -> Experiment:
    """Refuses unless the experiment's model can train on it."""
    name = experiment.settings.model
    model, known = experiment.model, np.flatnonzero(experiment.known)
    if not any(len(getattr(block, model.reads)(known).columns) for block in experiment.blocks):
        raise Refusal(
            f"The model {name} has no feature to learn from: no word occurs often enough and no "
            "gesture code differs between clips. Add clips, or choose other features."
        )
    return experiment
