"""The one reader of tables: CSV with any usual separator, and spreadsheets."""

import csv
import io
import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path
from typing import IO

from corpus.names import column_key
from corpus.tables import sheets
from corpus.tables.writing import FORMULA_STARTS
from projects import limits
from projects.refusal import Refusal

SPREADSHEET_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", *SPREADSHEET_SUFFIXES)
SEPARATORS = ",;\t|"
TOO_WIDE = f"there are more than {limits.TABLE_COLUMNS:,} columns."
_GUARDED_STARTS = tuple("'" + start for start in FORMULA_STARTS)

csv.field_size_limit(limits.CELL_CHARACTERS)

Line = tuple[int, list[str]]
Lines = Iterator[Line]
Reading = tuple[list[Line], Lines]  # one way to read a file: its first lines, and all of them


class NoHeader(Refusal):
    """No row has the required column names, so this may be a table of something else."""


@dataclass
class Table:
    """Cells are text without outer spaces. `lines` numbers the rows as the user's program does."""

    name: str
    columns: list[str]
    rows: list[list[str]]
    lines: list[int]

    def __iter__(self) -> Iterator[tuple[int, dict[str, str]]]:
        for line, cells in zip(self.lines, self.rows, strict=True):
            yield line, dict(zip(self.columns, cells, strict=True))

    def column(self, name: str) -> list[str]:
        index = self.columns.index(name)
        return [cells[index] for cells in self.rows]

    def refusal(self, line: int, problem: str) -> Refusal:
        return Refusal(f"{self.name}, row {line}: {problem}")


def read_table(
    source: Path | IO[bytes],
    name: str = "",
    *,
    required: Sequence[str] = (),
    known: Mapping[str, Sequence[str]] | None = None,
) -> Table:
    """Read the table under the first row that names the `required` columns.

    `known` maps our name for a column to its other spellings. Required and known columns get
    our name whatever their case or spacing; the rest keep theirs. With nothing required, the
    header is the first row that is as wide as the table.
    """
    name = name or Path(source.name).name
    data = _bytes_of(source, name)
    spellings = dict.fromkeys(required, ()) | dict(known or {})
    is_spreadsheet = name.lower().endswith(SPREADSHEET_SUFFIXES)
    readings = _sheets(data, name) if is_spreadsheet else _separations(data, name)
    found, first_rows = [], []
    for top, lines in readings:
        first_rows += [cells for _, cells in top[:1]]
        position = _header_position([cells for _, cells in top], required, spellings)
        if position is not None:
            found.append((top[position], islice(lines, position + 1, None)))
    if not first_rows:
        raise NoHeader(f"{name} is empty.")
    if not found:
        seen = ", ".join(cell[:40] for cell in max(first_rows, key=len)[:12])
        raise NoHeader(
            f"{name} needs a header row with the column{'s' * (len(required) > 1)} "
            f"{', '.join(required)}. Its first row has: {seen}."
        )
    best = found[0] if is_spreadsheet else max(found, key=lambda reading: len(reading[0][1]))
    (line, header), body = best
    return _table(name, line, header, spellings, body)


def decode(data: bytes, name: str) -> str:
    """Text as Windows, macOS or Excel saves it, with plain line ends."""
    from bs4 import UnicodeDammit  # 8 MB that most web processes never need

    # A fixed order, because guessing from the bytes misreads short files.
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise Refusal(f"{name} is not plain text. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _bytes_of(source: Path | IO[bytes], name: str) -> bytes:
    try:
        if isinstance(source, Path):
            with source.open("rb") as file:
                return _bytes_of(file, name)
        data = source.read(limits.TABLE_BYTES + 1)
    except OSError as error:
        raise Refusal(f"Cannot read {name}: {error.strerror}.") from error
    if len(data) > limits.TABLE_BYTES:
        raise Refusal(f"{name} is larger than {limits.TABLE_BYTES // limits.MB} MB.")
    return data


def _separations(data: bytes, name: str) -> Iterator[Reading]:
    text = decode(data, name)
    for separator in SEPARATORS:
        # A wrong separator makes quotes look broken, so only the reading that wins is strict.
        glance = _filled(_csv_rows(text, separator, name, strict=False))
        top = list(islice(glance, limits.TITLE_ROWS))
        yield top, _filled(_csv_rows(text, separator, name, strict=True))


def _csv_rows(text: str, separator: str, name: str, strict: bool) -> Lines:
    def lines() -> Iterator[str]:
        for match in re.finditer(r"[^\n]*\n|[^\n]+", text):
            line = match[0]
            # More than a quoted cell can hold. Splitting them would take gigabytes.
            if (
                len(line) > limits.CELL_CHARACTERS
                and line.count(separator) > limits.CELL_CHARACTERS
            ):
                raise Refusal(f"{name}, row {row + 1}: {TOO_WIDE}")
            yield line

    row = 0
    try:
        for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=strict):
            row += 1
            yield row, cells
    except csv.Error as error:
        problem = (
            f"a cell is longer than {limits.CELL_CHARACTERS:,} characters"
            if "limit" in str(error)
            else "a quotation mark opens a cell but does not close it"
        )
        raise Refusal(f"{name}, row {row + 1}: {problem}.") from error


def _sheets(data: bytes, name: str) -> Iterator[Reading]:
    merges = int(not name.lower().endswith(".ods"))
    bounds = (merges, limits.TABLE_CELLS, limits.TABLE_BYTES, limits.SPREADSHEET_MEMORY)
    command = [sys.executable, sheets.__file__, *map(str, bounds)]
    try:
        read = subprocess.run(
            command, input=data, capture_output=True, timeout=limits.SPREADSHEET_SECONDS
        )
    except subprocess.TimeoutExpired as error:
        raise Refusal(f"{name} takes too long to open. Save it as CSV.") from error
    if read.returncode == sheets.DAMAGED:
        raise Refusal(f"{name} cannot be opened as a spreadsheet: {read.stderr.decode():.200}.")
    if read.returncode:
        raise Refusal(
            f"{name} is too large once unpacked, or has a cell far outside its table. "
            "Copy the table alone into a new file, or save it as CSV."
        )
    for is_sheet, rows in groupby(map(json.loads, io.BytesIO(read.stdout)), bool):
        if is_sheet:
            lines = list(_filled(rows))
            yield lines[: limits.TITLE_ROWS], iter(lines)


def _filled(rows: Iterable[Line]) -> Lines:
    for line, raw in rows:
        cells = list(map(str.strip, raw))
        while cells and not cells[-1]:
            cells.pop()
        if cells and not (len(cells) == 1 and cells[0].startswith("```")):  # pasted from a chat
            del cells[limits.TABLE_COLUMNS + 1 :]  # enough to be refused
            yield line, cells


def _named(header: list[str], spellings: Mapping[str, Sequence[str]]) -> list[str]:
    """Our name goes to the column with the first of its spellings that the header has."""
    keys, named = [column_key(cell) for cell in header], list(header)
    for ours, others in spellings.items():
        for key in map(column_key, (ours, *others)):
            if key in keys:
                named = [ours if key == k else cell for k, cell in zip(keys, named, strict=True)]
                break
    return named


def _header_position(
    top: list[list[str]], required: Sequence[str], spellings: Mapping[str, Sequence[str]]
) -> int | None:
    if required:
        named = [set(_named(cells, spellings)) for cells in top]
        fits = [i for i, names in enumerate(named) if names >= set(required)]
        return max(fits, key=lambda i: len(named[i] & set(spellings)), default=None)
    if not top:
        return None
    usual_width = Counter(map(len, top)).most_common(1)[0][0]
    return next(i for i, cells in enumerate(top) if len(cells) >= usual_width)


def _table(
    name: str,
    header_line: int,
    header: list[str],
    spellings: Mapping[str, Sequence[str]],
    body: Lines,
) -> Table:
    named = _named([_unguarded(cell) for cell in header], spellings)
    table = Table(name, [], [], [])
    if len(named) > limits.TABLE_COLUMNS:
        raise table.refusal(header_line, TOO_WIDE)
    for key, times in Counter(column_key(column) for column in named if column).items():
        if times > 1:
            twice = next(column for column in named if column_key(column) == key)
            raise table.refusal(header_line, f"two columns are called “{twice}”.")
    width = len(named)
    most_rows = min(limits.TABLE_ROWS, limits.TABLE_CELLS // width)
    for line, cells in body:
        if len(cells) > limits.TABLE_COLUMNS:
            raise table.refusal(line, TOO_WIDE)
        if len(cells) > width:
            raise table.refusal(
                line,
                f"there are {len(cells)} cells, but the header has {width}. "
                "Name every column, and quote any cell that holds the separator.",
            )
        if cells != header:
            table.rows.append([_unguarded(x) if x[:1] == "'" else x for x in cells])
            table.lines.append(line)
        if len(table.rows) > most_rows:
            raise Refusal(f"{name} has more than {most_rows:,} rows of {width:,} columns.")
    for row in table.rows:  # only now, when it is known that they fit
        row += [""] * (width - len(row))
    # A blank column is dropped; a filled one without a name, such as R's row names, gets one.
    kept = [i for i, column in enumerate(named) if column or any(row[i] for row in table.rows)]
    table.columns = [named[i] or f"column {i + 1}" for i in kept]
    if len(kept) < width:
        table.rows = [[row[i] for i in kept] for row in table.rows]
    return table


def _unguarded(cell: str) -> str:
    """Undo the apostrophe that keeps a spreadsheet from running text as a formula."""
    return cell[1:] if cell.startswith(_GUARDED_STARTS) else cell
