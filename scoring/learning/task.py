"""What every model is: a function from one fold's `Task` to its `Scored` test rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from scoring.learning.choices import Settings
from scoring.learning.dataset import Example
from scoring.learning.features import Block, Encoded
from scoring.progress import Tick, silent


@dataclass(frozen=True)
class Task:
    """`blocks` cover every clip, but only the training rows' truths and groups are here."""

    blocks: Sequence[Block]
    train: np.ndarray
    test: np.ndarray
    truths: np.ndarray  # 1 for deceptive; one column for each version, the real one or a shuffle
    groups: np.ndarray  # the units that validation holds out
    balanced: bool  # whether trees weigh the two truths equally; the other models always do
    explain: bool  # whether contributions are wanted
    seed: int
    clips: Sequence[Example] = ()  # the `behaviour` of every clip, for networks
    settings: Settings = field(default_factory=Settings)
    tick: Tick = silent  # progress within the fold

    @property
    def numeric(self) -> bool:
        """Then `truths` has a column for each outcome, in its own units and NaN where missing."""
        return bool(self.settings.outcomes)

    @property
    def per_speaker(self) -> bool:
        """Then each clip carries its speaker's values, and its predictions will be averaged."""
        return self.settings.per_speaker

    def place(self, encoded: Sequence[Encoded], values: object) -> sparse.csr_array:
        """Move `values`, whose columns are those of `encoded` side by side, to the blocks' own."""
        starts = np.cumsum([0, *(len(block.names) for block in self.blocks)])
        columns = np.concatenate([e.columns + s for e, s in zip(encoded, starts, strict=False)])
        cells = sparse.coo_array(values)
        return sparse.csr_array(
            (cells.data, (cells.row, columns[cells.col])), shape=(len(self.test), starts[-1])
        )


@dataclass(frozen=True)
class Scored:
    """For numeric outcomes, `scores` are predictions in their own units."""

    scores: np.ndarray  # from 0 to 1; a row for each test clip, a column for each version of truth
    contributions: sparse.csr_array | None = None  # towards deceptive, under the first version
    runs: np.ndarray | None = None  # of a network that votes: a column of scores for each run
    parts: Mapping[str, Scored] = field(default_factory=dict)  # its networks for one modality
