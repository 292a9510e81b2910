"""face-cnn-lstm: a 3D convolutional network over short windows of a face, and an LSTM over those.

It follows a summary of Suen and others, which gives no layers, so their sizes are our own.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import ceil

import numpy as np
import torch
from scipy.special import expit
from torch import Tensor, nn

from scoring.learning.choices import Settings
from scoring.learning.dataset import Example
from scoring.learning.models import Model
from scoring.learning.neural.fitting import (
    Lesson,
    Schedule,
    early_stopping,
    fit,
    lesson_in_truth,
    one_thread,
    platform,
    predict,
)
from scoring.learning.neural.voting import seeded_runs, voted
from scoring.learning.outcomes.regressors import training_mean
from scoring.learning.task import Scored, Task
from scoring.perception.vision.windows import GRID, MOST_WINDOWS, RATE, SECONDS, WINDOW
from scoring.progress import Tick

SEQUENCE = 16  # windows that the LSTM reads at a time
PASSES = MOST_WINDOWS // SEQUENCE
WIDTH = 32
BATCH = 16  # clips
# Counted in batches, since an epoch of a small corpus is only a few.
PATIENCE, MOST_BATCHES = 120, 600


class FaceNetwork(nn.Module):
    def __init__(self, outputs: int) -> None:
        super().__init__()
        halved = [ceil(side / 2) for side in GRID.shape]
        self.face = nn.Sequential(
            nn.Conv3d(3, 8, 3, stride=2, padding=1),
            nn.ReLU(),
            nn.Conv3d(8, WIDTH // 2, (3, halved[0], halved[1]), padding=(1, 0, 0)),
            nn.Flatten(2),
        )
        self.head = nn.Conv1d(6, WIDTH // 2, 3, stride=2, padding=1)
        self.window = nn.Sequential(
            nn.BatchNorm1d(WIDTH),
            nn.ReLU(),
            nn.Conv1d(WIDTH, WIDTH, 7, padding=3),
            nn.ReLU(),
        )
        self.settle = nn.Sequential(nn.BatchNorm1d(WIDTH), nn.Dropout(0.1))
        self.lstm = nn.LSTM(2 * WIDTH, WIDTH, batch_first=True)
        self.centre = nn.BatchNorm1d(WIDTH, affine=False)
        # At zero, a network that learns nothing predicts the training mean.
        self.out = nn.Linear(WIDTH, outputs)
        nn.init.zeros_(self.out.weight)
        nn.init.zeros_(self.out.bias)

    def forward(self, face: Tensor, head: Tensor, counts: Tensor) -> Tensor:
        """Takes several clips' windows end to end, and how many are each clip's."""
        chosen = self.sequences(counts)
        read, place = chosen.unique(return_inverse=True)
        curves = torch.cat([self.face(face[read].float()), self.head(head[read].float())], dim=1)
        features = self.settle(self.window(curves).mean(dim=2)[place.flatten()])
        features = features.view(-1, SEQUENCE, WIDTH)
        # From a hundred speakers, the gates alone do not learn what comes early and what late.
        lateness = torch.linspace(-(3**0.5), 3**0.5, SEQUENCE, device=face.device)[:, None]
        states, _ = self.lstm(torch.cat([features, features * lateness], dim=2))
        states = self.centre(states.flatten(0, 1))
        return self.out(states.view(len(counts), -1, WIDTH).mean(dim=1))

    def sequences(self, counts: Tensor) -> Tensor:
        """Clips × passes × `SEQUENCE` windows, one from each equal part of the clip, in order.

        Training draws one pass at random, which makes a clip hard to learn by heart. Otherwise the
        passes cover every window.
        """
        if self.training:
            within = torch.rand(len(counts), 1, SEQUENCE, dtype=torch.float64)
        else:
            within = (torch.arange(PASSES).view(1, -1, 1) + 0.5) / PASSES
        shares = ((torch.arange(SEQUENCE) + within) / SEQUENCE).to(counts.device)
        firsts = counts.cumsum(0) - counts
        return firsts[:, None, None] + (shares * counts[:, None, None]).long()


def batch_of(clips: Sequence[Example], rows: np.ndarray) -> list[Tensor]:
    own = [clips[row].windows for row in rows]
    parts = [np.concatenate([windows[name] for windows in own]) for name in WINDOW.names or ()]
    return [*map(torch.from_numpy, parts), torch.tensor([len(windows) for windows in own])]


def classify(task: Task) -> Scored:
    return voted(expit(_runs(task, lesson_in_truth(task), 1)[:, 0]))


def regress(task: Task) -> Scored:
    """Every outcome at once, each in units of its spread among the training rows."""
    _, group, sizes = np.unique(task.groups, return_inverse=True, return_counts=True)
    # A speaker with many clips still reported only once.
    weights = 1 / sizes[group] if task.per_speaker else np.ones(len(group))
    values = np.ma.masked_invalid(task.truths)
    # Its predictions are correlated after the baseline's training mean is taken off. If it started
    # from another, a network that had learned nothing would correlate by that difference alone.
    mean = (
        np.ma.average(values, axis=0, weights=weights)
        if task.per_speaker
        else np.ma.masked_invalid(training_mean(task).scores[0])
    )
    spread = np.ma.average((values - mean) ** 2, axis=0, weights=weights) ** 0.5
    targets = np.column_stack(
        [np.ma.filled((values - mean) / spread, np.nan), weights / weights.mean()]
    )
    runs = _runs(task, Lesson(task.train, targets, task.groups, _weighted_error), len(mean))
    return Scored(np.ma.filled(mean, np.nan) + np.ma.filled(spread, 0) * runs.mean(axis=-1))


def _weighted_error(outputs: Tensor, targets: Tensor) -> Tensor:
    """The last column of `targets` is each row's weight, and NaN counts for nothing."""
    values, weights = targets[:, :-1], targets[:, -1:]
    return ((outputs - values.nan_to_num()).square() * weights * ~values.isnan()).mean()


def _runs(task: Task, lesson: Lesson, outputs: int) -> np.ndarray:
    """Test rows × outputs × runs."""
    inputs = partial(batch_of, task.clips)

    def run(seed: int, tick: Tick) -> np.ndarray:
        parts = lesson.split(seed)
        schedule = _schedule(len(parts[0].rows), task.numeric)
        network = fit(partial(FaceNetwork, outputs), inputs, parts, schedule, seed, tick)
        return predict(network, inputs, task.test).astype(float)

    with one_thread():
        return seeded_runs(run, task.settings.runs, task.seed, task.tick)


def _schedule(clips: int, numeric: bool) -> Schedule:
    batches = ceil(clips / BATCH)
    return Schedule(
        epochs=min(max(ceil(MOST_BATCHES / batches), 8), 100),
        patience=min(max(ceil(PATIENCE / batches), 2), 20),
        batch=BATCH,
        rate=5e-3,
        decay=0.1,
        # The mean is a fair prediction, but a score of exactly 0.5 would be a vote for truthful.
        keeps_untrained=numeric,
    )


def _details(clips: Sequence[Example], settings: Settings) -> str:
    joined = "were averaged" if settings.outcomes else "voted"
    runs = f"{settings.runs} runs from different seeds {joined}" if settings.runs > 1 else ""
    windows = sum(len(clip.windows) for clip in clips)
    return (
        f"The network {early_stopping(settings)}. The clips gave {windows:,} windows. "
        f"{runs or 'There was one run'} ({platform()})."
    )


_METHOD = (
    f"From each clip, up to {MOST_WINDOWS} windows of {SECONDS:g} s were taken at even intervals, "
    f"at {RATE} frames a second. Each held {GRID.size} points of the face mesh, aligned on the eye "
    "corners, and the head's rotation and position, all as departures from their medians. A 3D "
    "convolutional network read each window and an LSTM read the windows in order."
)
CLASSIFIER = Model(classify, _METHOD, reads="scaled", unit="", details=_details)
REGRESSOR = replace(
    CLASSIFIER, score=regress, method=f"{_METHOD} It predicted all outcomes at once."
)
