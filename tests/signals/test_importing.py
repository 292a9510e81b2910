import io
import json
import zipfile
from datetime import UTC, datetime

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command

from corpus.folders import files_under
from corpus.models import Recording, Signal, project_folder
from scoring.analyses.examples import gather_with_notes
from scoring.models import SignalMeasurement
from scoring.perception.physiology.names import HEART_RATE
from tests.factories import client_of, make_clips
from tests.signals.making import attach, breathing, empatica, pulse, stored, write
from workflow.archive.clips import Extras
from workflow.archive.contents import export_archive
from workflow.erasure import erase_speaker

BEGAN = 1717164000
API = "/api/projects/pilot"


@pytest.fixture
def command(project, monkeypatch):
    monkeypatch.setattr("projects.commands.migrate", lambda: None)

    def run(*arguments):
        out = io.StringIO()
        call_command(*map(str, arguments), "--json", stdout=out)
        return json.loads(out.getvalue())

    return run


@pytest.fixture
def send(command):
    return lambda path, *more: command("import_signals", path, "--project", "pilot", *more)


def wristband(first=0, seconds=100):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("EDA.csv", empatica(BEGAN, 4, first + np.arange(4 * seconds) / 4))
        archive.writestr("TEMP.csv", empatica(BEGAN + 10, 1, 10 + np.arange(seconds - 10)))
        archive.writestr("HR.csv", empatica(BEGAN, 1, [70, 71]))
        archive.writestr("info.txt", "About these files")
    return packed.getvalue()


def test_every_reference_file_imports_once_the_unknown_rate_is_given(project, send, reference):
    folder, before = reference / "physiology", set(files_under(project_folder(project.pk)))
    with pytest.raises(SystemExit, match=r"Nothing was imported.*name suggests 100.*--rate"):
        send(folder, "--add-clips")
    assert not project.clips.exists()
    assert set(files_under(project_folder(project.pk))) == before
    with pytest.raises(SystemExit, match=r"No clip has the name of \S*respiration\.txt"):
        send(folder, "--rate", "100")
    assert send(folder, "--add-clips", "--rate", "100")["problems"] == []
    assert {key: (trace.rate, len(trace.values)) for key, trace in stored(project).items()} == {
        ("empatica-e4", "pulse"): (64, 9998),
        ("empatica-e4", "conductance"): (4, 9998),
        ("empatica-e4", "temperature"): (4, 4998),
        ("physiology", "respiration"): (1000, 60_000),
        ("resting-100hz", "pulse"): (100, 30_000),
        ("resting-100hz", "respiration"): (100, 30_000),
    }
    assert SignalMeasurement.objects.count() == 6


def test_files_find_their_clips_by_name_and_a_correction_is_a_version(project, send, tmp_path):
    a, b, c, d = (clip.name for clip in make_clips(project, 4))
    files = {
        f"{a.upper()}.csv": "eda,temp\n1.0,30\n2.0,31\n",
        f"{b}_resp.txt": "1\n2\n3\n",
        f"day 1/{c}.zip": wristband(),
        f"one/{d}.csv": "eda\n1\n2\n",
        f"two/{d}.csv": "eda\n3\n4\n",
        "stranger.csv": "eda\n1\n2\n",
    }
    found = send(write(tmp_path, files), "--rate", 2)
    channels = ["conductance", "temperature"]
    assert set(stored(project)) == {(b, "respiration"), *((n, x) for n in (a, c) for x in channels)}
    assert ["stranger" in found["problems"][0], "more than once" in found["problems"][1]] == [1, 1]
    assert np.isnan(stored(project)[c, "temperature"].values[:11]).tolist() == [1] * 10 + [0]

    again = send(tmp_path, "--rate", 2, "--rate", "resp=8")
    assert (again["added"], again["changed"], again["unchanged"]) == (0, 1, 4)
    versions = Signal.objects.filter(channel="respiration").order_by("pk")
    assert list(versions.values_list("rate", "current")) == [(2, False), (8, True)]


def test_each_speakers_recording_is_cut_by_a_table_or_by_when_they_spoke(project, send, tmp_path):
    first, second, third, absent, later = make_clips(project, 5, speakers=4)
    Recording.objects.create(clip=third, duration=5, ready=True)
    project.clips.point_at_newest("recording")
    project.clips.filter(pk=third.pk).update(started_at=datetime.fromtimestamp(BEGAN + 70, UTC))
    cuts = [(first, 0, 8), (later, "16:01:00", "16:01:45"), (second, 20, 30), (absent, 0, 9)]
    files = {f"Speaker {n}.zip": wristband(first=1000 * n) for n in range(3)}
    files["times.csv"] = "Clip;Start;End\n" + "".join("{};{};{}\n".format(*cut) for cut in cuts)
    with pytest.raises(SystemExit, match="time zone"):
        send(write(tmp_path, files))
    found = send(tmp_path, "--zone", "europe/berlin")
    assert {key: (each.values[0], each.duration) for key, each in stored(project).items()} == {
        (first.name, "conductance"): (0, 8),
        (later.name, "conductance"): (60, 45),
        (later.name, "temperature"): (60, 45),
        (second.name, "conductance"): (1020, 10),
        (second.name, "temperature"): (20, 10),
        (third.name, "conductance"): (2070, 5),
        (third.name, "temperature"): (70, 5),
    }
    assert "row 5: no recording" in found["problems"][0]
    assert "no samples of “E4 TEMP”" in found["problems"][1]
    assert found["rows"][0]["flags"] == ["1 gap (5 s)"]


def test_a_table_of_cuts_as_a_spreadsheet_leaves_it(project, send, tmp_path):
    fine, grouped, endless = (clip.name for clip in make_clips(project, 3, speakers=1))
    rows = [f"{fine};2,250;10,5", f"{grouped};1.250;20", f"{endless};90;", "Total;93;30,5"]
    samples = "".join(f"{second},{second},\n" for second in range(100))
    files = {"times.csv": "\n".join(["clip;start;end", *rows])}
    write(tmp_path, files | {"Speaker 0.csv": f"Time (s),EDA,Resp\n{samples}"})
    found = send(tmp_path, "--add-clips")
    assert {clip: each.duration for (clip, _), each in stored(project).items()} == {
        fine: 8,
        endless: 10,
    }
    [problem], (open_ended, empty) = found["problems"], found["notes"]
    assert "row 3: “1.250” has a point where other cells have a decimal comma" in problem
    assert f"no end for {endless}" in open_ended and "“Resp” is empty" in empty


@pytest.mark.parametrize(
    ("cuts", "said"),
    [("clip,start,end\n", "no cuts under"), ("clip,start\na,1\nb,5\n", "clip, start and end")],
)
def test_an_incomplete_table_of_cuts_is_named(project, send, tmp_path, cuts, said):
    with pytest.raises(SystemExit, match=said):
        send(write(tmp_path, {"times.csv": cuts, "someone.zip": wristband()}))


def test_one_recording_never_serves_another_speaker(project, send, tmp_path):
    own, others = (clip.name for clip in make_clips(project, 2))
    write(tmp_path, {"Speaker 0.zip": wristband(), "nobody.zip": wristband()})
    with pytest.raises(SystemExit, match="no recording is named after this clip"):
        send(tmp_path / "Speaker 0.zip", "--cut", others, 20, 30)
    with pytest.raises(SystemExit, match="different speakers"):
        send(tmp_path / "nobody.zip", "--cut", own, 20, 30, "--cut", others, 25, 40)
    assert send(tmp_path / "nobody.zip", "--clip", own, "--preview")["added"] == 2
    assert stored(project) == {}


def test_through_the_api(project, admin, run_jobs):
    clip, client = make_clips(project, 1)[0], client_of(admin)
    upload = f"{API}/imports/{client.post(f'{API}/imports/?kind=signals').json()['id']}"
    wave = "ch1\n" + "\n".join(map(str, pulse(66).values))
    client.put(f"{upload}/files/?name=long.csv", wave, "application/octet-stream")
    client.post(f"{upload}/read/")

    def choose(**options):
        reply = client.put(f"{upload}/options/", options, "application/json")
        run_jobs()
        return reply

    for bad in ({"rate": 0}, {"columns": {"ch1": []}}, {"cuts": [1]}, {"zone": "Mars"}):
        assert list(choose(**bad).json()) == list(bad)
    choose(columns={"ch1": "pulse"})
    assert "How many samples" in client.post(f"{upload}/confirm/").json()["detail"]
    choose(columns={"ch1": "pulse"}, rate=64, cuts=[{"clip": clip.name, "start": 0, "end": 20}])
    assert client.get(f"{upload}/").json()["preview"]["rows"][0]["seconds"] == 20
    assert client.post(f"{upload}/confirm/").status_code == 202
    run_jobs()
    assert choose(rate=32).status_code == 409

    own, *rest = client.get(f"{API}/signals/clips/{clip.pk}/").json()["channels"]
    features = {each["name"]: each["value"] for each in own["features"]}
    assert features[HEART_RATE] == pytest.approx(66, abs=0.1)
    assert [each["flags"] for each in rest] == [["missing"]] * 3
    signal = f"{API}/signals/{own['signal']['id']}"
    assert client.get(f"{signal}/samples/").getvalue() == pulse(66).between(0, 20).to_bytes()
    for current, count in ((False, 0), (True, 1)):
        client.post(f"{signal}/use/", {"current": current}, "application/json")
        assert len(gather_with_notes(project).dataset.clips[0].series) == count


def test_the_list_flags_faults_in_a_fixed_number_of_queries(
    project, coordinator, django_assert_max_num_queries
):
    clips, broken, stuck = make_clips(project, 20), breathing(), pulse()
    broken.values[16:48], stuck.values[64:256] = np.nan, 0.5
    special = [(pulse(), broken), (stuck, breathing()), (pulse(),)]
    for clip, traces in zip(clips, special + [(pulse(), breathing())] * 17, strict=True):
        attach(clip, *traces)
    client = client_of(coordinator)
    with django_assert_max_num_queries(14):
        page = client.get("/p/pilot/signals/").text
    assert "1 gap (2 s)" in page and "1 flat line (3 s)" in page
    flagged = client.get(f"{API}/signals/?flagged=true").json()["results"]
    assert [row["id"] for row in flagged] == [clip.pk for clip in clips[:3]]


def test_signals_are_archived_and_erased_with_their_speaker(
    project, send, tmp_path, django_capture_on_commit_callbacks, monkeypatch
):
    gone, kept = make_clips(project, 2)
    trace = pulse()
    trace.values[100:130] = np.nan
    name = attach(gone, trace).file.name
    assert gather_with_notes(project).dataset.clips[0].measures["signals"][HEART_RATE] > 0

    def archived(extras):
        archive = zipfile.ZipFile(io.BytesIO(b"".join(export_archive(project, None, extras))))
        return {n.partition("/")[2]: archive.read(n) for n in archive.namelist() if "signal" in n}

    assert list(archived(Extras())) == ["data/signals.csv", "data/signal_features.csv"]
    table = archived(Extras(media=True))[f"signals/{gone.pk}_pulse.csv"]
    send(write(tmp_path, {f"{kept.name}.csv": table}))
    back = stored(project)[kept.name, "pulse"]
    assert (back.rate, back.to_bytes()) == (64, trace.to_bytes())

    monkeypatch.setattr("workflow.erasure.rebuild_database", lambda: None)
    with django_capture_on_commit_callbacks(execute=True):
        erase_speaker(gone.speaker, None, gone.speaker.code)
    assert not default_storage.exists(name)
    assert [each.signal.clip for each in SignalMeasurement.objects.all()] == [kept]


@pytest.mark.slow
def test_the_simulated_study_trains_and_says_what_it_is(command, client, admin):
    command("simulate", "signals", "--project", "sim", "--speakers", 8, "--signals", 3)
    with pytest.raises(SystemExit, match="exists"):
        command("simulate", "signals", "--project", "pilot")
    found = command("train", "--project", "sim", "--features", "signals", "--model", "logistic")
    assert found["simulated"] and len(found["predictions"]) == 32
    assert found["accuracy"]["value"] > 0.8
