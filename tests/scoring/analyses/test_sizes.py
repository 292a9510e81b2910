"""A project past a model's limit is refused before any job reads its clips."""

import pytest
from django.core.management import call_command
from django.urls import reverse

from corpus.models import Outcome
from projects import limits
from projects.refusal import Refusal
from scoring.analyses.sizes import require_few_examples
from scoring.learning import training
from scoring.learning.choices import FACE_NETWORK, Settings
from scoring.measuring.steps import VISION
from scoring.models import Measurement
from scoring.running import rerun, run_now, runs, start_analysis
from tests.factories import client_of, make_clips, make_project
from tests.scoring.studies import code, judge


@pytest.fixture
def clips(project):
    """All twenty have transcripts, and every other pair has codes."""
    clips = make_clips(project, 20, speakers=10)
    code(project, [clip for place, clip in enumerate(clips) if place % 4 < 2])
    return clips


@pytest.mark.parametrize(
    ("kind", "command", "limit"),
    [
        ("training", "train", "TRAINING_CLIPS"),
        ("reproduction", "reproduce", "REPRODUCTION_CLIPS"),
        ("bimodal", "bimodal", "BIMODAL_CLIPS"),
    ],
)
def test_page_api_and_command_refuse_without_a_job(
    project, clips, coordinator, monkeypatch, kind, command, limit
):
    monkeypatch.setattr("scoring.analyses.bimodal.kind.without_neural_extra", lambda: "")
    monkeypatch.setattr(limits, limit, 19)
    client, said = client_of(coordinator), "at most 19 clips of known truth"
    typed = {"seed": 1, "model": "logistic", "holdout": "speaker", "runs": 1, "folds": 2}
    assert said in client.post(reverse("new-analysis", args=["pilot", kind]), typed).text
    answer = client.post(
        reverse("api-start-analysis", args=["pilot", kind]), {}, "application/json"
    )
    assert (answer.status_code, said in answer.text) == (400, True)
    with pytest.raises(SystemExit, match=said):
        call_command(command, "--project", "pilot")
    assert not runs(project).exists()

    project.clips.filter(pk=clips[0].pk).update(truth="")
    assert start_analysis(project, kind, {})


def test_only_clips_with_the_features_count_and_a_lenders_too(project, clips, monkeypatch):
    monkeypatch.setattr(limits, "TRAINING_CLIPS", 10)
    gestures = {"features": ["hands"], "folds": 2}
    assert run_now(project, "training", gestures).result["clips"] == 10
    lender = make_project("lender")
    code(lender, make_clips(lender, 2))
    for settings in ({"features": ["hands", "unigrams"]}, gestures | {"trained_on": lender.pk}):
        with pytest.raises(Refusal, match="at most 10 clips"):
            start_analysis(project, "training", settings)


def test_a_project_that_grew_is_refused_in_the_job_and_on_a_rerun(
    project, clips, monkeypatch, run_jobs
):
    earlier = run_now(project, "training", {"folds": 2})
    job = start_analysis(project, "training", {})
    monkeypatch.setattr(limits, "TRAINING_CLIPS", 19)
    run_jobs()
    job.refresh_from_db()
    assert "at most 19 clips" in job.message
    with pytest.raises(Refusal, match="at most 19 clips"):
        rerun(earlier, None)


def test_a_speakers_outcome_counts_for_each_of_their_clips(project, clips, monkeypatch):
    speakers = list(project.speakers.all())[:9]
    Outcome.objects.bulk_create(
        Outcome(project=project, speaker=each, name="Charm", key="charm", value=each.pk)
        for each in speakers
    )
    monkeypatch.setattr(limits, "OUTCOME_CLIPS", 18)
    assert start_analysis(project, "outcomes", {})
    monkeypatch.setattr(limits, "OUTCOME_CLIPS", 17)
    with pytest.raises(Refusal, match="at most 17 clips with an outcome"):
        start_analysis(project, "outcomes", {})


def test_judges_meet_only_the_classifiers_within_the_limit(project, clips, monkeypatch):
    judge(project, clips)
    monkeypatch.setattr(limits, "TRAINING_CLIPS", 10)
    conditions = run_now(project, "versus").result["conditions"]
    assert conditions["silent_video"]["machine"]["n"] == 10
    assert all("at most 10" in conditions[name]["no_model"] for name in ("text", "full_video"))


def test_judges_are_told_when_logistic_regression_stood_in(project, clips, monkeypatch):
    judge(project, clips)
    monkeypatch.setattr(training, "MOST_FUSED_CLIPS", 19)
    model = run_now(project, "versus").result["conditions"]["text"]["model"]
    assert model["title"].startswith("Logistic") and model["method"].startswith("Logistic")


def test_tracks_count_where_they_are_what_a_model_reads(project, media, monkeypatch):
    clips = make_clips(project, 6, media=media)
    Outcome.objects.bulk_create(
        Outcome(project=project, clip=clip, name="Charm", key="charm", value=1) for clip in clips
    )
    monkeypatch.setattr(limits, "OUTCOME_CLIPS", 3)
    monkeypatch.setattr(limits, "TRACKED_CLIPS", 2)
    ridge = Settings(model="ridge", outcomes=["Charm"])
    with pytest.raises(Refusal, match="at most 3 clips"):  # with no tracks, it reads transcripts
        require_few_examples([project.pk], ridge)
    Measurement.objects.bulk_create(
        Measurement(recording=clip.recording, step=VISION.name, version=VISION.version)
        for clip in clips[:3]
    )
    require_few_examples([project.pk], ridge)
    with pytest.raises(Refusal, match="at most 2 clips"):
        require_few_examples([project.pk], Settings(model=FACE_NETWORK))
