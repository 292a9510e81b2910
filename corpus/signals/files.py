"""One signal file's channels, each with its rate and its place in time."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC
from itertools import groupby
from zoneinfo import ZoneInfo

import numpy as np

from corpus.signals.cells import UNIX_TIMES, number, numbers, seconds_of
from corpus.signals.channels import CHANNELS, TITLES
from corpus.signals.columns import Parser, read_columns, refusal
from corpus.signals.layouts import Layout
from corpus.signals.options import SECONDS_IN, TIME, Options, Question
from corpus.signals.spacing import TooLong, TooUneven, evenly_spaced, stride_of
from corpus.signals.traces import STORED_AS, Trace
from projects import limits
from projects.refusal import Refusal

RATE_TOLERANCE = 0.02


@dataclass(frozen=True)
class Lane:
    """A channel of a recording."""

    trace: Trace
    label: str
    file: str
    start: float  # of its first sample: Unix time, or seconds as the file counts them
    opened: float  # the same, of the file's first row
    rate_from: str
    zoneless: bool = False  # its clock times named no zone, and were read as UTC

    @property
    def by_clock(self) -> bool:
        return UNIX_TIMES[0] < self.start < UNIX_TIMES[1]


def channels_in(layout: Layout, options: Options) -> dict[int, str]:
    roles = {at: options.role_of(label) for at, label in enumerate(layout.labels)}
    return {at: role for at, role in roles.items() if role in CHANNELS}


def read_lanes(layout: Layout, options: Options, tick: Callable[[float], None]) -> list[Lane]:
    channels = channels_in(layout, options)
    for channel in CHANNELS:
        if len(same := [layout.labels[at] for at in channels if channels[at] == channel]) > 1:
            raise Question(
                f"Both “{same[0]}” and “{same[1]}” would be the {TITLES[channel].lower()}. "
                "Choose one of them."
            )
    clocks = _time_columns(layout, channels, options)
    lanes = []
    for clock in dict.fromkeys(clocks.values()):
        own = {at: channel for at, channel in channels.items() if clocks[at] == clock}
        lanes += _read(layout, own, clock, options, tick)
    if channels and not lanes:
        raise Refusal(f"{layout.name} has fewer than two samples of any channel.")
    return lanes


def _read(
    layout: Layout,
    channels: dict[int, str],
    clock: int | None,
    options: Options,
    tick: Callable[[float], None],
) -> list[Lane]:
    parsers: dict[int, Parser] = dict.fromkeys(channels, _samples)
    if clock is None:
        rates = {at: _rate_of(layout, at, options) for at in channels}
        columns = _filled(read_columns(layout, parsers, tick))
        return [_by_rows(layout, at, channels[at], columns[at], *rates[at]) for at in columns]
    parsers[clock], zoneless = _time_parser(layout, clock, options)
    columns = read_columns(layout, parsers, tick)
    times = columns.pop(clock)
    columns = _filled(columns)
    lanes = [_by_times(layout, at, channels[at], columns[at], times, zoneless) for at in columns]
    fastest = max((lane.trace.rate for lane in lanes), default=0)
    if layout.rate and fastest > layout.rate * (1 + RATE_TOLERANCE):
        raise Question(
            f"{layout.name} states {layout.rate:g} samples a second, but “{layout.labels[clock]}” "
            f"gives {fastest:g}. Correct that column's unit, or do not import it."
        )
    return lanes


def _samples(cells: Sequence[str]) -> np.ndarray:
    return numbers(cells).astype(STORED_AS)


def _filled(columns: dict[int, np.ndarray]) -> dict[int, np.ndarray]:
    """Without empty columns, and without the empty rows at the end."""
    known = {at: np.flatnonzero(~np.isnan(values))[-2:].copy() for at, values in columns.items()}
    last = {at: rows[-1] for at, rows in known.items() if len(rows) == 2}
    return {at: columns[at][: max(last.values()) + 1] for at in last}


def _rate_of(layout: Layout, at: int, options: Options) -> tuple[float, bool, str]:
    """The rate, whether it counts the column's own values or the rows, and who says so."""
    label = layout.labels[at]
    if own := options.rate_of(label):
        return own, True, "given"
    if (named := re.search(r"(?i)[(\[@] *(\d+\.?\d*) *hz *[)\]]?$", label)) and float(named[1]):
        return float(named[1]), True, "from the column's name"
    if layout.rate:
        return layout.rate, False, "stated in the file"
    if options.rate:
        return options.rate, False, "given"
    hint = re.search(r"(?i)(\d+\.?\d*)[ _-]?hz", layout.name)
    raise Question(
        f"The file with “{label}” has no time column and states no rate. How many samples a second "
        f"does it have?{f' Its name suggests {hint[1]}.' if hint else ''}"
    )


def _by_rows(
    layout: Layout, at: int, channel: str, values: np.ndarray, rate: float, own: bool, said: str
) -> Lane:
    first, step = stride_of(values)
    values, rate = values[first::step], rate if own else rate / step
    if own:  # a slow column that is packed at the top ends long before the others
        values = values[: np.flatnonzero(~np.isnan(values))[-1] + 1]
    opened = layout.began or 0
    trace = _checked(Trace(channel, rate, values), layout)
    return Lane(trace, layout.labels[at], layout.name, opened + first / step / rate, opened, said)


def _time_columns(
    layout: Layout, channels: dict[int, str], options: Options
) -> dict[int, int | None]:
    """Each channel's. Where times and channels alternate, it is the one to its left."""
    roles = [*map(options.role_of, layout.labels)]
    times = [at for at, role in enumerate(roles) if role == TIME or role in SECONDS_IN]
    # Of neighbours, such as a clock and a stopwatch, one whose unit is known.
    runs = [[at for _, at in run] for _, run in groupby(enumerate(times), lambda x: x[1] - x[0])]
    clocks = [min(run, key=lambda at: roles[at] == TIME) for run in runs]
    if len(clocks) <= 1:
        return dict.fromkeys(channels, next(iter(clocks), None))
    if early := [layout.labels[at] for at in channels if at < clocks[0]]:
        raise Question(f"Which of the time columns is that of “{early[0]}”? Import only that one.")
    return {at: max(clock for clock in clocks if clock < at) for at in channels}


def _time_parser(layout: Layout, at: int, options: Options) -> tuple[Parser, bool]:
    label, zone = layout.labels[at], ZoneInfo(options.zone) if options.zone else UTC
    first = next((row[at] for row in layout.head if row[at]), "")
    try:
        value, zoneless = seconds_of(first)
    except ValueError:
        raise Question(
            f"“{label}” has times like “{first:.40}”. Write them as numbers or as "
            "2024-05-31 14:05:00.25, or do not import that column and give the rate."
        ) from None
    if ":" in first:
        return (
            lambda cells: np.array([seconds_of(cell, zone)[0] for cell in cells]),
            zoneless and not options.zone,
        )
    unit = SECONDS_IN.get(options.role_of(label)) or _evident_unit(layout, at, value, options)
    return lambda cells: numbers(cells) * unit, False


def _evident_unit(layout: Layout, at: int, first: float, options: Options) -> float:
    """Unix times show theirs by their size, and others by agreeing with a known rate."""
    for unit in (1, 1e-3, 1e-6, 1e-9):
        if UNIX_TIMES[0] < first * unit < UNIX_TIMES[1] and (unit != 1 or first < 4e9):
            return unit
    try:
        steps = np.diff([number(row[at]) for row in layout.head if row[at]])
    except ValueError:
        steps = np.empty(0)
    if (rate := layout.rate or options.rate) and len(steps):
        for unit in SECONDS_IN.values():
            if 0.7 < np.median(steps) * unit * rate < 1.4:
                return unit
    begins = ", ".join(row[at][:20] for row in layout.head[:3])
    raise Question(f"In which unit is “{layout.labels[at]}”? It begins {begins}.")


def _by_times(
    layout: Layout, at: int, channel: str, values: np.ndarray, times: np.ndarray, zoneless: bool
) -> Lane:
    rows = np.flatnonzero(~np.isnan(values))
    own = times[rows]
    if len(untimed := rows[np.isnan(own)]):
        raise refusal(layout, untimed[0], "this sample has no time.")
    if len(backwards := rows[1:][np.diff(own) < 0]):
        raise refusal(layout, backwards[0], "its time is earlier than that of the row above.")
    if own[0] == own[-1]:
        raise Refusal(f"{layout.name} gives every sample the same time.")
    try:
        rate, even = evenly_spaced(own, values[rows])
    except TooUneven:
        raise Refusal(
            f"The times in {layout.name} are too uneven to give a rate. Do not import that column, "
            "and give the rate."
        ) from None
    except TooLong:
        jump = rows[np.diff(own).argmax() + 1]
        raise refusal(layout, jump, "the time jumps too far. Split the file here.") from None
    trace, opened = _checked(Trace(channel, rate, even), layout), float(np.nanmin(times))
    said = "from the times"
    return Lane(trace, layout.labels[at], layout.name, float(own[0]), opened, said, zoneless)


def _checked(trace: Trace, layout: Layout) -> Trace:
    if trace.rate > limits.SIGNAL_RATE or trace.duration > limits.SIGNAL_SECONDS:
        raise Refusal(
            f"{layout.name} would last {trace.duration:,.6g} s at {trace.rate:,.6g} samples a "
            "second. Check its rate, or the unit of its times."
        )
    return trace
