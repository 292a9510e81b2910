import csv
import hashlib
import io
import json
from zipfile import ZipFile

import pytest
from django.core.management import call_command

from scoring.running import run_now
from studies.erasure import erase
from studies.models import Trial
from tests.factories import client_of
from tests.scoring.studies import accuracy, whole_study

API = "/api/projects/pilot/archive/"
# Each is in the project, and none may be in a default archive.
PRIVATE = [b"Speaker 3", b"Ann Private", b"prolific-", b"that evening", b"Jane Roe", b"neighbour"]


@pytest.fixture
def study(project, media):
    study, answers = whole_study(project, media=media)
    study.answers = answers
    study.questions.create(kind="text", key="why", prompt="Why?")
    Trial.objects.update(responses={"why": "She is my neighbour"})
    for place, speaker in enumerate(project.speakers.all()):
        speaker.attributes = {"case": "Jane Roe" if place < 4 else "John Roe"}
        speaker.save()
    return study


def unpacked(content):
    archive = ZipFile(io.BytesIO(content))
    return {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_the_default_archive_names_nobody_and_reproduces_its_results(project, study, tmp_path):
    judges = run_now(project, "judges", {"seed": 7})
    training = run_now(project, "training")
    call_command("export", project="pilot", out=str(tmp_path / "pilot.zip"))
    files = unpacked((tmp_path / "pilot.zip").read_bytes())

    assert [(name, word) for name in files for word in PRIVATE if word in files[name]] == []
    assert not any(name.startswith("media/") for name in files)
    listed = [line.split("  ") for line in files.pop("SHA256SUMS").decode().splitlines()]
    assert listed == [[hashlib.sha256(files[name]).hexdigest(), name] for name in files]

    tables = {name: rows(files[name]) for name in files if name.startswith("data/")}
    described = {(row["file"], row["column"]) for row in rows(files["codebook.csv"])}
    assert {(name, key) for name in tables for row in tables[name][:1] for key in row} <= described
    speakers = {(r["clip"], r["speaker"]) for t in tables.values() for r in t if "speaker" in r}
    assert (len(speakers), len({speaker for _, speaker in speakers})) == (16, 8)

    error = float(tables["data/predictions.csv"][0]["model_error"])
    assert error == pytest.approx(1 - training.result["accuracy"]["value"])

    launched = [(row["clip"], row["practice"]) for row in tables["data/study-1-clips.csv"]]
    assert launched == [(clip.name, "0") for clip in project.clips.order_by("key")]
    text = [r for r in tables["data/study-1-judgments.csv"] if r["condition"] == "text"]
    record = json.loads(files[f"results/{judges.pk}-judges/record.json"])
    assert (
        sum(row["verdict"] == row["truth"] for row in text) / len(text)
        == pytest.approx(record["result"]["conditions"]["text"]["accuracy"]["value"])
        == accuracy(study.answers, condition="text")
    )
    assert json.loads(files["settings.json"])["analyses"][0]["seed"] == 7


def test_media_transcripts_and_attributes_go_in_on_request(project, study, coordinator):
    run_now(project, "training")
    asked = {"media": True, "transcripts": True, "attributes": ["case"]}
    files = unpacked(client_of(coordinator).post(API, asked, "application/json").getvalue())
    first = rows(files["data/clips.csv"])[0]
    with project.clips.get(name=first["clip"]).recording.file("full").open("rb") as video:
        assert files[first["file"]] == video.read()
    assert first["case"] == "Jane Roe"
    assert b"that evening" in files["data/transcripts.csv"]
    assert any(b"Jane Roe" in files[name] for name in files if "performance-by-case" in name)
    assert b"neighbour" in files["data/study-1-judgments.csv"]
    assert project.events.filter(text__contains="archive with media, transcripts, case").exists()


def test_an_erased_judge_is_in_no_table_or_result(project, study, coordinator):
    run_now(project, "judges")
    erase(study.participants.get(number=1))
    files = unpacked(client_of(coordinator).post("/p/pilot/archive/", {"media": ""}).getvalue())
    assert [name for name in files if b"J001" in files[name]] == ["data/study-1-participants.csv"]
    assert rows(files["data/study-1-participants.csv"])[0]["status"] == "withdrawn"


def test_the_command_overwrites_nothing_and_leaves_nothing_half_written(project, tmp_path):
    out = tmp_path / "taken.zip"
    out.write_text("mine")
    with pytest.raises(SystemExit, match="already exists"):
        call_command("export", project="pilot", out=str(out))
    with pytest.raises(SystemExit, match="no attribute “age”"):
        call_command("export", project="pilot", out=str(tmp_path), attributes="age")
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(out, "mine")]
    call_command("export", project="pilot", out=str(out), replace=True)
    assert rows(unpacked(out.read_bytes())["data/clips.csv"]) == []
