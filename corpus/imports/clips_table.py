"""The table that describes clips: one row each."""

from dataclasses import dataclass
from pathlib import Path

from corpus.imports.bundle import Entry, checked_name
from corpus.names import SUMMARY_WORDS, clip_key, clip_name, name_key, parse_truth
from corpus.tables.cells import NO_NAME
from corpus.tables.reading import Table, read_table
from projects.refusal import Refusal

MACHINE_MADE = "machine transcript"
COLUMNS = {
    "clip": ["clip name", "clip id"],
    "speaker": ["speaker id", "speaker code"],
    "truth": ["veracity", "ground truth"],
    "topic": [],
    "transcript": ["transcription"],
    MACHINE_MADE: [],
    "file": ["file name"],
}
ANSWERS = dict.fromkeys(["yes", "true", "1"], True) | dict.fromkeys(["no", "false", "0"], False)


@dataclass
class ClipRow:
    line: int
    key: str
    entry: Entry
    file: str


def open_clips_table(path: Path, name: str) -> Table:
    return read_table(path, name, required=["clip"], known=COLUMNS)


def clip_rows(table: Table) -> list[ClipRow]:
    """All the rows, or a Refusal that names the first bad one."""
    rows: dict[str, ClipRow] = {}
    for line, cells in table:
        if cells["clip"].lower() in SUMMARY_WORDS and not any(map(cells.get, list(COLUMNS)[1:])):
            continue  # a spreadsheet's last row
        try:
            row = _row(line, cells)
        except Refusal as refusal:
            raise table.refusal(line, str(refusal)) from None
        first = rows.setdefault(row.key, row)
        if first is not row and (first.entry, first.file) != (row.entry, row.file):
            raise table.refusal(
                line, f"The clip “{row.entry.name}” is described differently in row {first.line}."
            )
    if not rows:
        raise Refusal(f"{table.name} has a header but no rows.")
    return list(rows.values())


def _row(line: int, cells: dict[str, str]) -> ClipRow:
    said = {column: "" if cell in NO_NAME else cell for column, cell in cells.items()}
    if not cells["clip"]:
        raise Refusal("The clip column is empty.")
    truth = parse_truth(said.get("truth", ""))
    if truth is None:
        raise Refusal(
            f"“{cells['truth'][:40]}” is not a truth. Write truthful, deceptive or nothing."
        )
    machine_made = name_key(said.get(MACHINE_MADE, "")).removesuffix(".0")  # as pandas writes 1
    if machine_made and machine_made not in ANSWERS:
        raise Refusal(f"The {MACHINE_MADE} column takes yes, no or nothing.")
    entry = Entry(
        name=checked_name(clip_name(cells["clip"]), "clip name"),
        speaker=checked_name(said.get("speaker", ""), "speaker"),
        topic=checked_name(said.get("topic", ""), "topic"),
        truth=truth,
        transcript=said.get("transcript", ""),
        machine_made=ANSWERS.get(machine_made),
        attributes={name: cell for name, cell in cells.items() if cell and name not in COLUMNS},
        listed=True,
    )
    return ClipRow(line, clip_key(entry.name), entry, said.get("file", ""))
