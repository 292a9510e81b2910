"""A program that prints a spreadsheet's rows as lines of JSON, with `null` before each sheet.

It is a process of its own because the library lays a sheet out in full, and aborts when that
does not fit: a small file with one far-away cell can ask for gigabytes.
"""

import datetime
import io
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

DAMAGED = 3


def rows_of(workbook: Any, merges: bool, most_cells: int) -> Iterator[tuple[int, list[str]] | None]:
    for title in workbook.sheet_names:
        sheet = workbook.get_sheet_by_name(title, load_merged_cells=merges)
        last_row, last_column = sheet.end or (0, 0)
        if (last_row + 1) * (last_column + 1) > most_cells:
            raise MemoryError
        rows = sheet.to_python(skip_empty_area=False)
        # A cell that is merged down over several rows belongs to each of them.
        for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
            for row in rows[top + 1 : bottom + 1]:
                row[left : left + 1] = rows[top][left : left + 1]
        yield None
        for line, row in enumerate(rows, 1):
            if row.count("") < len(row):
                yield line, [_cell_text(cell) for cell in row]


def _cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    return str(cell).replace("\0", "")


def main(merges: int, most_cells: int, most_characters: int, memory: int) -> None:
    from python_calamine import CalamineError, CalamineWorkbook  # only this process needs it

    with suppress(ImportError, ValueError):  # Windows and macOS have no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
        for row in rows_of(workbook, bool(merges), most_cells):
            most_characters -= sum(map(len, row[1])) if row else 0
            if most_characters < 0:
                raise MemoryError
            sys.stdout.write(json.dumps(row) + "\n")
    except CalamineError as error:
        if "limit exceeded" in str(error):
            raise
        sys.stderr.write(ascii(str(error))[1:-1])
        sys.exit(DAMAGED)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
