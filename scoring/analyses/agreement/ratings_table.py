"""Reads a table of ratings, long or wide, into variables."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import IO

from corpus.names import SUMMARY_WORDS, column_key, name_key
from corpus.tables.cells import DASHES, MISSING, NO_NAME
from corpus.tables.reading import NoHeader, Table, read_table
from projects import limits
from projects.refusal import Refusal
from projects.wording import counted
from scoring.analyses.agreement.data import TABLE, Rated
from scoring.analyses.agreement.table_values import Cells, declared_levels, read_variable
from scoring.analyses.sentences import listed, sentences
from scoring.stats.variables import ScaleKind, Value, Variable

COLUMNS = {
    "item": ("clip", "video", "stimulus", "unit", "subject", "case", "target", "item id", "id"),
    "rater": ("annotator", "coder", "judge", "observer", "rater id"),
    "variable": ("category", "condition", "question"),
    "value": ("rating", "label", "code", "response", "verdict", "answer", "score"),
    "speaker": (),
}
_NOT_RATINGS = set(
    "truth topic file transcript date timestamp note notes comment comments remark remarks".split()
)
_MISSING = MISSING - DASHES  # a rater may choose between + and -
_RATER_TITLE = re.compile(r"r\d+|(rater|annotator|coder|judge|observer).+")

Rating = tuple[int, str, str, str, str]  # line, variable, item, rater, value


def read_ratings(
    source: Path | IO[bytes], name: str = "", scale: ScaleKind | None = None, levels: str = ""
) -> Rated:
    """`levels` are separated by commas. With no `scale`, only fractions make it interval."""
    declared, table = declared_levels(levels), _table_with_items(source, name)
    columns, ignored = _rating_columns(table)
    missing = _MISSING - {name_key(level) for level in declared}
    cells: dict[str, Cells] = defaultdict(dict)
    skipped: Counter[str] = Counter()
    for line, variable, item, rater, value in _ratings(table, columns):
        if value.lower() in missing:
            skipped["missing"] += bool(value)
            continue
        if item.lower() in SUMMARY_WORDS:
            skipped["summaries"] += 1
            continue
        if not item or not rater or not variable:
            blank = "item" if not item else "rater" if not rater else "variable"
            raise table.refusal(line, f"the rating “{value[:40]}” has no {blank}.")
        first_line, first = cells[variable].setdefault((item, rater), (line, value))
        if first != value and name_key(first) != name_key(value):
            raise table.refusal(
                line,
                f"{rater} rates {item} as “{value[:40]}”, but as “{first[:40]}” in row "
                f"{first_line}. Keep one rating for each item and rater.",
            )
        skipped["repeated"] += first_line != line
    if not cells:
        raise Refusal(f"{table.name} has no ratings under its header.")
    if len(cells) > limits.RATED_VARIABLES:
        raise Refusal(f"{table.name} has more than {limits.RATED_VARIABLES} variables.")
    read = [read_variable(table, *each, scale, declared) for each in cells.items()]
    warnings = [warning for _, own in read for warning in own]
    variables = [variable for variable, _ in read]
    warnings += filter(None, map(_strangers, variables))
    source_text = _describe(variables, ignored, skipped)
    return Rated(variables, TABLE, source_text, _speakers(table), list(dict.fromkeys(warnings)))


def _table_with_items(source: Path | IO[bytes], name: str) -> Table:
    try:
        return read_table(source, name, required=["item"], known=COLUMNS)
    except NoHeader:
        if not isinstance(source, Path):
            source.seek(0)
    table = read_table(source, name, known=COLUMNS)
    if all(_RATER_TITLE.fullmatch(column_key(column)) for column in table.columns):
        table.columns = ["item", *table.columns]
        table.rows = [[f"row {n}", *row] for n, row in zip(table.lines, table.rows, strict=True)]
    elif _names_items(table):
        table.columns[0] = "item"
    else:
        raise Refusal(
            f"{table.name} has no column that names the items. Use the columns item, rater and "
            "value, or an item column and then one column for each rater. "
            f"Its columns are: {listed(table.columns)}."
        )
    return table


def _names_items(table: Table) -> bool:
    """Whether the first column can only be names: unlike ratings, and under a title of its own."""
    first, rest = [row[0] for row in table.rows], {c for row in table.rows for c in row[1:]}
    if table.columns[0] in COLUMNS or not rest.isdisjoint(filter(None, table.columns[1:])):
        return False
    counts_up = first == [str(number + 1) for number in range(len(first))]
    named = rest.isdisjoint(first) and all(re.search(r"[^\W\d_]", cell) for cell in first)
    unique = len(set(first)) == len(first)
    return counts_up or (named and (unique or "rater" in table.columns))


def _rating_columns(table: Table) -> tuple[list[str], list[str]]:
    """The columns that hold ratings, and those that are ignored."""
    if "value" in table.columns and "rater" not in table.columns:
        raise Refusal(f"{table.name} has a column of values, but none called rater to say whose.")
    others = [column for column in table.columns if column not in COLUMNS]
    # R and pandas write row numbers under an empty title.
    chosen = [
        c for c in others if column_key(c) not in _NOT_RATINGS | SUMMARY_WORDS and c != "column 1"
    ]
    if "value" in table.columns:
        chosen = ["value"]
    elif not chosen and {"rater", "variable"} <= set(table.columns):  # item, rater, category
        table.columns[table.columns.index("variable")], chosen = "value", ["value"]
    if len(chosen) < (1 if "rater" in table.columns else 2):
        raise Refusal(
            f"{table.name} needs the columns item, rater and value, or an item column and then one "
            f"column for each of at least two raters. Its columns are: {listed(table.columns)}."
        )
    if len(chosen) * len(table.rows) > limits.RATINGS:
        raise Refusal(f"{table.name} has more than {limits.RATINGS:,} cells of ratings.")
    return chosen, [column for column in others if column not in chosen]


def _ratings(table: Table, columns: Sequence[str]) -> Iterator[Rating]:
    def names(column: str, otherwise: str) -> list[str]:
        if column not in table.columns:
            return [otherwise] * len(table.rows)
        return list(map(_first_spelling(), table.column(column)))

    items, is_long = names("item", ""), "rater" in table.columns
    for column in columns:
        variables = names("variable", column if is_long else "value")
        if is_long and column != "value" and "variable" in table.columns:
            variables = [f"{column}: {variable}" for variable in variables]
        raters = names("rater", column)
        yield from zip(table.lines, variables, items, raters, table.column(column), strict=True)


def _first_spelling() -> Callable[[str], str]:
    """Names that differ only in case or spacing are one name."""
    spellings: dict[str, str] = {}
    return cache(lambda name: spellings.setdefault(name_key(name), name))


def _speakers(table: Table) -> dict[str, str] | None:
    if "speaker" not in table.columns:
        return None
    items = list(map(_first_spelling(), table.column("item")))
    given = zip(items, table.column("speaker"), strict=True)
    known = {
        item: f"speaker {name_key(speaker)}" for item, speaker in given if speaker not in NO_NAME
    }
    return {item: f"item {item}" for item in items} | known


def _strangers(variable: Variable) -> str:
    """A column of remarks, or a rater with labels of their own, would pass for disagreement."""
    users: dict[Value, set[str]] = defaultdict(set)
    for rater, value in zip(variable.raters, variable.values, strict=True):
        users[value].add(rater)
    mixing = {rater for raters in users.values() if len(raters) > 1 for rater in raters}
    strangers = sorted(set(variable.raters) - mixing)
    if not strangers or variable.scale.kind != "nominal" or variable.scale.levels:
        return ""
    return (
        f"No label that {listed(strangers)} gave was used by another rater. Check the spelling of "
        "the labels, and remove any column that is not a rater."
    )


def _describe(variables: list[Variable], ignored: list[str], skipped: Counter[str]) -> str:
    raters = sorted({rater for variable in variables for rater in variable.raters})
    return sentences(
        f"The raters were {listed(raters)}.",
        "Rows of totals or means were left out." if skipped["summaries"] else "",
        f"These columns were not used: {listed(ignored)}." if ignored else "",
        f"{counted(skipped['missing'], 'cell')} marked NA or the like counted as missing."
        if skipped["missing"]
        else "",
        f"{counted(skipped['repeated'], 'repeated rating')} counted once."
        if skipped["repeated"]
        else "",
    )
