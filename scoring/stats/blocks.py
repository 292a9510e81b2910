"""When a bootstrap has its units share weights, and a record of that for the methods paragraph."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class Blocks(NamedTuple):
    most: int
    units: str

    @property
    def sentence(self) -> str:
        return (
            f"Where a bootstrap had more than {self.most:,} {self.units}, they were dealt at "
            f"random into {self.most:,} blocks, and those of a block shared one weight."
        )

    def note_use(self) -> None:
        _used.get(set()).add(self)


SPEAKERS = Blocks(5000, "speakers (or clips without one)")
JUDGES = Blocks(5000, "judges or raters")
AGREEMENT = Blocks(1000, "speakers (or items without one) for agreement")

_used: ContextVar[set[Blocks]] = ContextVar("blocks")


@contextmanager
def noting_blocks() -> Iterator[set[Blocks]]:
    used: set[Blocks] = set()
    token = _used.set(used)
    try:
        yield used
    finally:
        _used.reset(token)
