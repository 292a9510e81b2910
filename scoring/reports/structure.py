"""What a report says, apart from how any format shows it.

Every string is plain text: no format reads markup in it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from scoring.reports.outlines import Long
from scoring.stats.estimate import Estimate

# count 1,234 | decimal 0.62 | precise 0.623 | percent 62.3% | points +4.1 | p .023 or < .001
# `percent` and `points` (percentage points, for a difference) take proportions: 0.623, 0.041.
# `significant` keeps three digits of a number in units that we do not know: 0.00412, 41.2, 4,120.
Format = Literal["count", "decimal", "precise", "significant", "percent", "points", "p"]
# What could identify a speaker. Whatever quotes it stays out of an archive that withholds it.
Source = Literal["transcripts", "attributes"]


@dataclass(frozen=True)
class Undefined:
    """A plain number that cannot be computed. An undefined `Estimate` has its own reason."""

    reason: str


@dataclass(frozen=True)
class Formatted:
    """A figure whose format is not its column's, as when rows mix percentages and kappas."""

    figure: float | Estimate
    format: Format


@dataclass(frozen=True)
class Clips:
    """A count that opens the clips behind it. `names` may be only the first of `count`."""

    count: int
    title: str
    names: Sequence[str]


# None is an empty cell. An int in a `decimal` column is shown as a count.
Cell = str | int | float | Estimate | Formatted | Undefined | Clips | None


@dataclass(frozen=True)
class Column:
    title: str
    format: Format = "decimal"


@dataclass(frozen=True)
class Table:
    """Rows of cells; the first cell names its row. An estimate needs no columns for its n,
    interval or definition, since every format shows them."""

    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    note: str = ""

    def __post_init__(self) -> None:
        rows = () if isinstance(self.rows, Long) else self.rows  # checked before it was stored
        if any(len(row) != len(self.columns) for row in rows):
            raise ValueError(f"A row of the table {self.title!r} does not fit its columns.")


@dataclass(frozen=True)
class Series:
    """One value for each category of its chart. An estimate is drawn with its interval."""

    name: str
    values: Sequence[float | Estimate | None]


@dataclass(frozen=True)
class CategoryChart:
    """Categories down the side, each with a dot or a bar for every series."""

    title: str
    categories: Sequence[str]
    series: Sequence[Series]
    axis: str
    format: Format = "decimal"
    mark: Literal["dots", "bars"] = "dots"
    limits: Sequence[float] | None = None
    reference: float | None = None  # a dashed line, at chance for instance
    reference_label: str = ""


@dataclass(frozen=True)
class Points:
    """Paired coordinates. On a line, estimates in `y` are drawn with a band."""

    name: str
    x: Sequence[float]
    y: Sequence[float | Estimate | None]


@dataclass(frozen=True)
class XYChart:
    title: str
    series: Sequence[Points]
    x_axis: str
    y_axis: str
    mark: Literal["lines", "scatter"] = "lines"
    x_format: Format = "decimal"
    y_format: Format = "decimal"
    x_limits: Sequence[float] | None = None
    y_limits: Sequence[float] | None = None
    diagonal: bool = False  # a dashed y = x, for ROC and calibration
    reference: float | None = None  # a dashed horizontal line
    reference_label: str = ""


@dataclass(frozen=True)
class HeatMap:
    title: str
    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[Sequence[float | None]]
    row_axis: str
    column_axis: str
    format: Format = "count"


Chart = CategoryChart | XYChart | HeatMap


@dataclass(frozen=True)
class Note:
    text: str
    warning: bool = False


SIMULATED = Note("Simulated data: these figures do not describe real people.", warning=True)


@dataclass(frozen=True)
class Section:
    """One result, shown in the order of these fields. A page folds `details` away, and a
    document prints them at its end."""

    title: str
    summary: str = ""
    notes: Sequence[Note] = ()
    charts: Sequence[Chart] = ()
    tables: Sequence[Table] = ()
    method: str = ""
    details: Sequence[Section] = ()
    quotes: Source | None = None

    def walk(self) -> Iterator[Section]:
        yield self
        for detail in self.details:
            yield from detail.walk()


@dataclass(frozen=True)
class Report:
    """`summary` is the main finding in plain words and `method` the methods paragraph.

    `simulated` and `provenance` are filled in when the report is stored.
    """

    title: str
    summary: str
    sections: Sequence[Section] = ()
    notes: Sequence[Note] = ()
    method: str = ""
    simulated: bool = False
    provenance: str = ""

    def all_notes(self) -> list[Note]:
        return [SIMULATED, *self.notes] if self.simulated else list(self.notes)

    def parts(self) -> list[Section]:
        """The main sections, then all their details: the order of numbering in every format."""
        details = (each for top in self.sections for each in top.details)
        return [*self.sections, *(part for each in details for part in each.walk())]

    def tables(self) -> list[Table]:
        return [table for part in self.parts() for table in part.tables]

    def charts(self) -> list[Chart]:
        return [chart for part in self.parts() for chart in part.charts]
