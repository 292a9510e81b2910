"""Fit any network to rows of a training fold, stopping early on groups set aside within it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from scoring.learning.choices import Settings
from scoring.learning.task import Task
from scoring.progress import Tick

# The arguments of a network's `forward` for some rows. Only a batch need ever be in memory.
Inputs = Callable[[np.ndarray], Sequence[Tensor]]
# Of outputs and targets: a mean over the rows.
Loss = Callable[[Tensor, Tensor], Tensor]


SET_ASIDE = 0.2


@dataclass(frozen=True)
class Schedule:
    epochs: int = 40  # at most
    patience: int = 4  # epochs without a lower loss on the rows set aside
    batch: int = 32
    rate: float = 1e-3
    decay: float = 1e-2
    keeps_untrained: bool = True  # if no epoch does better than the start


@dataclass(frozen=True)
class Lesson:
    """The training rows, with a target and a group for each. Test rows have no place here."""

    rows: np.ndarray
    targets: np.ndarray  # a row for each of `rows`, a column for each output
    groups: np.ndarray
    loss: Loss

    def take(self, places: np.ndarray) -> Lesson:
        return Lesson(self.rows[places], self.targets[places], self.groups[places], self.loss)

    def split(self, seed: int) -> tuple[Lesson, Lesson]:
        """What to learn from, and a fifth of the groups to stop on.

        Groups are drawn evenly along their mean target, so that both parts are like the whole.
        """
        _, group = np.unique(self.groups, return_inverse=True)
        sizes, random = np.bincount(group), np.random.default_rng(seed)
        means = np.bincount(group, np.nan_to_num(self.targets[:, 0])) / sizes
        order = np.lexsort((random.random(len(sizes)), means))
        count = min(max(2, round(SET_ASIDE * len(sizes))), len(sizes) // 2)
        chosen = [random.choice(part) for part in np.array_split(order, count)] if count else []
        aside = np.isin(group, chosen)
        return self.take(np.flatnonzero(~aside)), self.take(np.flatnonzero(aside))


def lesson_in_truth(task: Task) -> Lesson:
    return Lesson(task.train, task.truths, task.groups, balanced_log_loss(task.truths))


def balanced_log_loss(truths: np.ndarray) -> Loss:
    """For log-odds, giving the lies and the truths among `truths` equal weight."""
    lies = float(np.clip(truths.mean(), 1e-3, 1 - 1e-3))

    def loss(outputs: Tensor, targets: Tensor) -> Tensor:
        weights = targets / lies + (1 - targets) / (1 - lies)
        return nn.functional.binary_cross_entropy_with_logits(outputs, targets, weights / 2)

    return loss


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def early_stopping(settings: Settings) -> str:
    """For a report's method."""
    unit = "clips" if settings.holdout == "clip" else "speakers"
    return f"stopped early on a fifth of the training {unit}"


def platform() -> str:
    return f"PyTorch {torch.__version__} on a {'GPU' if device().type == 'cuda' else 'CPU'}"


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Makes weights and dropout repeatable, and leaves the process's own generator as it was."""
    with torch.random.fork_rng(), torch.backends.cudnn.flags(enabled=True, deterministic=True):
        torch.manual_seed(seed)
        yield


@contextmanager
def one_thread() -> Iterator[None]:
    """Layers this small gain little from more, and the result then ignores the count of cores."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def fit[Network: nn.Module](
    build: Callable[[], Network],
    inputs: Inputs,
    parts: tuple[Lesson, Lesson],
    schedule: Schedule,
    seed: int,
    tick: Tick,
) -> Network:
    """The network as it was when its loss on the second part was lowest.

    With nothing set aside it trains for every epoch. Frozen parameters are left alone.
    """
    learn, aside = parts
    random = np.random.default_rng(seed)
    with seeded(seed):
        network = build().to(device())
        free = [weights for weights in network.parameters() if weights.requires_grad]
        optimizer = torch.optim.AdamW(free, lr=schedule.rate, weight_decay=schedule.decay)
        lowest = _loss(network, inputs, aside) if schedule.keeps_untrained else np.inf
        best, waited = deepcopy(network.state_dict()), 0
        for epoch in range(schedule.epochs):
            network.train()
            steps = batches(random.permutation(len(learn.rows)), schedule.batch)
            for done, places in enumerate(steps):
                tick((epoch + done / len(steps)) / schedule.epochs)
                outputs = _forward(network, inputs, learn.rows[places])
                optimizer.zero_grad()
                learn.loss(outputs, _tensor(learn.targets[places]).to(outputs.device)).backward()
                optimizer.step()
            loss, waited = _loss(network, inputs, aside), waited + 1
            if loss < lowest or not len(aside.rows):
                lowest, best, waited = loss, deepcopy(network.state_dict()), 0
            if waited >= schedule.patience:
                break
    network.load_state_dict(best)
    return network.eval()


def predict(network: nn.Module, inputs: Inputs, rows: np.ndarray, batch: int = 32) -> np.ndarray:
    """The network's outputs, a row for each of `rows`."""
    network.eval()
    with torch.no_grad():
        outputs = [_forward(network, inputs, some).cpu() for some in batches(rows, batch)]
    return torch.cat(outputs).numpy()


def _loss(network: nn.Module, inputs: Inputs, lesson: Lesson) -> float:
    if not len(lesson.rows):
        return np.inf
    outputs = predict(network, inputs, lesson.rows)
    return float(lesson.loss(_tensor(outputs), _tensor(lesson.targets)))


def _forward(network: nn.Module, inputs: Inputs, rows: np.ndarray) -> Tensor:
    where = next(network.parameters()).device
    return network(*(part.to(where) for part in inputs(rows)))


def batches(rows: np.ndarray, most: int) -> list[np.ndarray]:
    return np.array_split(rows, -(-len(rows) // most)) if len(rows) else []


def _tensor(values: np.ndarray) -> Tensor:
    return torch.as_tensor(values, dtype=torch.float32)
