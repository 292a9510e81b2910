"""The bimodal paper's networks as models: each modality's alone, and the two frozen and fused."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import torch
from scipy import sparse
from scipy.special import expit
from torch import Tensor, nn

from scoring.learning.choices import Settings
from scoring.learning.dataset import Example
from scoring.learning.models import Model
from scoring.learning.neural.fitting import (
    Lesson,
    batches,
    device,
    early_stopping,
    fit,
    lesson_in_truth,
    one_thread,
    platform,
    predict,
    seeded,
)
from scoring.learning.neural.physiology import SignalMeasures, SignalSeries
from scoring.learning.neural.text import PHRASE_FILTERS, WORD_FILTERS, Transcripts
from scoring.learning.neural.unimodal import BATCH, Reader, Unimodal, schedule_for
from scoring.learning.neural.vectors import tokens_of
from scoring.learning.neural.voting import seeded_runs, voted
from scoring.learning.task import Scored, Task
from scoring.progress import Tick, share_of

HIDDEN = 16
EXPLAINED = 8  # clips at a time, as every token of theirs has a gradient of its own
Parts = tuple[Lesson, Lesson]


@dataclass(frozen=True)
class Frozen:
    """A trained network, and what it makes of every clip: zeros where the modality is missing."""

    reader: Reader
    network: Unimodal
    features: Tensor
    log_odds: Tensor


class FusionNetwork(nn.Module):
    """It starts as the sum of the frozen networks' log-odds, and learns a correction to that.

    A fusion that started from nothing would trust whichever network knows its training clips
    best by heart, and ignore the other.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        last = nn.Linear(HIDDEN, 1)
        nn.init.zeros_(last.weight)
        nn.init.zeros_(last.bias)
        self.correction = nn.Sequential(nn.Dropout(0.5), nn.Linear(width, HIDDEN), nn.ELU(), last)

    def forward(self, features: Tensor, log_odds: Tensor) -> Tensor:
        return log_odds + self.correction(features)


def train_alone(reader: Reader, parts: Parts, seed: int, tick: Tick) -> Frozen:
    learn, aside = (part.take(np.flatnonzero(reader.present[part.rows])) for part in parts)
    if len(np.unique(learn.targets)) > 1:
        schedule = schedule_for(len(learn.rows), reader.rate)
        network = fit(reader.build, reader.inputs, (learn, aside), schedule, seed, tick)
    else:  # with one truth to learn from, it stays undecided
        with seeded(seed):
            network = reader.build().to(device()).eval()
    network.requires_grad_(False)
    features = torch.zeros(len(reader.present), network.out.in_features, device=device())
    for rows in batches(np.flatnonzero(reader.present), BATCH):
        features[rows] = network.features(*(part.to(device()) for part in reader.inputs(rows)))
    present = torch.from_numpy(reader.present).to(device())[:, None]
    return Frozen(reader, network, features, network.out(features) * present)


def fuse(
    frozen: Sequence[Frozen], parts: Parts, test: np.ndarray, seed: int, tick: Tick
) -> tuple[np.ndarray, Sequence[Tensor]]:
    """The test rows' log-odds, and how the fusion network's correction leans on each feature."""
    features = torch.cat([each.features for each in frozen], dim=1)
    summed = torch.stack([each.log_odds for each in frozen]).sum(dim=0)

    def inputs(rows: np.ndarray) -> Sequence[Tensor]:
        return features[rows], summed[rows]

    schedule = replace(schedule_for(len(parts[0].rows), 1e-3), keeps_untrained=True)
    network = fit(partial(FusionNetwork, features.shape[1]), inputs, parts, schedule, seed, tick)
    tested = features[test].requires_grad_()
    (slopes,) = torch.autograd.grad(network.correction(tested).sum(), tested)
    widths = [each.features.shape[1] for each in frozen]
    return predict(network, inputs, test), slopes.split(widths, dim=1)


def score(kinds: Sequence[type[Reader]], task: Task) -> Scored:
    """Within a run every network stops on the same speakers, which none of them has learned."""
    lesson = lesson_in_truth(task)
    readers, steps, shares = [kind(task) for kind in kinds], 2 * len(kinds) - 1, []

    def run(seed: int, tick: Tick) -> np.ndarray:
        """A column for each modality's network, and then one for their fusion."""
        parts = lesson.split(seed)
        frozen = [
            train_alone(reader, parts, seed, share_of(tick, place, steps))
            for place, reader in enumerate(readers)
        ]
        log_odds = [each.log_odds[task.test].cpu().numpy() for each in frozen]
        slopes: Sequence[Tensor] = [torch.zeros_like(frozen[0].features[task.test])]
        if len(frozen) > 1:
            fused, slopes = fuse(frozen, parts, task.test, seed, share_of(tick, steps - 1, steps))
            log_odds.append(fused)
        if task.explain:
            shares.append(
                sparse.hstack(list(map(partial(_shares, task.test), frozen, slopes, strict=True)))
            )
        return np.hstack(log_odds).astype(float)

    with one_thread():
        runs = expit(seeded_runs(run, task.settings.runs, task.seed, task.tick))
    alone = {
        reader.modality: voted(np.where(reader.present[task.test, None], runs[:, place], np.nan))
        for place, reader in enumerate(readers)
    }
    moved = sparse.csr_array(sum(shares) / len(shares)) if shares else None
    return replace(voted(runs[:, -1]), contributions=moved, parts=alone)


def _shares(test: np.ndarray, frozen: Frozen, slope: Tensor) -> sparse.csr_array:
    reader, network = frozen.reader, frozen.network
    pull = slope + network.out.weight
    places = batches(np.arange(len(test)), EXPLAINED)
    moved = sparse.vstack([reader.shares(network, test[some], pull[some]) for some in places])
    return sparse.csr_array(moved.multiply(reader.present[test, None]))


def _details(reads_text: bool, clips: Sequence[Example], settings: Settings) -> str:
    runs = f"Each of {settings.runs} voting runs" if settings.runs > 1 else ""
    training = (
        f"{runs or 'A single run'} {early_stopping(settings)}, with lies "
        f"and truths weighted equally ({platform()})."
    )
    if not reads_text:
        return training
    tokens = tokens_of(settings.word_vectors, [clip.transcript for clip in clips])
    return (
        f"The word vectors were those of {tokens.source} ({tokens.table.shape[1]} dimensions), "
        f"which covered {tokens.covered:.1%} of the tokens. {training}"
    )


_TEXT = (
    f"The text network had {WORD_FILTERS} filters over fixed word vectors and {PHRASE_FILTERS} "
    "more over each three tokens, pooled by their maximum and mean."
)
_SIGNALS = (
    "The signal network had a convolutional and a dense layer over the standardised "
    "physiological measures."
)
_SERIES = (
    "The time-series network had two convolutional layers over the course of each physiological "
    "channel, whose mean over time joined the channels' levels."
)
_FUSION = (
    "These two were trained first and then frozen. A fusion network on their features started as "
    "the sum of their log-odds, and learned a correction where that helped."
)


def _model(kinds: Sequence[type[Reader]], *method: str) -> Model:
    return Model(
        partial(score, kinds),
        " ".join(method),
        reads="scaled",
        unit="" if SignalSeries in kinds else "log-odds",
        details=partial(_details, Transcripts in kinds),
    )


TEXT = _model([Transcripts], _TEXT)
SIGNALS = _model([SignalMeasures], _SIGNALS)
SERIES = _model([SignalSeries], _SERIES)
BIMODAL = _model([Transcripts, SignalMeasures], _TEXT, _SIGNALS, _FUSION)
