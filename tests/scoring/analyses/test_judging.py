"""The reports on judges, from the database to the download, against independent arithmetic."""

import csv
import io
import json
from collections import Counter, defaultdict
from datetime import timedelta
from statistics import NormalDist, fmean

import docx
import pytest
from django.core.files.base import ContentFile
from django.core.management import call_command
from sklearn.metrics import cohen_kappa_score

from scoring.analyses.judges import compute as judges_compute
from scoring.documents import report_of
from scoring.freshness import is_stale
from scoring.models import Document
from scoring.refreshing import refresh_outrun
from scoring.running import rerun, run_now, start_analysis
from studies.building import delete_study
from studies.erasure import erase
from studies.exclusion import decide
from studies.models import Condition, Trial
from tests.factories import client_of
from tests.scoring.studies import accuracy, judge, whole_study

API = "/api/projects/pilot/analyses/"


@pytest.fixture
def study(project):
    study, answers = whole_study(project)
    study.answers = answers
    return study


def table(client, analysis, title):
    """A table's rows by name, as downloaded."""
    number = [each.title for each in report_of(analysis).tables()].index(title) + 1
    text = client.get(f"{API}{analysis.pk}/tables/{number}.csv").getvalue().decode("utf-8-sig")
    reader = csv.DictReader(io.StringIO(text))
    return {row[reader.fieldnames[0]]: row for row in reader}


def test_judges_figures_follow_from_the_answers(project, study, coordinator, run_jobs):
    client = client_of(coordinator)
    job = client.post(f"{API}kinds/judges/").json()["id"]
    run_jobs()
    analysis = project.analyses.get(pk=client.get(f"{API}runs/{job}/").json()["analysis"])
    right, bias, agreed = (
        table(client, analysis, title)
        for title in (
            "Accuracy in each condition",
            "Sensitivity and bias in each condition",
            "Agreement between judges",
        )
    )
    for condition, title in Condition.choices:
        own = [a for a in study.answers if a.condition == condition]
        said_lie = Counter(a.truth for a in own if a.verdict == "deceptive")
        hit, false = (NormalDist().inv_cdf((said_lie[t] + 0.5) / 33) for t in sorted(said_lie))
        votes = [sum(a.verdict == "deceptive" for a in own if a.clip == b.clip) for b in own]
        observed = fmean((n * (n - 1) + (4 - n) * (3 - n)) / 12 for n in votes)
        share = said_lie.total() / 64
        chance = share**2 + (1 - share) ** 2
        expected = {
            "Accuracy": accuracy(own),
            "On lies": accuracy(own, truth="deceptive"),
            "On truths": accuracy(own, truth="truthful"),
            "Truth bias": 1 - share,
            "d′": hit - false,
            "Criterion c": -(hit + false) / 2,
            "Observed agreement": observed,
            "Fleiss' κ": (observed - chance) / (1 - chance),
        }
        row = right[title] | bias[title] | agreed[title]
        assert {key: float(row[key]) for key in expected} == pytest.approx(expected)
        labels = table(client, analysis, f"{title}: use and agreement of each label")
        assert int(labels["deceptive"]["Times chosen"]) == said_lie.total()
    gap = accuracy(study.answers, condition="text") - accuracy(study.answers, condition="audio")
    assert analysis.result["differences"][0]["difference"]["value"] == pytest.approx(gap)
    assert "4 judges made 256 judgments of 16 clips" in report_of(analysis).method
    assert "prolific" not in json.dumps([analysis.report, analysis.result])


def test_a_numeric_question_gets_agreement_on_its_declared_scale(project, study):
    study.questions.create(kind="scale", key="nerves", prompt="How nervous?", low=1, high=7)
    given = defaultdict(list)
    for trial in Trial.objects.filter(condition="text", participant__number__lte=2).order_by("pk"):
        given[trial.participant_id].append((1, 2, 7)[int(trial.confidence) % 3])
        Trial.objects.filter(pk=trial.pk).update(
            responses={"nerves": given[trial.participant_id][-1]}
        )
    analysis = run_now(project, "judges")
    expected = cohen_kappa_score(*given.values(), labels=range(1, 8), weights="quadratic")
    text = analysis.result["ratings"]["nerves"]["text"]
    assert text[text["lead"]]["value"] == pytest.approx(expected)
    assert "Intraclass correlations" in [each.title for each in report_of(analysis).tables()]


def test_a_single_judgment_is_not_said_to_have_been_tested(project, study):
    Trial.objects.exclude(pk=Trial.objects.filter(condition="text").first().pk).delete()
    report = report_of(run_now(project, "versus"))
    for summary in (report.summary, report.sections[1].summary):
        assert "too few judgments to test" in summary and "After correcting" not in summary


def test_each_condition_meets_a_held_out_classifier_of_its_modality(project, study, coordinator):
    gestures = run_now(project, "training", {"features": ["gestures"]})
    analysis = run_now(project, "versus")
    rows = table(client_of(coordinator), analysis, "Accuracy of each judge and of the classifier")
    for condition, title in Condition.choices:
        expected = accuracy(study.answers, condition=condition, judge="prolific-2")
        assert float(rows["J002"][title]) == pytest.approx(expected)
    assert rows["Classifier"]["Audio"] == "No model"
    held_out = gestures.result["accuracy"]["value"]
    assert float(rows["Classifier"]["Silent video"]) == pytest.approx(held_out)

    conditions = analysis.result["conditions"]
    silent = conditions["silent_video"]
    people = accuracy(study.answers, condition="silent_video")
    assert silent["versus_average_judge"]["difference"]["value"] == pytest.approx(held_out - people)
    assert silent["model"]["reads_codes"] and not conditions["text"]["model"]["reads_codes"]
    assert analysis.result["tests"] == 6
    notes = " ".join(note.text for note in report_of(analysis).notes)
    assert "reads the project’s gesture codes" in notes
    assert "1 other training run" in notes

    mismatched = client_of(coordinator).post(f"{API}kinds/versus/", {"text": gestures.pk})
    assert "reads only this modality" in mismatched.text


def test_judges_are_scored_only_on_the_clips_that_a_chosen_model_scored(project, study):
    scored = list(project.clips.order_by("pk")[2:14])
    lines = "".join(f"{c.name},{0.9 if c.truth == 'deceptive' else 0.1}\n" for c in scored)
    file = ContentFile(f"clip,score\n{lines}".encode(), "scores.csv")
    run = run_now(project, "imported-scores", {"file": file, "name": "Voice", "sees": "audio"})
    audio = run_now(project, "versus", {"audio": run.pk}).result["conditions"]["audio"]
    same = [a for a in study.answers if a.clip in {clip.name for clip in scored}]
    assert audio["average_judge"]["value"] == pytest.approx(accuracy(same, condition="audio"))
    assert (audio["machine"]["value"], audio["clips_without_prediction"]) == (1, 4)


@pytest.mark.parametrize("kind", ["judges", "versus"])
def test_an_exclusion_outruns_the_report_and_the_refresh_states_it(project, study, kind, run_jobs):
    before = run_now(project, kind)
    decide(study.participants.get(number=1), None, "exclude", "knew the speakers")
    assert is_stale(before)
    refresh_outrun()
    run_jobs()
    after = project.analyses.current().get()
    assert (before.result["judges"], after.result["judges"], is_stale(after)) == (4, 3, False)
    assert "knew the speakers (1)" in report_of(after).method
    assert "J001" not in json.dumps([after.result, after.report])
    assert run_now(project, kind, {"also": ["excluded"]}).result["judges"] == 4


def test_erasing_a_judge_leaves_markers_in_place_of_what_held_their_data(
    project, study, coordinator, run_jobs
):
    client, leaving = client_of(coordinator), study.participants.get(number=1)
    earlier = run_now(project, "judges", {"seed": 5})
    project.analyses.update(created_at=leaving.consented_at - timedelta(days=1))
    held = [run_now(project, kind) for kind in ("judges", "versus")]
    other, _ = judge(project, project.clips.all(), name="Other")
    unrelated = run_now(project, "judges", {"study": other.pk})
    held[0].documents.create(format="pdf", stale=False, content=b"J001")
    client.get(f"{held[1].get_absolute_url()}download/xlsx/")

    erase(leaving)
    run_jobs()
    assert not Document.objects.exists()
    assert not project.jobs.filter(state="failed").exists()
    for analysis in held:
        page = client.get(analysis.get_absolute_url()).text
        assert "This result was deleted" in page
        assert "J00" not in page + client.get(f"{API}{analysis.pk}/").getvalue().decode()
    assert all(project.analyses.get(pk=kept.pk).result for kept in (earlier, unrelated))

    rerun(held[0], None)
    run_jobs()
    again = project.analyses.current().get(series=held[0].series)
    assert again.result["judges"] == 3
    assert "withdrawn (1)" in report_of(again).method
    delete_study(other, None, "Other")
    assert project.analyses.get(pk=unrelated.pk).erased


def test_a_run_that_had_read_an_erased_judge_starts_again(project, study, monkeypatch, run_jobs):
    real = judges_compute.compute

    def interrupted(*arguments):
        erase(study.participants.get(number=1))
        return real(*arguments)

    monkeypatch.setattr(judges_compute, "compute", interrupted)
    start_analysis(project, "judges", {})
    run_jobs()
    assert project.analyses.get().result["judges"] == 3


def test_the_command_saves_a_report_and_names_a_wrong_setting(project, study, tmp_path):
    out = tmp_path / "judges.docx"
    call_command("report", "judges", project="pilot", set=["also=dropout,excluded"], out=out)
    first = docx.Document(out).tables[0].rows[1].cells
    assert first[1].text.startswith(f"{accuracy(study.answers, condition='text'):.1%}")
    with pytest.raises(SystemExit, match=r"no setting “sutdy”\. Use: seed, study, also"):
        call_command("report", "judges", project="pilot", set=["sutdy=1"])
    with pytest.raises(SystemExit, match=r"study cannot be “0”\. Use \d+ \(.+\)\.$"):
        call_command("report", "judges", project="pilot", set=["study=0"])
