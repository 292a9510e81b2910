"""A table of outcomes, wide or long, matched to a project's speakers and clips."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, NamedTuple

from corpus.names import SUMMARY_WORDS, clip_key, column_key, name_key, some_of
from corpus.outcomes.values import NO_CODES, ValueReader
from corpus.tables.cells import NO_NAME
from corpus.tables.reading import NoHeader, Table, read_table
from projects import limits
from projects.models import Project
from projects.refusal import Refusal

OWNERS = {
    "clip": ("clip name", "clip id", "file", "file name", "video", "recording"),
    "speaker": (
        *(
            f"{who}{what}"
            for who in ("speaker", "participant", "subject", "interviewee", "applicant")
            for what in ("", " code", " id")
        ),
        "id",
        "code",
    ),
}
# With one of each, the table is long.
NAMES = ("outcome", "scale", "variable", "measure")
VALUES = ("value", "score")
MOST_LISTED = 10


class Owner(NamedTuple):
    """A clip and its speaker, or only a speaker, by id."""

    speaker: int | None
    clip: int | None


class Cell(NamedTuple):
    line: int
    owner: Owner
    text: str


@dataclass
class Sheet:
    name: str
    layout: str
    simulated: bool
    outcomes: dict[str, dict[Owner, float]] = field(default_factory=dict)
    missing: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def read_outcomes(project: Project, file: Path | IO[bytes], name: str, codes: str) -> Sheet:
    """Refuses the whole table for one cell that it cannot be sure of."""
    table = _table(file, name)
    if not table.rows:
        raise Refusal(f"{name} has no values under its header.")
    owners, notes = _owners(project, table)
    long = [_first_of(table, spellings) for spellings in (NAMES, VALUES)]
    if not long[0] and column_key(long[1]) == "value":  # as R's pivot_longer names them
        long[0] = _first_of(table, ["name"])
    simulated = "data" in table.columns and "simulated" in table.column("data")
    sheet = Sheet(table.name, "long" if all(long) else "wide", simulated, notes=notes)
    columns = _long(table, owners, *long) if all(long) else _wide(table, owners)
    reader = ValueReader((cell.text for cells in columns.values() for cell in cells), codes)
    texts, empty = [], []
    for outcome, cells in columns.items():
        if not all(long) and reader.is_text([cell.text for cell in cells]):
            texts.append(outcome)
        elif values := _values(table, outcome, cells, reader):
            sheet.outcomes[outcome] = values
            sheet.missing[outcome] = len({cell.owner for cell in cells}) - len(values)
        else:
            empty.append(outcome)
    if texts:
        sheet.notes.append(f"Left out for holding text rather than numbers: {quoted(texts)}.")
    if empty:
        sheet.notes.append(f"Left out for having no value: {quoted(empty)}.")
    if not sheet.outcomes:
        raise Refusal(" ".join([f"{table.name} has no column of numbers.", *sheet.notes]))
    return sheet


def quoted(names: Iterable[str]) -> str:
    return some_of([f"“{name[:60]}”" for name in dict.fromkeys(names)], MOST_LISTED)


def _table(file: Path | IO[bytes], name: str) -> Table:
    try:
        return read_table(file, name, required=["speaker"], known=OWNERS)
    except NoHeader as without_speaker:
        if not isinstance(file, Path):
            file.seek(0)
        try:
            return read_table(file, name, required=["clip"], known=OWNERS)
        except NoHeader:
            either = str(without_speaker).replace("column speaker.", "column speaker or clip.")
            raise Refusal(either) from None


def _first_of(table: Table, spellings: Iterable[str]) -> str:
    by_key = {column_key(column): column for column in table.columns}
    return next((by_key[each] for each in spellings if each in by_key), "")


def _index(rows: Iterable[tuple[str, Owner]]) -> dict[str, Owner]:
    """By key, and 007 also as 7, since spreadsheets drop leading zeros."""
    exact, bare = dict(rows), defaultdict(list)
    for key, owner in exact.items():
        if key.isdecimal():
            bare[key.lstrip("0") or "0"].append(owner)
    return {key: owners[0] for key, owners in bare.items() if len(owners) == 1} | exact


def _owners(project: Project, table: Table) -> tuple[list[Owner | None], list[str]]:
    """For each row, or None for one that is left out. A row that names a clip is about it."""
    speakers = _index((k, Owner(pk, None)) for k, pk in project.speakers.values_list("key", "pk"))
    rows = project.clips.values_list("key", "speaker", "pk")
    clips = _index((key, Owner(speaker, pk)) for key, speaker, pk in rows)
    # A column of file names beside the speakers need not be one of clips.
    by_clip = "clip" in table.columns and (
        "speaker" not in table.columns or any(clip_key(c) in clips for c in table.column("clip"))
    )
    owners, unknown = [], []
    for line, row in table:
        clip, speaker = row["clip"] if by_clip else "", row.get("speaker", "")
        clip = "" if clip in NO_NAME else clip
        # A row with neither a name nor a number, such as one of units, loses nothing.
        if not clip and not speaker and any(re.search(r"\d", cell) for cell in row.values()):
            raise table.refusal(line, "it names no speaker or clip. Name one, or delete the row.")
        named = speakers.get(name_key(speaker))
        owner = clips.get(clip_key(clip)) if clip else named
        if owner and named and owner.speaker not in (None, named.speaker):
            raise table.refusal(line, f"the clip “{clip}” has another speaker than “{speaker}”.")
        if owner is None and name_key(clip or speaker) not in {"", *SUMMARY_WORDS}:
            unknown.append(clip or speaker)
        owners.append(owner)
    what = "clip" if by_clip else "speaker"
    if not any(owners):
        examples = f" It names {quoted(unknown)}." if unknown else ""
        raise Refusal(
            f"No row of {table.name} names a {what} of this project.{examples} "
            "Import the clips, with their speakers, first."
        )
    return owners, [f"Left out for not being in this project: {quoted(unknown)}."] * bool(unknown)


def _wide(table: Table, owners: list[Owner | None]) -> dict[str, list[Cell]]:
    naming = {column_key(name) for ours, others in OWNERS.items() for name in (ours, *others)}
    names = [
        name
        for name in table.columns
        if column_key(name) not in naming and not re.fullmatch(r"column \d+", name)
    ]
    _require_room(table, len(names), len(names) * sum(map(bool, owners)))
    return {
        name: [
            Cell(line, owner, text)
            for line, owner, text in zip(table.lines, owners, table.column(name), strict=True)
            if owner
        ]
        for name in names
    }


def _long(
    table: Table, owners: list[Owner | None], names: str, values: str
) -> dict[str, list[Cell]]:
    spellings: dict[str, str] = {}
    columns = defaultdict(list)
    rows = zip(table.lines, owners, table.column(names), table.column(values), strict=True)
    for line, owner, name, text in rows:
        if owner and not name:
            raise table.refusal(line, f"the cell under “{names}” is empty.")
        if owner:
            columns[spellings.setdefault(column_key(name), name)].append(Cell(line, owner, text))
    _require_room(table, len(columns), len(table.rows))
    return columns


def _require_room(table: Table, outcomes: int, values: int) -> None:
    if outcomes > limits.OUTCOMES or values > limits.OUTCOME_VALUES:
        raise Refusal(
            f"{table.name} has {values:,} values of {outcomes:,} outcomes. One table can bring "
            f"{limits.OUTCOME_VALUES:,} values of {limits.OUTCOMES:,} outcomes."
        )


def _values(
    table: Table, outcome: str, cells: list[Cell], reader: ValueReader
) -> dict[Owner, float]:
    if not column_key(outcome) or len(outcome) > limits.NAME_CHARACTERS:
        raise Refusal(
            f"{table.name}: {quoted([outcome])} cannot name an outcome. Use a word or more, of at "
            f"most {limits.NAME_CHARACTERS} characters."
        )
    values: dict[Owner, float] = {}
    lines: dict[Owner, int] = {}
    for line, owner, text in cells:
        try:
            value = reader.read(text)
        except ValueError as error:
            raise table.refusal(
                line,
                f"{quoted([text])} for “{outcome}” {error}. If it means that the value is missing, "
                "give it as a code for missing values.",
            ) from error
        if value is None:
            continue
        if values.setdefault(owner, value) != value:
            raise table.refusal(
                line,
                f"row {lines[owner]} gives the same {'clip' if owner.clip else 'speaker'} another "
                f"value of “{outcome}”. Keep one of them.",
            )
        lines.setdefault(owner, line)
    if (code := reader.stray_code(list(values.values()))) is not None:
        raise table.refusal(
            next(lines[owner] for owner, value in values.items() if value == code),
            f"{code:g} is far from the other values of “{outcome}”, and may mean that one is "
            f"missing. Give it as a code for missing values, or give “{NO_CODES}” to keep it.",
        )
    return values
