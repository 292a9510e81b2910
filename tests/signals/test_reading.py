import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.signals.cuts import Cut, Timeline
from corpus.signals.files import read_lanes
from corpus.signals.layouts import layout_of
from corpus.signals.options import Options, Question, role_called
from corpus.signals.spacing import evenly_spaced
from corpus.signals.traces import Trace
from projects.refusal import Refusal
from tests.signals.making import empatica, write

NAN = np.nan
BEGAN = 1717164000  # 31 May 2024, 14:00 UTC


@pytest.fixture
def lanes(tmp_path):
    def read(text, name="a.csv", **options):
        layout = layout_of(write(tmp_path, {name: text}) / name, name)
        return read_lanes(layout, Options(**options), lambda fraction: None)

    return read


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("EDA,ECG\n1.5,9\n2.5,9\n,9\n3.25,9\n", {"rate": 4}),
        ("ECG,EDA\n#DIV/0!,1.5\n9,2.5\n9,\n9,3.25\n", {"rate": 4}),
        ("ECG,EDA\n-,-\n9,1.5\n9,2.5\n9,\n9,3.25\n", {"rate": 4}),
        ("EDA\n1.5\n2.5\n#N/A\n3.25\n", {"rate": 4}),
        ('Title\n""\n' + empatica(BEGAN, 4, [1.5, 2.5, NAN, 3.25]), {"name": "EDA.csv"}),
        ("EDA\n1,5\n2,5\nNaN\n3,25\n\n", {"rate": 4}),
        ("1.5\n2.5\nnan\n3.25", {"rate": 4, "name": "p1_eda.txt"}),
        ("1.5 7\n 2.5  7\nNA 7\n3.25 7\n", {"rate": 4, "columns": {"Column 1": "conductance"}}),
        ("Time (ms);SC\r\n0;1,5\r\n250;2,5\r\n750;3,25\r\n", {}),
        ("Zeit\tGSR\nms\tµS\n0\t1,5\n250\t2,5\n750\t3,25\n".encode("utf-16"), {}),
        ("Pilot, day 2\n\nt_s,EDA (µS)\n0,1.5\n.25,2.5\n\n.75,3.25\n".encode("cp1252"), {}),
        ('\ufeff"seconds","eda"\r"0","1,5"\r"0,25","2,5"\r"0,75","3,25"\r', {}),
        ("time,eda\n0,1.5\n250,2.5\n500,\n750,3.25\n", {"rate": 4}),
        ("time,eda\n0,1.5\n250,2.5\n750,3.25\n", {"columns": {"time": "milliseconds"}}),
        ("time,eda,note\n0:00.00,1.5,go\n0:00.25,2.5\n0:00.75,3.25,end\n", {}),
        ("# Sampling Rate (Hz):= 4.00\n# Labels:= EDA\n1.5\n2.5\n# paused\nNaN\n3.25\n", {}),
        ("Sample rate,4\nSubject,7\nEDA,x\n1.5,1\n2.5,1\n-,1\n3.25,1\n,\n", {}),
        ("run.acq\n250 msec/sample\nmarks\tEDA\t\n0\t1.5\t\n0\t2.5\t\n0\t\t\n0\t3.25\t\n", {}),
        ("# fs = 8 Hz\n# x,eda\n1,1.5\n1,\n1,2.5\n1,\n1,\n1,\n1,3.25\n1,\n", {}),
        ("x,eda\n1,1.5\n1,2.5\n1,\n1,3.25\n1,\n1,\n", {"rate": 64, "rates": {"EDA": 4}}),
        (
            f"timestamp,value\n{BEGAN}000,1.5\n{BEGAN}250,2.5\n{BEGAN}750,3.25\n",
            {"name": "eda.csv"},
        ),
        (empatica(BEGAN, 4, [1.5, 2.5, NAN, 3.25]), {"name": "EDA.csv", "rate": 100}),
        (empatica(BEGAN, 4, [1.5, 2.5, NAN, 3.25]).replace(".", ","), {"name": "EDA.csv"}),
        ("2024-05-31 14:00:00\n4.0\n1.5\n2.5\nnan\n3.25\n", {"name": "EDA.csv"}),
    ],
)
def test_the_same_samples_however_they_are_saved(lanes, text, options):
    [lane] = lanes(text, **options)
    assert (lane.trace.channel, lane.trace.rate) == ("conductance", 4)
    np.testing.assert_array_equal(lane.trace.values, [1.5, 2.5, NAN, 3.25])


@pytest.mark.parametrize(
    ("text", "kind", "message"),
    [
        ("EDA\n1\n2\n3\n", Question, "How many samples a second"),
        ("# Sample rate: 4\n# Sample rate: 64\nEDA\n1\n2\n", Question, "How many samples"),
        ("# Sample rate: 1,000\nEDA\n1\n2\n", Question, "How many samples"),
        ("time,EDA\n0,1.0\n1,2.0\n2,3.0\n", Question, "In which unit is “time”"),
        ("# fs=4\nms,EDA\n0,1.0\n1,2.0\n2,3.0\n", Question, "states 4 samples a second"),
        ("ms,EDA,GSR\n0,1,1\n1,2,2\n", Question, "Both “EDA” and “GSR”"),
        ("ms,EDA\n0,1.0\n10,2.0\n\n5,3.0\n", Refusal, "row 5: its time is earlier"),
        ("ms,EDA\n0,1.0\n10,ERR\n20,3.0\n", Refusal, "row 3: “ERR” in “EDA” is not a number"),
        ("ms,EDA\n0,1.0\n,2.0\n20,3.0\n", Refusal, "row 3: this sample has no time"),
        ("ms,EDA\n0,1.0\n10,2,5\n20,3.0\n", Refusal, "row 3: there are more cells"),
        ('ms,EDA\n0,1.0\n10,"2.5\n20,3.0\n', Refusal, "row 3: a cell is not closed"),
        ("ms;RSP\n0;998\n10;1,024\n20;1,100\n", Refusal, "row 3: “1,024” seems to have a thous"),
        ("ms;RSP\n0;998,5\n10;1.024\n", Refusal, "both commas and points"),
        ("ms,EDA\n0,1.0\n1,2.0\n2,2.5\n9e11,3.0\n", Refusal, "row 5: the time jumps"),
        (
            "ms,EDA\n" + "".join(f"{n // 4 * 125 + n % 4 + n % 3 / 2},1.5\n" for n in range(99)),
            Refusal,
            "too uneven",
        ),
        ("1,5\n2,5\n3,25\n", Refusal, "decimal commas or two columns"),
        ("Dear all,\nthe files follow.\n", Refusal, "no column of numbers"),
        (f"{BEGAN}\n0.25\n0.5\n0.75\n", Refusal, "“0.25” is not its rate"),
        ("", Refusal, "no column of numbers"),
        (b"\x89PNG\0\0\1\2", Refusal, "not plain text"),
    ],
)
def test_what_is_unknown_is_asked_and_what_is_wrong_is_named(lanes, text, kind, message):
    with pytest.raises(Refusal, match=message) as caught:
        lanes(text)
    assert caught.type is kind


@pytest.mark.parametrize("first", ["17171x4000.000000", "1.717.164.000", "#VALUE!", "17171", ""])
def test_an_e4_file_whose_start_is_damaged_is_named(lanes, first):
    text = f"{first}\n4.000000\n1.5\n2.5\n3.25\n"
    with pytest.raises(Refusal, match=f"E4 file, but its first row, “{first}”, is not its start"):
        lanes(text, "EDA.csv", rate=4)


def test_an_e4_start_that_a_spreadsheet_rounded_is_not_taken_for_its_clock(lanes):
    with pytest.raises(Refusal, match=r"EDA.csv, “1.72E\+09”, has been rounded"):
        lanes("1.72E+09\n4\n1.5\n2.5\n3.25\n", "EDA.csv")
    [lane] = lanes("1.717164001e+09\n4\n1.5\n2.5\n3.25\n", "EDA.csv")
    assert len(lane.trace.values) == 3


@pytest.mark.parametrize("header", ["EDA", "value", "# fs = 4"])
def test_a_first_sample_may_equal_an_e4s_rate(lanes, header):
    [lane] = lanes(f"{header}\n4.0\n4.1\n4.2\n", "EDA.csv", rate=4)
    assert len(lane.trace.values) == 3


def test_each_channel_can_have_its_own_times(lanes):
    found = lanes("ms,BVP,ms,EDA\n0,1.0,0,5.0\n20,2.0,250,6.0\n40,3.0,,\n")
    assert [(lane.trace.rate, len(lane.trace.values)) for lane in found] == [(50, 3), (4, 2)]


def test_an_empty_channel_with_its_own_times_costs_no_other(lanes):
    [lane] = lanes("ms,BVP,ms,EDA\n0,1.0,0,\n20,2.0,250,\n40,3.0,500,\n")
    assert (lane.label, len(lane.trace.values)) == ("BVP", 3)
    with pytest.raises(Refusal, match="fewer than two samples of any channel"):
        lanes("ms,BVP,ms,EDA\n0,,0,\n20,,250,\n40,,500,\n")


def test_only_raw_channels_are_suggested():
    assert [*map(role_called, ["SkinTemp", "PPG_Raw", "Resp1", "Time (µs)"])] == [
        "temperature", "pulse", "respiration", "microseconds",
    ]  # fmt: skip
    derived = ["Pulse rate", "RSP_Rate", "EDA_Phasic", "Room temp", "GSR (kOhm)", "ECG", "Response"]
    assert set(map(role_called, derived)) == {"ignore"}


@given(st.sampled_from([4, 32, 51.2, 128, 256, 700, 2048]), st.integers(1, 400), st.booleans())
def test_times_in_whole_milliseconds_give_the_rate_and_the_gap(rate, lost, jitter):
    places = np.delete(np.arange(20_000), np.arange(5000, 5020 + lost))
    noise = np.random.default_rng(0).uniform(-0.3, 0.3, len(places)) * jitter
    found, even = evenly_spaced(((places + noise) / rate).round(3), places / rate)
    assert found == pytest.approx(rate, rel=2e-3)
    assert np.isnan(even).sum() / found == pytest.approx((20 + lost) / rate, abs=5 / rate)
    assert np.nanmax(abs(even - np.arange(len(even)) / found)) < 1 / rate + 0.002


@given(st.integers(-30, 120), st.integers(1, 150))
def test_a_cut_keeps_each_sample_at_its_time(start, length):
    cut = Trace("pulse", 1, np.arange(100.0)).between(start, start + length).values
    expected = [n if 0 <= n < 100 else NAN for n in range(start, start + length)]
    np.testing.assert_array_equal(cut, expected)


def test_clock_times(lanes):
    wrist = lanes(empatica(BEGAN, 1, np.arange(1800)), "EDA.csv")

    def span(start, end, zone=""):
        return Timeline(wrist, zone).span(Cut("a", start, end))

    assert {
        span("300", "360,0"),
        span("5:00", "0:06:00"),
        span("16:05:00", "16:06:00", "Europe/Berlin"),
        span("2024-05-31 10:05", "2024-05-31T10:06:00", "America/New_York"),
        span("2024-05-31T14:05:00Z", "2024-05-31 16:06:00+02:00"),
        span(str(BEGAN + 300), f"{BEGAN + 360}000"),
    } == {(300, 360)}
    for times in (("16:05:00", "16:06:00"), ("2024-05-31 14:05", "")):
        with pytest.raises(Question, match="time zone"):
            span(*times)
    for arguments, message in {
        ("16:05:00", "16:06:00", "UTC"): "outside the recording, which runs .* 14:00:00 UTC",
        ("16:05", "16:06", "Europe/Berlin"): "more than once",
        ("300", "360000"): "outside",
        ("60", "30"): "not after",
        ("soon", "30"): "not a time",
    }.items():
        with pytest.raises(Refusal, match=message):
            span(*arguments)
    with pytest.raises(Refusal, match="has no clock"):
        Timeline(lanes("EDA\n1\n2\n", rate=1), "").span(Cut("a", "2024-05-31T14:05:00Z"))
