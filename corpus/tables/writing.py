"""Writing a table as CSV. Users' text never becomes a formula, and memory stays constant."""

import csv
import datetime
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
CELLS_AT_ONCE = 5000

Row = Sequence[object]


def csv_chunks(columns: Sequence[str], rows: Iterable[Row]) -> Iterator[bytes]:
    """UTF-8 with the mark that Excel needs. Pass numbers as numbers, and None for a blank."""
    yield "\ufeff".encode()
    lines = chain([columns], rows)
    while batch := list(islice(lines, CELLS_AT_ONCE // max(len(columns), 1) + 1)):
        buffer = io.StringIO()
        csv.writer(buffer).writerows([_guarded(cell) for cell in row] for row in batch)
        yield buffer.getvalue().encode()


def _guarded(cell: object) -> object:
    if isinstance(cell, str) and cell.startswith(FORMULA_STARTS):
        return "'" + cell
    return cell.isoformat() if isinstance(cell, datetime.date) else cell
