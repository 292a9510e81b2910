from dataclasses import replace
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.db.models import F

from jobs.models import Job, State
from jobs.queue import cancel
from projects.refusal import Refusal
from scoring import recording
from scoring.analyses.registry import KINDS
from scoring.documents import document
from scoring.downloads import opened
from scoring.freshness import is_stale
from scoring.models import Analysis, Prediction
from scoring.refreshing import refresh_outrun
from scoring.running import rerun, run_now, start_analysis
from tests.factories import make_clips


def set_truth(project, truth):
    clip = project.clips.order_by("pk").first()
    clip.truth = truth
    clip.save()


def let_time_pass():
    hour = timedelta(hours=1)
    Job.objects.update(created_at=F("created_at") - hour, finished_at=F("finished_at") - hour)


def test_a_run_is_frozen_with_all_that_repeats_it(project, tally):
    project.credit = "The Example Corpus"
    project.save()
    analysis = run_now(project, "tally", {"seed": 7})
    assert analysis.parameters == {"truth": "deceptive", "heading": None, "seed": 7}
    assert (analysis.seed, analysis.result["count"], analysis.simulated) == (7, 2, False)
    assert {"numpy", "scipy", "scikit-learn", "python"} <= set(analysis.versions)
    assert analysis.predictions.filter(score=0.75).count() == 4
    for fact in ("seed 7", analysis.input_hash[:12], "The Example Corpus"):
        assert fact in analysis.report["provenance"]


def test_a_document_does_not_wait_behind_an_analysis(project, tally):
    analysis = run_now(project, "tally")
    queues = [document(analysis, format, False).job.queue for format in ("pdf", "docx")]
    start_analysis(project, "tally", {"seed": 2})
    queues.append(document(analysis, "xlsx", False).job.queue)
    assert queues == ["general", "general", "errands"]


def test_only_new_input_settings_or_libraries_are_computed(project, tally, monkeypatch):
    first = run_now(project, "tally")
    assert run_now(project, "tally") == first
    assert run_now(project, "tally", {"seed": 2}) != first
    monkeypatch.setattr(recording, "versions", lambda: {"numpy": "99"})
    assert run_now(project, "tally") != first
    assert len(tally.computed) == 3


def test_a_change_makes_it_stale_and_leaves_the_record_alone(project, tally):
    first = run_now(project, "tally")
    assert not is_stale(first)
    set_truth(project, "truthful")
    assert is_stale(first)
    second = run_now(project, "tally")
    first.refresh_from_db()
    assert (first.result["count"], second.result["count"]) == (2, 1)
    assert list(project.analyses.current()) == [second]

    set_truth(project, "deceptive")
    again = run_now(project, "tally")
    assert (again, is_stale(again), len(tally.computed)) == (first, False, 2)
    assert list(project.analyses.current()) == [first]


def test_data_that_arrives_during_a_run_makes_it_stale(project, tally):
    tally.midway.append(lambda: make_clips(project, 1))
    assert is_stale(run_now(project, "tally"))


def test_a_clip_deleted_during_a_run_is_a_refusal(project, tally):
    tally.midway.append(lambda: project.clips.first().delete())
    with pytest.raises(Refusal, match="deleted while"):
        run_now(project, "tally")
    assert not Analysis.objects.exists()


def test_a_cancelled_run_stores_nothing(project, tally, run_jobs):
    job = start_analysis(project, "tally", {})
    tally.midway.append(lambda: cancel(job))
    run_jobs()
    assert Job.objects.get().state == State.CANCELLED
    assert not Analysis.objects.exists()
    assert not Prediction.objects.exists()


def test_asking_twice_queues_one_job(project, tally):
    assert start_analysis(project, "tally", {}) == start_analysis(project, "tally", {"seed": 1})


def test_bad_settings_and_too_little_data_are_refusals(project, tally):
    with pytest.raises(Refusal, match="Truth: Select a valid choice"):
        run_now(project, "tally", {"truth": "maybe"})
    project.clips.all().delete()
    with pytest.raises(Refusal, match="Add some clips first"):
        run_now(project, "tally")


def test_an_upload_is_kept_for_reruns(project, tally, run_jobs):
    first = run_now(project, "tally", {"heading": ContentFile(b"From a file", name="a.txt")})
    set_truth(project, "truthful")
    rerun(first, None)
    run_jobs()
    titles = [analysis.report["sections"][0]["title"] for analysis in Analysis.objects.all()]
    assert titles == ["From a file"] * 2


def test_a_rerun_is_authorized_afresh(project, tally, coordinator, monkeypatch):
    def only_commands(user, parameters):
        if user:
            raise Refusal("Not yours.")

    monkeypatch.setitem(KINDS, "tally", replace(tally.TALLY, authorize=only_commands))
    analysis = run_now(project, "tally")
    with pytest.raises(Refusal, match="Not yours"):
        rerun(analysis, coordinator.user)


def test_refreshes_pile_up_neither_jobs_nor_records(project, tally, run_jobs):
    asked_for, seen = run_now(project, "tally"), None
    for step in range(6):
        make_clips(project, 2)
        let_time_pass()
        for _ in range(3):
            refresh_outrun()
        assert Job.objects.filter(state=State.QUEUED).count() == 1
        run_jobs()
        [latest] = project.analyses.current()
        assert (latest.result["count"], is_stale(latest)) == (3 + step, False)
        if step == 1:
            seen = opened(project, latest.pk)
    assert Job.objects.count() == 2
    assert set(Analysis.objects.filter(kept=True)) == {asked_for, seen}
    assert Analysis.objects.filter(kept=False).count() == 2


def test_a_refresh_waits_for_new_data_and_then_rests(project, tally, run_jobs):
    run_now(project, "tally")
    refresh_outrun()
    assert Job.objects.count() == 1
    for _ in range(2):
        make_clips(project, 1)
        refresh_outrun()
        run_jobs()
    assert len(tally.computed) == 2


def test_a_failed_refresh_is_not_tried_again_on_the_same_data(project, tally, run_jobs):
    run_now(project, "tally")
    project.clips.all().delete()
    refresh_outrun()
    run_jobs()
    let_time_pass()
    refresh_outrun()
    assert sorted(Job.objects.values_list("state", flat=True)) == [State.DONE, State.FAILED]


def test_a_kind_that_does_not_refresh_is_left_stale(project, tally, monkeypatch):
    monkeypatch.setitem(KINDS, "tally", replace(tally.TALLY, refreshes=False))
    run_now(project, "tally")
    make_clips(project, 1)
    refresh_outrun()
    assert Job.objects.count() == 1
