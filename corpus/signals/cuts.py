"""Which part of a recording a clip gets, in seconds or by the clock."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from corpus.signals.cells import UNIX_TIMES, seconds_of, stopwatch
from corpus.signals.files import Lane
from corpus.signals.options import Question
from corpus.tables.cells import Numbers, parse_number
from corpus.tables.reading import read_table
from projects.refusal import Refusal

SPELLINGS = {
    "clip": ["clip name", "clip id"],
    "start": ["start (s)", "start time", "onset", "begin", "from"],
    "end": ["end (s)", "end time", "offset", "stop", "to"],
    "recording": ["signal file"],
}
LEAST_INSIDE = 0.5  # of a cut; with less, its times are more likely wrong than the recording short
HOW = "Write seconds, m:ss, h:mm:ss, or a date and time such as 2024-05-31 14:05:00."


@dataclass(frozen=True)
class Cut:
    """As typed. With neither start nor end, it is the whole recording."""

    clip: str
    start: str = ""
    end: str = ""
    recording: str = ""
    where: str = ""  # for messages
    read_number: Callable[[str], float] = parse_number  # in a table, as its other cells suggest


def read_cuts(path: Path, name: str) -> list[Cut]:
    table = read_table(path, name, required=["clip", "start", "end"], known=SPELLINGS)
    if not table.rows:
        raise Refusal(f"{name} has no cuts under its header.")
    read = Numbers([*table.column("start"), *table.column("end")]).read
    return [
        Cut(r["clip"], r["start"], r["end"], r.get("recording", ""), f"{name}, row {line}", read)
        for line, r in table
    ]


class Timeline:
    """A recording's time: seconds as its time column counts them, or else from its start."""

    def __init__(self, lanes: Sequence[Lane], zone: str) -> None:
        clocked = [lane for lane in lanes if lane.by_clock]
        self.began = min((lane.opened for lane in clocked), default=None)  # Unix time
        self.mixed = 0 < len(clocked) < len(lanes)
        self.zoneless = any(lane.zoneless for lane in lanes)
        self.zone = ZoneInfo(zone) if zone else UTC if self.zoneless else None
        self.start = min(self.start_of(lane) + lane.opened - lane.start for lane in lanes)
        self.end = max(self.start_of(lane) + lane.trace.duration for lane in lanes)

    def start_of(self, lane: Lane) -> float:
        return lane.start - (self.began or 0) if lane.by_clock else lane.start

    def __str__(self) -> str:
        span = f"{self.start:,.1f} to {self.end:,.1f} s"
        if self.began is None:
            return span
        began = datetime.fromtimestamp(self.began, self.zone or UTC)
        return f"{span}, from {began:%Y-%m-%d %H:%M:%S}{'' if self.zoneless else f' {began:%Z}'}"

    def span(self, cut: Cut) -> tuple[float, float]:
        start = self._seconds(cut.start, cut.read_number) if cut.start else self.start
        end = self._seconds(cut.end, cut.read_number) if cut.end else self.end
        if cut.start and cut.end and end <= start:
            raise Refusal(f"the end, {cut.end}, is not after the start, {cut.start}.")
        if end <= start or min(end, self.end) - max(start, self.start) < LEAST_INSIDE * (
            end - start
        ):
            raise Refusal(
                f"{start:,.1f} to {end:,.1f} s lies mostly outside the recording, which runs "
                f"{self}."
            )
        return start, end

    def _seconds(self, typed: str, read_number: Callable[[str], float]) -> float:
        if (elapsed := stopwatch(typed)) is not None:
            return self._elapsed_or_time_of_day(typed, elapsed)
        try:
            if ":" in typed:
                value, zoneless = seconds_of(typed, self.zone or UTC)
            else:
                value, zoneless = read_number(typed), False
        except ValueError as error:
            reason = error if "comma" in str(error) else "is not a time"
            raise Refusal(f"“{typed:.40}” {reason}. {HOW}") from None
        if UNIX_TIMES[0] < value / 1000 < UNIX_TIMES[1]:
            value /= 1000
        if value < UNIX_TIMES[0] and ":" not in typed:
            return value
        began = self._clock(typed)
        if (zoneless and not self.zone) or (self.zoneless and not zoneless):
            raise _which_zone()
        return value - began

    def _clock(self, typed: str) -> float:
        if self.began is None or self.mixed:
            which = "part of the recording" if self.mixed else "the recording"
            raise Refusal(f"{typed} is a clock time, but {which} has no clock. Give seconds.")
        return self.began

    def _elapsed_or_time_of_day(self, typed: str, elapsed: float) -> float:
        """ "14:05" can be either, so it is whichever falls within the recording."""
        if self.began is None:
            return elapsed
        has_hours = typed.count(":") == 2
        if not self.zone:
            if elapsed > 2 * self.end or (has_hours and elapsed >= 3600):
                raise _which_zone()
            return elapsed
        first = datetime.fromtimestamp(self.began, self.zone)
        midnight = first.replace(hour=0, minute=0, second=0, microsecond=0)
        of_day = elapsed if has_hours else 60 * elapsed
        days = range(math.ceil(self.end / 86400) + 1) if of_day < 86400 else ()
        moments = [midnight + timedelta(days=day, seconds=of_day) for day in days]
        readings = [elapsed, *(moment.timestamp() - self.began for moment in moments)]
        if sum(self.start <= reading <= self.end for reading in readings) > 1:
            raise Refusal(
                f"{typed} fits the recording more than once, as a time of day or as time elapsed. "
                "Write seconds, or the date too."
            )
        nearest = min(readings, key=lambda reading: max(self.start - reading, reading - self.end))
        if nearest != elapsed:
            self._clock(typed)
        return nearest


def _which_zone() -> Question:
    return Question("In which time zone are the clock times? An Empatica E4 keeps its own in UTC.")
