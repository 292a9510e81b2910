"""Reading a wide, long or one-hot table of codes, or a table of spans."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO

from annotation.categories import Category, Kind, Span, Value, in_words
from annotation.exchange.cells import CellReader, Names
from annotation.exchange.columns import CLIP_SPELLINGS, CONTEXT, UNCODABLE, fixed_columns, meanings
from annotation.exchange.incoming import Codings, Incoming, NamedCoding
from annotation.models import Scheme
from annotation.schemes import current_schemes
from corpus.names import SUMMARY_WORDS, column_key, name_key, some_of
from corpus.tables.cells import MISSING, is_missing, parse_number
from corpus.tables.reading import Table, read_table
from projects import limits
from projects.models import Project
from projects.refusal import Refusal
from projects.wording import counted

_SWITCHES = {
    **dict.fromkeys(["1", "true", "yes", "x"], True),
    **dict.fromkeys(["0", "false", "no"], False),
    **dict.fromkeys(MISSING),
}


def read_codes(
    project: Project, source: Path | IO[bytes], name: str = "", scheme: Scheme | None = None
) -> Incoming:
    """Check the table against `scheme`, or against the scheme that fits most of its columns.

    The project's clips are not consulted, so they need not exist yet.
    """
    table = read_table(source, name, required=["clip"], known={"clip": CLIP_SPELLINGS})
    fixed = fixed_columns(table.columns)
    layout = _Long if "category" in fixed and "value" in fixed else _Wide
    schemes = [scheme] if scheme else current_schemes(project)
    readers = [layout(table, fixed, each) for each in schemes]
    best = max(reader.fit for reader in readers)
    if not best and layout is _Wide:
        raise Refusal(
            f"No column of {table.name} names a category of {scheme or 'any scheme'}. "
            f"Its columns are: {some_of(table.columns)}. Import or build a scheme that has them."
        )
    # A scheme and its copy fit the same columns, and only the labels tell them apart.
    refusals = []
    for reader in (each for each in readers if each.fit == best):
        try:
            return _read_rows(table, fixed, reader)
        except Refusal as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _read_rows(table: Table, fixed: Mapping[str, int], reader: _Wide | _Long) -> Incoming:
    codings, clip, simulated = Codings(), table.columns.index("clip"), False
    context = {name: i for name, i in fixed.items() if name in CONTEXT and i not in reader.used}
    for line, cells in zip(table.lines, table.rows, strict=True):
        try:
            rater = cells[fixed["rater"]] if "rater" in fixed else ""
            if "rater" in fixed and not rater and name_key(cells[clip]) in SUMMARY_WORDS:
                continue
            if not cells[clip] or ("rater" in fixed and not rater):
                raise Refusal(f"the {'rater' if cells[clip] else 'clip'} is not named.")
            coding = codings.of(cells[clip], rater)
            reader.read(cells, coding)
            if context:
                about = {name: cells[index] for name, index in context.items()}
                _add_context(coding, about)
                simulated |= about.get("data", "").lower() == "simulated"
        except Refusal as refusal:
            raise table.refusal(line, str(refusal)) from refusal
    kept = [each for each in codings.all() if each.codes or each.uncodable or reader.timed]
    if not kept:
        raise Refusal(f"{table.name} holds no codes.")
    used, expected = {clip, fixed.get("rater"), *reader.used}, set(map(column_key, CONTEXT))
    ignored = [
        column
        for index, column in enumerate(table.columns)
        if index not in used and column_key(column) not in (*expected, "class")
    ]
    notes = reader.notes()
    if ignored:
        notes.append(
            f"These columns are not in {reader.scheme} and are left out: {some_of(ignored)}."
        )
    return Incoming(reader.scheme, reader.layout, kept, notes, reader.timed, simulated)


def _add_context(coding: NamedCoding, about: Mapping[str, str]) -> None:
    coding.uncodable |= about.get("status", "").lower() == UNCODABLE
    coding.could_see_truth |= bool(_SWITCHES.get(about.get("could_see_truth", "").lower()))
    coding.saw_codes |= bool(_SWITCHES.get(about.get("saw_codes", "").lower()))
    if not is_missing(note := about.get("note", "")):
        if len(note) > limits.NOTE_CHARACTERS:
            raise Refusal(f"the note is longer than {limits.NOTE_CHARACTERS:,} characters.")
        coding.note = note


def _switch(typed: str, column: str) -> bool | None:
    if typed.lower() in _SWITCHES:
        return _SWITCHES[typed.lower()]
    with suppress(ValueError):
        if (number := parse_number(typed)) in (0, 1):
            return bool(number)
    raise Refusal(f"“{typed:.80}” under {column} is neither 0 nor 1.")


def _set(coding: NamedCoding, category: str, value: Value | None) -> None:
    if value is not None and coding.codes.setdefault(category, value) != value:
        who = f" by {coding.rater}" if coding.rater else ""
        advice = "Keep one." if coding.rater else "If two people coded it, add a rater column."
        raise Refusal(
            f"{coding.clip} is coded twice{who} for {category}: "
            f"“{in_words(coding.codes[category])}” and “{in_words(value)}”. {advice}"
        )


class _Wide:
    """A row for each clip and rater. A category has a column of values, or one for each label."""

    timed = False

    def __init__(self, table: Table, fixed: Mapping[str, int], scheme: Scheme) -> None:
        self.scheme, self._table = scheme, table
        found = meanings(table.columns, scheme.categories)
        self.used, self.fit = set(found), len(found)
        self.layout = "one-hot" if any(label for _, label in found.values()) else "wide"
        self._values: list[tuple[str, int, Callable[[str], Value | None]]] = []
        self._switches: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for index, (name, label) in found.items():
            if label:
                self._switches[name].append((index, label))
            else:
                reader = CellReader(scheme.categories[name], (row[index] for row in table.rows))
                self._values.append((name, index, reader.value))
        self._absent = {
            name: [x for x in scheme.categories[name].levels if x not in dict(columns).values()]
            for name, columns in self._switches.items()
        }
        self._all_zero: Counter[str] = Counter()

    def read(self, cells: list[str], coding: NamedCoding) -> None:
        for name, index, value in self._values:
            _set(coding, name, value(cells[index]))
        for name in self._switches:
            _set(coding, name, self._one_hot(self.scheme.categories[name], cells))

    def _one_hot(self, category: Category, cells: list[str]) -> Value | None:
        name, chosen, filled = category.name, [], 0
        for index, label in self._switches[name]:
            switch = _switch(cells[index], self._table.columns[index])
            filled += switch is not None
            if switch:
                chosen.append(label)
        if not filled:
            return None
        if category.kind == Kind.MULTIPLE:
            return category.clean(chosen)
        if len(chosen) > 1:
            raise Refusal(f"{name} takes one label, but these are all set: {some_of(chosen)}.")
        if chosen or filled < len(self._switches[name]):
            return chosen[0] if chosen else None
        self._all_zero[name] += 1
        return self._absent[name][0] if len(self._absent[name]) == 1 else None

    def notes(self) -> list[str]:
        notes = []
        for name, absent in self._absent.items():
            rows = counted(self._all_zero[name], "row")
            if self.scheme.categories[name].kind == Kind.MULTIPLE and absent:
                notes.append(f"{name} has no column for {some_of(absent)}, taken as never chosen.")
            elif self._all_zero[name] and len(absent) == 1:
                notes.append(
                    f"{name} is read as “{absent[0]}”, its one label without a column, "
                    f"in the {rows} where all its columns are 0."
                )
            elif self._all_zero[name]:
                notes.append(f"{name} is left uncoded in the {rows} where all its columns are 0.")
        return notes


class _Long:
    """A row for each code. With a start and an end, the row is a span."""

    def __init__(self, table: Table, fixed: Mapping[str, int], scheme: Scheme) -> None:
        self.scheme, self._fixed = scheme, fixed
        self.used = {index for name, index in fixed.items() if name not in CONTEXT}
        self._times = [name for name in ("start_ms", "end_ms", "start", "end") if name in fixed][:2]
        if self._times not in ([], ["start_ms", "end_ms"], ["start", "end"]):
            raise Refusal(f"{table.name} needs both start and end, or both start_ms and end_ms.")
        self.timed = bool(self._times)
        self.layout = "spans" if self.timed else "long"
        values = {cells[fixed["value"]] for cells in table.rows}
        names = Names((name, CellReader(each, values)) for name, each in scheme.categories.items())
        typed = {cells[fixed["category"]] for cells in table.rows}
        self._readers = {text: reader for text in typed if (reader := names.find(text))}
        self.fit = len(self._readers)

    def read(self, cells: list[str], coding: NamedCoding) -> None:
        name, typed = cells[self._fixed["category"]], cells[self._fixed["value"]]
        times = [cells[self._fixed[column]] for column in self._times]
        times = [] if all(map(is_missing, times)) else times
        if not (name or typed or times):
            return
        if name not in self._readers:
            raise Refusal(
                f"“{name:.80}” is not a category of {self.scheme}. "
                f"Its categories are: {some_of(list(self.scheme.categories), 30)}."
            )
        reader = self._readers[name]
        name = reader.category.name
        if times:
            if any(map(is_missing, times)):
                raise Refusal("a span needs both a start and an end.")
            start, end = map(self._milliseconds, times)
            if not 0 <= start < end:
                raise Refusal("a span must start at 0 or later, and end after it starts.")
            coding.spans.append(
                Span(category=name, label=reader.label(typed), start=start, end=end)
            )
            return
        value, earlier = reader.value(typed), coding.codes.get(name)
        if isinstance(value, list) and isinstance(earlier, list):
            coding.codes[name] = reader.category.clean(earlier + value)
        else:
            _set(coding, name, value)

    def _milliseconds(self, typed: str) -> int:
        in_seconds = self._times[0] == "start"
        if clock := re.fullmatch(r"(?:(\d{1,3}):)?(\d{1,3}):(\d\d(?:[.,]\d+)?)", typed):
            hours, minutes, seconds = (float(x.replace(",", ".")) for x in clock.groups("0"))
            return round(1000 * (3600 * hours + 60 * minutes + seconds))
        try:
            # A time in seconds has three decimals far more often than a thousands separator.
            decimal = in_seconds and "." not in typed
            number = parse_number(typed.replace(",", ".") if decimal else typed)
        except ValueError as error:
            raise Refusal(f"the time “{typed:.80}” {error}.") from error
        return round(max(-1, min(number, 1e15)) * (1000 if in_seconds else 1))

    def notes(self) -> list[str]:
        return ["The start and end are read as seconds."] if "start" in self._times else []
