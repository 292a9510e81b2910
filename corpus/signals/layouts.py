"""How a signal file is laid out, told from its first lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from bs4 import UnicodeDammit

from corpus.names import column_key
from corpus.signals.cells import MISSING, UNIX_TIMES, is_value, number, numbers, seconds_of
from corpus.signals.channels import CHANNELS, channel_called
from corpus.signals.options import IGNORED, role_called
from corpus.tables.cells import DASHES
from projects import limits
from projects.refusal import Refusal

# A spreadsheet's error, such as #N/A, is a cell and no comment.
_COMMENT = re.compile(r'[ "]*(#(?!N/A\b|[A-Z]+(/0)?[!?])|%|//|```)')
SAMPLED_LINES = 200
_EMPATICA_RATES = {"bvp.csv": 64, "eda.csv": 4, "temp.csv": 4}
_NUMBER = r"(\d+(?:[.,]\d+)?(?:e[+-]?\d+)?)"
_CELL = r"([\d.,e+-]*\d|nan?)"
_BETWEEN = r"""[ \t:=,;"']*"""
_NAMED = rf"\b(?:sampl(?:e|ing)[ _]?(?:rate|freq\w*)|fs|srate)(?:_hz)?{_BETWEEN}"
# Each way to state a rate, and the rate that its number gives.
_STATEMENTS = {
    rf"{_NAMED}(?:[(\[]hz[)\]])?{_BETWEEN}{_NUMBER}(?![\d.,]* *(?:khz|ms))": lambda n: n,
    rf"{_NAMED}{_NUMBER}\s*khz": lambda n: 1000 * n,
    rf"{_NUMBER}\s*samples\s*(?:/|per )s(?:ec|econd)?\b": lambda n: n,
    rf"{_NUMBER}\s*ms(?:ec)?/sample": lambda n: 1000 / n,
    rf"^interval={_BETWEEN}{_NUMBER}\s*s\b": lambda n: 1 / n,
}


@dataclass(frozen=True)
class Layout:
    name: str
    path: Path
    encoding: str
    separator: str  # a space stands for any run of spaces
    first_line: int  # of the samples
    labels: list[str]
    head: list[list[str]]  # the first rows, as wide as the labels
    rate: float | None = None
    began: float | None = None  # Unix time


def split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.strip().replace("\t", " ") for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def is_content(line: str) -> bool:
    return bool(line.strip(" \n")) and not _COMMENT.match(line)


def name_and_channel(name: str) -> tuple[str, str]:
    """ "p01_EDA.csv" gives "p01" and "EDA". Either may be empty."""
    stem = PurePosixPath(name).stem
    rest, last = re.fullmatch(r"(?s)(.*?)[\s_.-]*([^\W_]*)", stem).groups()  # type: ignore[union-attr]
    first, others = re.fullmatch(r"(?s)([^\W_]*)[\s_.-]*(.*)", stem).groups()  # type: ignore[union-attr]
    for own, word in ((rest, last), (others, first)):
        if word.isalpha() and channel_called(word) and channel_called(stem):
            return own, word
    return stem, ""


def layout_of(path: Path, name: str) -> Layout:
    encoding, lines = _first_lines(path, name)
    content = [line for line in lines if is_content(line)]
    late = content[len(content) // 2 :][:SAMPLED_LINES]
    separator = _separator(late)
    first = _first_sample(lines, late, separator, name)
    if separator == "," and _has_decimal_commas(lines[:first], lines[first:], name):
        separator = "\t"
    numbered = [(n, line) for n, line in enumerate(lines, 1) if n > first and is_content(line)]
    rows = [_cells(line, separator) for _, line in numbered[: 10 * SAMPLED_LINES]]
    word = name_and_channel(name)[1]
    empty = next(at for at, row in enumerate([*rows, [""]]) if row)
    if _opens_with_a_date(rows[empty:]):
        rows, numbered = rows[empty:], numbered[empty:]
        clock = _empatica_clock(rows, name)
        label = f"E4 {word.upper() or PurePosixPath(name).stem}"
        head = [row[:1] or [""] for row in rows[2:]]
        return Layout(name, path, encoding, separator, numbered[2][0], [label], head, *clock)
    width = max(Counter(map(len, filter(None, rows))).most_common(1)[0][0], len(rows[0]))
    labels = _labels(lines[:first], separator, width, word)
    if not (first == 1 and lines[0].strip() and channel_called(labels[0])):  # unless it is a header
        _refuse_damaged_empatica(lines, name)
    if len(labels) > limits.SIGNAL_COLUMNS:
        raise Refusal(
            f"{name} has more than {limits.SIGNAL_COLUMNS} columns. It needs a row for each sample."
        )
    head = [(row + [""] * len(labels))[: len(labels)] for row in rows]
    return Layout(name, path, encoding, separator, first + 1, labels, head, _rate(lines[:first]))


def _first_lines(path: Path, name: str) -> tuple[str, list[str]]:
    with path.open("rb") as file:
        start = file.read(limits.SIGNAL_HEADER_BYTES)
    whole_characters = (
        start if start[:2] in (b"\xff\xfe", b"\xfe\xff") else start.rpartition(b"\n")[0]
    )
    found = UnicodeDammit(whole_characters or start, user_encodings=["utf-8", "windows-1252"])
    encoding = found.original_encoding or "utf-8"
    text = start.decode(encoding, "replace").removeprefix("\ufeff")
    if "\0" in text:
        raise Refusal(f"{name} is not plain text. Save it as CSV in UTF-8.")
    lines = re.split(r"\r\n?|\n", text)
    return encoding, lines[:-1] if len(start) == limits.SIGNAL_HEADER_BYTES else lines


def _cells(line: str, separator: str) -> list[str]:
    cells = [cell.strip() for cell in next(split([line], separator), [])]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _separator(lines: list[str]) -> str:
    def most(pattern: str) -> bool:
        return sum(bool(re.search(pattern, line)) for line in lines) > len(lines) / 2

    for separator in "\t;|":
        if most(re.escape(separator)):
            return separator
    # As in "0,5 1,5", but not "0, 1" or a date and its time.
    spaced = most(rf"(?i)^ *{_CELL}( +{_CELL})+ *$")
    return " " if spaced else "," if most(",") else "\t"


def _first_sample(lines: list[str], late: list[str], separator: str, name: str) -> int:
    """The index of the first line that is like those further down."""
    rows = [_cells(line, separator) for line in late]
    counts = Counter(at for row in rows for at, cell in enumerate(row) if is_value(cell))
    if not counts:
        raise Refusal(f"{name} has no column of numbers.")
    leading = min(at for at, count in counts.items() if count >= max(counts.values()) / 2)
    widths = set(map(len, rows))
    empty_since, under_header = None, False
    for index, line in enumerate(lines):
        if not is_content(line):
            continue
        cells = _cells(line, separator)
        own, values = cells[leading] if leading < len(cells) else "", sum(map(is_value, cells))
        if all(cell.lower() in MISSING - DASHES for cell in cells):  # a sample of nothing
            empty_since = index if empty_since is None and index else empty_since
        elif values and (under_header or is_value(own) or own.lower() in MISSING):
            if separator in line or 1 in widths:
                return index if empty_since is None else empty_since
        else:
            empty_since = None
            under_header = not values and len(cells) in widths and any(map(channel_called, cells))
    raise Refusal(f"{name} has no column of numbers.")


def _has_decimal_commas(above: list[str], below: list[str], name: str) -> bool:
    """Whether "0,51" is one number, and not two."""
    lines = [line.strip() for line in below if is_content(line)]
    pattern = r"[+−-]?\d+(,\d+([eE][+-]?\d+)?)?"
    if not all(re.fullmatch(pattern, line) or line.lower() in MISSING for line in lines):
        return False
    if header := _header(above, ",", 1):
        return len(header) == 1
    if _opens_with_a_date([[x] for x in lines]) or any(re.search(r",0\d", x) for x in lines):
        return True
    raise Refusal(
        f"{name} could have one column with decimal commas or two columns, as in “{lines[0]:.40}”. "
        "Add a first row that names its columns."
    )


def _opens_with_a_date(rows: list[list[str]]) -> bool:
    """As an Empatica E4 file does, and no column of samples or of times."""
    dated = [len(row) == 1 and is_value(row[0]) and _is_date(row[0]) for row in rows[:3]]
    return dated == [True, False, False]


def _is_date(cell: str) -> bool:
    return UNIX_TIMES[0] < seconds_of(cell)[0] < UNIX_TIMES[1]


def _empatica_clock(rows: list[list[str]], name: str) -> tuple[float, float]:
    """The rate and the start. An E4 file opens with its start in UTC, and then its rate."""
    if not re.fullmatch(r"[1-9]\d{0,3}([.,]0*)?", rate := "".join(rows[1])):
        raise Refusal(f"{name} opens like an Empatica E4 file, but “{rate:.40}” is not its rate.")
    if re.fullmatch(r"\d([.,]\d{,6})?e\+?0?9", start := rows[0][0].strip(), re.IGNORECASE):
        raise Refusal(
            f"The start time of {name}, “{start}”, has been rounded, as a spreadsheet does. "
            "Import the file as the E4 wrote it, or copy that row from another file of the session."
        )
    return number(rate), seconds_of(start)[0]


def _refuse_damaged_empatica(lines: list[str], name: str) -> None:
    """An E4's name and rate, under something other than a start. Neither row is a sample."""
    rate = _EMPATICA_RATES.get(PurePosixPath(name).name.lower())
    if rate and re.fullmatch(rf"{rate}([.,]0*)?", "".join(lines[1:2]).strip()):
        raise Refusal(
            f"{name} looks like an Empatica E4 file, but its first row, “{lines[0]:.40}”, is not "
            "its start time. Export it again, or copy that row from another file of the session. "
            "If it is no E4 file, give it a first row that names its channel."
        )


def _header(above: list[str], separator: str, width: int) -> list[str]:
    """Of the last lines, the one that names most channels. A line of units may follow it."""
    for line in above:
        if listed := re.match(r"(?i)\W*(?:labels\s*:?=|channeltitle=)(.*)", line):
            names = [name for name in re.split(r"[\t,;]", listed[1].strip()) if name]
            names = names if len(names) > 1 else listed[1].split() if width > 1 else names
            return [""] * (width - len(names)) + names
    rows = []
    for line in [line for line in above if line.strip(" \t,;|") and "```" not in line][-3:]:
        cells = _cells(line.lstrip("#%/ "), separator)
        fits = len(cells) == width and not re.search(r"[:=]", line)
        if (fits or is_content(line)) and len(cells) >= width:
            rows.append(cells)
    if not rows:
        return []
    roles = [[*map(role_called, row)] for row in rows]
    known = [(sum(role in CHANNELS for role in row), len(set(row) - {IGNORED})) for row in roles]
    best = max(range(len(rows)), key=lambda at: (known[at], at))
    units = rows[best + 1] if best + 1 < len(rows) else []
    if len(units) != len(rows[best]):
        return rows[best]
    return [f"{a} ({b.strip('()[]')})" if b else a for a, b in zip(rows[best], units, strict=True)]


def _labels(above: list[str], separator: str, width: int, word: str) -> list[str]:
    header = _header(above, separator, width) or [""] * width
    labels = [cell[: limits.NAME_CHARACTERS] or f"column {n}" for n, cell in enumerate(header, 1)]
    keys = [*map(column_key, labels)]
    labels = [f"{x} {at + 1}" if keys.count(keys[at]) > 1 else x for at, x in enumerate(labels)]
    others = [at for at, label in enumerate(labels) if role_called(label) == IGNORED]
    nameless = others and re.fullmatch(r"(?i)column \d+|values?|data|signal", labels[others[0]])
    if word and len(others) == 1 and nameless and not any(map(channel_called, labels)):
        labels[others[0]] = word
    return labels


def _rate(above: list[str]) -> float | None:
    """None unless the lines above the samples state exactly one."""
    rates = {
        rate_from(stated)
        for pattern, rate_from in _STATEMENTS.items()
        for text in re.findall(pattern, "\n".join(above), re.IGNORECASE | re.MULTILINE)
        if not re.fullmatch(r"[1-9]\d?,000", text) and (stated := numbers([text])[0]) > 0
    }
    return float(rates.pop()) if len(rates) == 1 else None
