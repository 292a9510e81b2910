import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.reports.figures import number, phrase
from scoring.reports.flow import LINE_LENGTH, panels
from scoring.reports.grid import lay_out
from scoring.reports.serial import from_data, to_data
from scoring.reports.structure import Column, Table, Undefined
from scoring.stats.estimate import undefined
from tests.scoring.reports.examples import ONE_LABEL, estimate, example_report


def table_of(rows):
    columns = [Column(f"c{at}") for at in range(len(rows[0]) + 1)]
    return Table("t", columns, [[f"r{at}", *row] for at, row in enumerate(rows)])


def test_a_report_survives_json():
    data = to_data(example_report())
    report = from_data(json.loads(json.dumps(data, allow_nan=False)))
    assert to_data(report) == data
    assert report.tables()[0].rows[0][2] == estimate(0.6234)
    assert report.tables()[3].rows[0][1].names == ["one", "two"]


def test_numpy_values_become_plain_and_nan_is_undefined():
    data = to_data({np.int64(1): np.array([0.5, np.nan]), "flag": np.True_, "text": "a\x00"})
    assert json.dumps(data) == '{"1": [0.5, null], "flag": true, "text": "a\\ufffd"}'
    assert isinstance(from_data(to_data(table_of([[np.float64("nan")]]))).rows[0][1], Undefined)


def test_a_row_must_fit_its_columns():
    with pytest.raises(ValueError, match="does not fit"):
        Table("t", [Column("a")], [[1, 2]])


@pytest.mark.parametrize(
    ("value", "format", "text"),
    [
        (1234, "count", "1,234"),
        (-0.001, "decimal", "0.00"),
        (-0.25, "precise", "−0.250"),
        (0.7025, "percent", "70.2%"),
        (0.041, "points", "+4.1"),
        (-0.1875, "points", "−18.8"),
        (-0.18749999999999994, "points", "−18.8"),
        (0.0004, "p", "< .001"),
        (0.05, "p", ".050"),
        (None, "decimal", "undefined"),
        (float("nan"), "percent", "undefined"),
    ],
)
def test_numbers(value, format, text):
    assert number(value, format) == text


def test_phrases():
    assert phrase(estimate(0.5), "percent") == "50.0% (95% CI [37.5%, 62.5%])"
    assert phrase(undefined("kappa", 0, ONE_LABEL)) == "undefined"


def test_an_undefined_estimate_has_its_reason_in_a_footnote():
    grid = lay_out(example_report().tables()[0], 1, 100)
    shown = grid.rows[2][2]
    assert (shown.text, grid.footnotes[shown.marks]) == ("undefined", ONE_LABEL)


def test_a_shortened_table_says_so():
    grid = lay_out(table_of([[at] for at in range(30)]), 1, 10)
    assert len(grid.rows) == 10
    assert "first 10 of 30 rows" in grid.note


cells = st.builds(estimate, st.just(0.5), st.sampled_from([11, 22]), st.sampled_from(["X", "Y"]))
grids = st.integers(1, 3).flatmap(
    lambda width: st.lists(st.lists(cells, min_size=width, max_size=width), min_size=1, max_size=3)
)


@given(grids)
def test_a_reader_can_find_each_estimates_own_n_and_definition(rows):
    grid = lay_out(table_of(rows), 1, 100)
    for down, row in enumerate(rows):
        for across, cell in enumerate(row, 1):
            shown = grid.rows[down][across]
            n_column = f"n = {grid.rows[down][-1].text}" if grid.headers[-1] == "n" else ""
            said = " ".join([shown.n, grid.headers[across], n_column, grid.note])
            assert [n for n in (11, 22) if f"n = {n}" in said] == [cell["n"]]
            named = [
                name
                for name in "XY"
                if grid.footnotes.get(shown.marks) == f"{name}."
                or (
                    not shown.marks
                    and any(
                        re.search(rf"{of}[^:.]*: {name}", grid.note)
                        for of in ("Definition", f"r{down}", f"c{across}")
                    )
                )
            ]
            assert named == [cell["definition"]]


@given(st.lists(st.text("ab ", max_size=2 * LINE_LENGTH), min_size=1, max_size=30))
def test_panels_keep_every_column_once_and_repeat_the_row_names(texts):
    parts = list(panels(lay_out(table_of([texts]), 1, 100)))
    assert [cell.text for part in parts for cell in part.grid.rows[0][1:]] == texts
    assert {part.grid.rows[0][0].text for part in parts} == {"r0"}


def test_panels_repeat_a_second_column_that_helps_to_name_the_row():
    parts = list(panels(lay_out(table_of([["Audio", *[estimate(0.5)] * 12]]), 1, 100)))
    assert len(parts) > 1
    assert {tuple(cell.text for cell in part.grid.rows[0][:2]) for part in parts} == {
        ("r0", "Audio")
    }
