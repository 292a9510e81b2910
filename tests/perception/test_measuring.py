"""The cache and its jobs, with a step that only reports what it was given."""

import io
import json
from dataclasses import replace

import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from corpus.models import Recording
from jobs.models import Queue
from jobs.queue import enqueue
from jobs.running import run_next
from projects.extras import how_to_install
from projects.refusal import Refusal
from scoring.freshness import Revisions
from scoring.measuring import batches, cache
from scoring.measuring.steps import STEPS
from scoring.models import Measurement
from scoring.perception.measured import Measured
from scoring.running import run_now
from tests.factories import client_of, make_clips
from tests.scoring.studies import whole_study

API = "/api/projects/pilot/measurements/"


@pytest.fixture
def measuring(monkeypatch):
    """Call it with what the voice step is to do. No other step exists."""
    for name in set(STEPS) - {"voice"}:
        monkeypatch.setitem(STEPS, name, replace(STEPS[name], extra="absent", module="absent"))
    monkeypatch.setitem(STEPS, "voice", replace(STEPS["voice"], measure="tests.perception.step"))
    return lambda step: monkeypatch.setattr("tests.perception.step", step, raising=False)


def with_a_file(task):
    (task.folder / "kept").write_text("kept")
    return Measured({"a": task.settings.get("a", 1), "b": float("nan")}, {}, task.folder / "kept")


def counts(project):
    return dict(batches.statuses(project, [STEPS["voice"]])[0].counts)


def test_each_recording_is_measured_once(
    project, media, measuring, run_jobs, monkeypatch, django_capture_on_commit_callbacks
):
    measuring(with_a_file)
    first, second = make_clips(project, 2, media=media)
    make_clips(project, 1)
    make_clips(project, 1, media=media | {"audio": ""})
    assert [batches.start(project, None), batches.start(project, None)] == [2, 0]
    run_jobs()
    assert batches.start(project, None) == 0
    assert cache.values_by_clip(project, "voice") == {first.pk: {"a": 1}, second.pk: {"a": 1}}

    files = list(Measurement.objects.values_list("file", flat=True))
    with django_capture_on_commit_callbacks(execute=True):
        batches.measure_again(first.recording, "voice", {"a": 5})
        run_jobs()
        second.delete()
    assert cache.values_by_clip(project, "voice") == {first.pk: {"a": 5}}
    assert not any(map(default_storage.exists, files))
    assert default_storage.exists(Measurement.objects.get().file.name)

    # Neither an older version's numbers nor an older recording's may pass for the clip's.
    with monkeypatch.context() as later:
        later.setitem(STEPS, "voice", replace(STEPS["voice"], version=99))
        assert (cache.values_by_clip(project, "voice"), counts(project)) == ({}, {"due": 1})
    Recording.objects.create(clip=first, **media)
    project.clips.point_at_newest("recording")
    assert (cache.values_by_clip(project, "voice"), counts(project)) == ({}, {"due": 1})


def test_stopping_keeps_what_is_done_and_drops_what_was_running(
    project, coordinator, media, measuring
):
    make_clips(project, 3, media=media)
    client = client_of(coordinator)
    client.post("/p/pilot/measurements/")
    measuring(with_a_file)
    run_next(project.jobs.all())
    assert "2 to go" in client.get("/p/pilot/measurements/").text
    measuring(lambda task: client.post("/p/pilot/measurements/stop/") and with_a_file(task))
    run_next(project.jobs.all())
    assert counts(project) == {"measured": 1, "due": 2}
    assert Measurement.objects.exclude(file="").count() == 1
    assert "Run on 2 clips" in client.get("/p/pilot/measurements/").text


def test_a_new_upload_does_not_wait_for_the_batch(project, media, measuring):
    make_clips(project, 2, media=media)
    batches.start(project, None)
    upload = enqueue(project, "Prepare", "corpus.media.preparation.prepare", queue=Queue.MEDIA)
    run_next(project.jobs.all())
    assert project.jobs.get(state="done") == upload


def test_one_bad_clip_is_named_and_stops_no_other(project, coordinator, media, measuring):
    outcomes = iter([Refusal("It is damaged."), Measured(missing="No voice."), Measured({"a": 1})])

    def step(task):
        if isinstance(outcome := next(outcomes, Measured({"a": 1})), Refusal):
            raise outcome
        return outcome

    measuring(step)
    clips, out = make_clips(project, 3, media=media), io.StringIO()
    with pytest.raises(SystemExit, match="1 of the measurements failed"):
        call_command("perceive", project="pilot", json=True, stdout=out)
    said = json.loads(out.getvalue())
    assert said == client_of(coordinator).get(API).json()
    assert next(step for step in said["steps"] if step["name"] == "voice")["problems"] == [
        {"clip": clips[0].name, "state": "failed", "reason": "It is damaged.", "alike": 1},
        {"clip": clips[1].name, "state": "missing", "reason": "No voice.", "alike": 1},
    ]
    call_command("perceive", project="pilot", stdout=out)
    assert counts(project) == {"measured": 2, "missing": 1}
    table = client_of(coordinator).get("/p/pilot/measurements/voice.csv").getvalue()
    assert table.decode("utf-8-sig").splitlines() == [
        "clip,missing,a",
        f"{clips[0].name},,1.0",
        f"{clips[1].name},No voice.,",
        f"{clips[2].name},,1.0",
    ]


def test_many_problems_are_counted_and_a_few_of_each_kind_are_named(
    project, coordinator, media, measuring, monkeypatch
):
    monkeypatch.setattr(batches, "NAMED_PROBLEMS", 4)
    monkeypatch.setattr(batches, "NAMED_PER_REASON", 2)
    reasons = iter("bbbbbaaacd")
    measuring(lambda task: Measured(missing=next(reasons)))
    clips, out, client = make_clips(project, 10, media=media), io.StringIO(), client_of(coordinator)
    call_command("perceive", project="pilot", stdout=out)
    assert "  and 6 more\n" in out.getvalue()
    voice = next(step for step in client.get(API).json()["steps"] if step["name"] == "voice")
    assert voice["problem_count"] == 10
    assert [(each["clip"], each["reason"], each["alike"]) for each in voice["problems"]] == [
        *((clip.name, "b", 5) for clip in clips[:2]),
        *((clip.name, "a", 3) for clip in clips[5:7]),
    ]
    page = client.get("/p/pilot/measurements/").text
    assert "(5 in all)" in page and "(3 in all)" in page and "2 more for other reasons" in page


def test_a_missing_extra_names_its_command(project, coordinator, media, measuring):
    make_clips(project, 1, media=media, text=False)
    client = client_of(coordinator)
    reply = client.post(API, {"steps": ["speech"]}, content_type="application/json")
    assert (reply.status_code, project.jobs.count()) == (400, 0)
    assert 'pip install -c constraints.txt -e ".[absent]"' in reply.json()["detail"]
    assert ".[absent]" in client.get("/p/pilot/measurements/").text
    with pytest.raises(SystemExit, match="“pitch” is not one of the steps"):
        call_command("perceive", "--steps=pitch", project="pilot")


def test_queries_do_not_grow_with_clips(project, coordinator, media, measuring):
    client, queries = client_of(coordinator), []
    for number in (1, 20):
        make_clips(project, number, media=media)
        with CaptureQueriesContext(connection) as made:
            client.post("/p/pilot/measurements/", follow=True)
        queries.append(len(made))
    assert queries[0] == queries[1]


def test_voices_fill_the_audio_cell_and_unmeasured_clips_are_left_out(
    project, media, measuring, run_jobs
):
    whole_study(project, media=media)
    before = run_now(project, "versus", {})
    assert "a measured voice" in before.result["conditions"]["audio"]["no_model"]

    pitches = iter([None, *range(200, 207), *range(100, 107), None])  # the lies come first
    measuring(lambda task: Measured({"Pitch": p}) if (p := next(pitches)) else Measured())
    batches.start(project, None)
    run_jobs()
    assert Revisions(project).outran(before)
    audio = run_now(project, "versus", {}).result["conditions"]["audio"]
    assert (audio["machine"]["value"], audio["clips_without_prediction"]) == (1, 2)


def test_the_advice_on_an_extra_fits_how_the_site_was_installed(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.prefix", str(tmp_path))
    (tmp_path / "pipx_metadata.json").touch()
    assert '`pipx install --force ".[speech]"`' in how_to_install("speech")
    (tmp_path / "pipx_metadata.json").rename(tmp_path / "uv-receipt.toml")
    assert "other extras too" in how_to_install("speech")
