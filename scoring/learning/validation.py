"""Held-out scores: an experiment, and the loop over its folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import ThreadpoolController

from scoring.learning.choices import (
    NETWORKS,
    Settings,
)
from scoring.learning.dataset import Example
from scoring.learning.features import Block
from scoring.learning.folds import Fold, held_out_groups, make_folds
from scoring.learning.models import Model, model_named
from scoring.learning.task import Scored, Task
from scoring.progress import Tick, share_of


def truths_of(clips: Sequence[Example]) -> np.ndarray:
    """1 for deceptive, 0 for truthful and NaN for unknown."""
    return np.array([clip.deceptive for clip in clips], float)


@dataclass(frozen=True)
class Experiment:
    """The clips that have any of the chosen features, and how they are split."""

    clips: Sequence[Example]
    blocks: Sequence[Block]
    folds: Sequence[Fold]
    settings: Settings

    @cached_property
    def truths(self) -> np.ndarray:
        return truths_of(self.clips)

    @cached_property
    def targets(self) -> np.ndarray:
        """What is predicted: a column for each outcome, or one for truth. NaN where unknown."""
        if not (names := self.settings.outcomes):
            return self.truths[:, None]
        return np.array([[clip.outcomes.get(name) for name in names] for clip in self.clips], float)

    @cached_property
    def known(self) -> np.ndarray:
        return np.asarray(~np.isnan(self.targets).all(axis=1))

    @cached_property
    def model(self) -> Model:
        return model_named(self.settings.model, bool(self.settings.outcomes))

    @property
    def method(self) -> str:
        details = self.model.details(self.clips, self.settings)
        return f"{self.model.method} {details}".strip()

    @cached_property
    def groups(self) -> np.ndarray:
        return held_out_groups(self.clips, self.settings.holdout)

    @cached_property
    def tested(self) -> np.ndarray:
        """The rows that get a score and have a truth or outcome to measure it by."""
        rows = np.sort(np.concatenate([fold.test for fold in self.folds]))
        return rows[self.known[rows]]

    @property
    def measured_folds(self) -> int:
        """A fold that only scores clips of unknown truth is no part of the validation."""
        return sum(bool(self.known[fold.test].any()) for fold in self.folds)

    def only(self, block: Block) -> Experiment:
        """The same folds, with one modality and the clips that have it."""
        has = block.present
        folds = [Fold(f.train[has[f.train]], f.test[has[f.test]]) for f in self.folds]
        return replace(self, blocks=[block], folds=[fold for fold in folds if len(fold.test)])

    def each_modality(self) -> dict[str, Experiment]:
        """None where there is only one, as that would be this experiment again."""
        return {b.modality: self.only(b) for b in self.blocks} if len(self.blocks) > 1 else {}

    def in_at_most(self, count: int) -> Experiment:
        folds = make_folds(self.clips, replace(self.settings, folds=count))
        return replace(self, folds=folds) if len(folds) < len(self.folds) else self


# The matrices are small, and on a busy server threads that wait for each other are far slower.
@ThreadpoolController().wrap(limits=1, user_api="blas")
def held_out(
    experiment: Experiment,
    model: Model,
    tick: Tick,
    truths: np.ndarray | None = None,
    explain: bool = False,
) -> Scored:
    """Every clip's score from the fold that tests it; NaN where none does.

    `truths` has a column for each version to fit, in place of the real one.
    """
    versions = experiment.targets if truths is None else truths
    settings, scores = experiment.settings, np.full(versions.shape, np.nan)
    width = sum(len(block.names) for block in experiment.blocks)
    contributions = sparse.csr_array((len(scores), width))
    clips = [clip.behaviour() for clip in experiment.clips] if settings.model in NETWORKS else []
    voted = []
    for done, fold in enumerate(experiment.folds):
        (within := share_of(tick, done, len(experiment.folds)))(0)
        if not settings.outcomes and len(np.unique(versions[fold.train])) < 2:
            scores[fold.test] = 0.5
            continue
        task = Task(
            experiment.blocks,
            fold.train,
            fold.test,
            versions[fold.train],
            experiment.groups[fold.train],
            # Leaving out a speaker tilts the fold against that speaker's truth.
            balanced=settings.holdout != "clip",
            explain=explain,
            seed=settings.seed + done,
            clips=clips,
            settings=settings,
            tick=within,
        )
        scored = model.score(task)
        scores[fold.test] = scored.scores
        if scored.runs is not None:
            voted.append((fold.test, scored))
        if scored.contributions is not None:
            cells = sparse.coo_array(scored.contributions)
            placed = (cells.data, (fold.test[cells.row], cells.col))
            contributions += sparse.csr_array(placed, shape=contributions.shape)
    whole = _pooled(voted, len(scores)) if voted else Scored(scores)
    if not settings.outcomes:
        scores = scores.round(9)  # keeps arithmetic noise from breaking ties
    return replace(whole, scores=scores, contributions=contributions)


def _pooled(folds: Sequence[tuple[np.ndarray, Scored]], clips: int) -> Scored:
    """Networks' scores, run by run and part by part, from each fold's test rows."""

    def placed(tables: Sequence[Any]) -> np.ndarray:
        whole = np.full((clips, tables[0].shape[1]), np.nan)
        whole[np.concatenate([rows for rows, _ in folds])] = np.concatenate(tables)
        return whole.round(9)

    return Scored(
        placed([scored.scores for _, scored in folds]),
        runs=placed([scored.runs for _, scored in folds]),
        parts={
            name: _pooled([(rows, scored.parts[name]) for rows, scored in folds], clips)
            for name in folds[0][1].parts
        },
    )
