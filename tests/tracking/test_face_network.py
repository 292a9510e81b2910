"""The face network on simulated interviews, from the stored tracks to the report."""

import io
import json
from dataclasses import replace

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.urls import reverse

from projects.models import Project, Role
from projects.refusal import Refusal
from scoring.analyses.outcomes.report import outcomes_report
from scoring.learning.choices import FACE_NETWORK, Settings
from scoring.learning.dataset import Example
from scoring.learning.neural.voting import majority
from scoring.learning.outcomes.training import train_outcomes
from scoring.learning.task import Task
from scoring.models import Measurement
from scoring.perception.vision import tracks, windows
from scoring.perception.vision.simulation import OUTCOMES, PAIRS
from scoring.reports.structure import Undefined
from scoring.reports.terminal import as_text
from scoring.running import run_now
from tests.factories import client_of, make_clips, make_member
from tests.scoring.learning.interviews import interviews
from tests.services import Bucket
from tests.serving import demeanor, environment
from tests.tracking.constructed import acted, cycles, lost
from workflow.erasure import erase_speaker
from workflow.simulated_interviews import Interviews, simulate_interviews

torch = pytest.importorskip("torch")
face = pytest.importorskip("scoring.learning.neural.face")

QUICK = {"model": FACE_NETWORK, "runs": 1, "folds": 2}


@pytest.fixture
def brief(monkeypatch):
    """For tests of what surrounds the learning."""
    monkeypatch.setattr(face, "MOST_BATCHES", 1)


def random_clips(counts, seed=0):
    random, clips = np.random.default_rng(seed), []
    for count in counts:
        own = np.zeros(count, windows.WINDOW)
        for part in ("face", "head"):
            own[part] = random.normal(size=own[part].shape)
        clips.append(Example("", None, windows=own))
    return clips


def test_a_clip_is_scored_by_all_its_own_windows_in_order_and_by_no_other_clip():
    clips = random_clips([1, 5, 17, 64])
    torch.manual_seed(0)
    network = face.FaceNetwork(2).eval()
    torch.nn.init.normal_(network.out.weight)

    def scores(clips):
        with torch.no_grad():
            return network(*face.batch_of(clips, range(len(clips)))).numpy()

    together = scores(clips)
    assert np.concatenate([scores([clip]) for clip in clips]) == pytest.approx(together, abs=1e-5)
    backwards = replace(clips[3], windows=clips[3].windows[::-1])
    assert np.abs(scores([backwards]) - together[3]).max() > 1e-3
    for counts in np.random.default_rng(0).integers(1, windows.MOST_WINDOWS + 1, (20, 3)):
        read = network.eval().sequences(torch.tensor(counts))
        assert read.unique().tolist() == list(range(counts.sum()))
        drawn = network.train().sequences(torch.tensor(counts))[:, 0].numpy()
        assert (np.diff(drawn.ravel()) >= 0).all()
        assert (range(3) == np.searchsorted(counts.cumsum(), drawn, side="right").T).all()


def test_outcomes_keep_their_units_and_gaps_and_each_speaker_counts_once(monkeypatch):
    monkeypatch.setattr(face, "fit", lambda build, *rest: build())  # as if nothing were learned
    groups = np.array([0, 0, 0, 0, 1, 2])
    values = np.array([[100, 7, np.nan]] * 4 + [[400, 7, 2], [700, 7, 4]])
    settings = Settings(outcomes=["a", "b", "c"], per_speaker=True, runs=1)
    clips = random_clips([2] * 7)
    task = Task([], np.arange(6), np.array([6]), values, groups, True, False, 1, clips, settings)
    assert face.regress(task).scores.tolist() == [[400, 7, 3]]


@pytest.mark.parametrize("per_speaker", [True, False])
def test_a_network_that_learns_nothing_has_no_correlation(monkeypatch, per_speaker):
    """Its predictions must be the very training mean that is subtracted from them."""
    monkeypatch.setattr(face, "fit", lambda build, *rest: build())
    dataset, (blank,) = interviews(12, each=4, per_speaker=per_speaker), random_clips([1])
    uneven = [
        replace(c, windows=blank.windows) for c in dataset.clips if c.key < 16 or c.key % 4 < 1
    ]
    settings = Settings(model=FACE_NETWORK, outcomes=["planted"], folds=3, runs=1)
    result = train_outcomes(replace(dataset, clips=uneven), settings, lambda *step: None)
    [outcome] = result["outcomes"]
    assert outcome["correlation"]["value"] is None
    assert outcome["permutation"]["correlation"] is None
    report = outcomes_report(result, settings)
    assert "chance gives" not in as_text(report)
    [chance] = [table for table in report.tables() if table.title == "Real and shuffled outcomes"]
    assert {type(cell) for cell in chance.rows[0][2:]} == {Undefined}


def test_runs_that_are_averaged_may_be_even_and_runs_that_vote_may_not(db, brief):
    project = simulate_interviews("pilot", Interviews(speakers=10, answers=2, seconds=10))
    with pytest.raises(Refusal, match="odd number"):
        run_now(project, "training", QUICK | {"runs": 2})
    assert "2 runs from" in run_now(project, "outcomes", QUICK | {"runs": 2}).result["method"]
    with pytest.raises(ValueError, match="odd number"):
        majority(np.array([[0.1, 0.6]]))


def test_from_page_and_api_to_one_prediction_for_each_speaker(db, run_jobs, brief):
    project = simulate_interviews("pilot", Interviews(speakers=12, answers=2, seconds=10))
    client = client_of(make_member(project, Role.ADMIN))
    settings = QUICK | {"outcomes": list(OUTCOMES), "holdout": "speaker", "seed": 1}
    waiting = client.post(reverse("new-analysis", args=["pilot", "outcomes"]), settings).url
    started = client.post(
        reverse("api-start-analysis", args=["pilot", "training"]), QUICK, "application/json"
    )
    assert started.status_code == 202
    run_jobs()
    page = client.get(waiting, follow=True).text
    assert "up to 64 windows of 2 s" in page and "Simulated data" in page
    for outcome in project.analyses.get(kind="outcomes").result["outcomes"]:
        speakers = [row["speaker"] for row in outcome["predictions"]]
        assert outcome["n"] == len(speakers) == len(set(speakers)) == 12
        assert [rival["model"] for rival in outcome["rivals"]] == ["ridge"]
    assert project.analyses.get(kind="training").predictions.count() == 24

    clip = project.clips.first()
    assert "simulated tracks of a face" in client.get(clip.get_absolute_url()).text
    assert "Tracks only" in client.get(reverse("clips", args=["pilot"])).text
    erase_speaker(clip.speaker, None, clip.speaker.code)
    assert Measurement.objects.count() == 22


NODDING = acted({"pitch": cycles(-8, 4)}, 10, 7)


def test_new_tracks_make_a_result_stale_and_clips_without_a_window_are_left_out(
    project, coordinator, media, track_as, run_jobs, brief
):
    clips = make_clips(project, 11, media=media)
    glimpses = lost(lost(lost(NODDING, 1.5, 2), 3.5, 4), 5.5, 6)
    track_as(NODDING, glimpses, lost(NODDING, 0, 99), *[NODDING, acted({}, 10, 7)] * 4)
    settings = QUICK | {"folds": 3}
    first = run_now(project, "training", settings)
    scored = {row["clip"] for row in first.result["predictions"]}
    assert scored == {clip.name for clip in [clips[0], *clips[3:]]}
    assert first.result["without_features"] == 2

    # Tracks that differ though their summary does not, as when only the order has changed.
    before, client = Measurement.objects.get(recording__clip=clips[0]), client_of(coordinator)
    address = reverse("api-analysis", args=["pilot", first.pk])
    assert not json.loads(client.get(address).getvalue())["stale"]
    client.post(reverse("pick-faces", args=["pilot", clips[0].pk]), {"faces": [2]})
    run_jobs()
    Measurement.objects.filter(pk=before.pk).update(values=before.values)
    assert json.loads(client.get(address).getvalue())["stale"]
    assert run_now(project, "training", settings).input_hash != first.input_hash

    default_storage.delete(Measurement.objects.get(pk=before.pk).file.name)
    with pytest.raises(Refusal, match=f"tracks of the clip {clips[0].name} are gone"):
        run_now(project, "training", QUICK)


def test_with_no_tracks_it_says_how_to_get_them(project):
    make_clips(project, 8)
    with pytest.raises(Refusal, match="no clip of known truth has a tracked face"):
        run_now(project, "training", QUICK)


def test_a_simulation_is_whole_or_absent_and_never_joins_a_project(project, monkeypatch):
    with pytest.raises(SystemExit, match="The project pilot exists"):
        call_command("simulate", "tracks", "--project=pilot")
    with pytest.raises(SystemExit, match="Give seconds as a number from 10 to 3,600"):
        call_command("simulate", "tracks", "--project=new", "--seconds=0")
    monkeypatch.setattr(tracks, "write", lambda path, rows: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        simulate_interviews("new", Interviews(speakers=1))
    assert list(Project.objects.all()) == [project]


def outcomes_of(*options):
    call_command("simulate", "tracks", "--project=pilot", *options, stdout=io.StringIO())
    settings = QUICK | {"outcomes": list(PAIRS), "folds": 3}
    return run_now(Project.objects.get(), "outcomes", settings).result["outcomes"]


@pytest.mark.slow
def test_it_beats_ridge_where_only_order_tells(db):
    for outcome in outcomes_of("--seed=11", "--answers=4"):
        [ridge] = outcome["rivals"]
        assert ridge["r2"]["value"] < 0.1 and outcome["r2"]["value"] > 0.3
        assert ridge["r2_lead"]["difference"]["low"] > 0


@pytest.mark.slow
def test_it_finds_nothing_where_there_is_nothing(db):
    for outcome in outcomes_of("--seed=12", "--answers=1", "--seconds=20", "--no-signal"):
        assert outcome["r2"]["value"] < 0.05


@pytest.mark.slow
def test_tracks_in_a_bucket_and_restored_from_a_backup_give_the_same_scores(tmp_path):
    def run(env, *arguments):
        ended = demeanor(env, *arguments)
        assert ended.returncode == 0, ended.stderr
        return ended.stdout

    def scores(env):
        options = [f"--{name}={value}" for name, value in QUICK.items()]
        return json.loads(run(env, "train", "--project=pilot", *options, "--json"))["predictions"]

    size = ("--speakers=8", "--answers=3", "--seconds=10")
    with Bucket() as bucket:
        away = environment(tmp_path / "away", **bucket.settings)
        run(away, "simulate", "tracks", "--project=pilot", *size)
        assert len(bucket.names()) == 24
        run(away, "backup", tmp_path / "site.zip")
        from_bucket = scores(away)
    run(home := environment(tmp_path / "home"), "restore", tmp_path / "site.zip")
    assert scores(home) == from_bucket
    assert len({row["score"] for row in from_bucket}) > 2


def test_the_method_names_what_was_set_aside_to_stop_on():
    method = face.CLASSIFIER.details(random_clips([2]), Settings(holdout="clip"))
    assert "a fifth of the training clips" in method
