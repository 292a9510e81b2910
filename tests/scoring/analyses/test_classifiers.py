import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.categories import Category, Label
from annotation.importing import ImportedCoding, store_imported
from annotation.models import Assignment
from annotation.schemes import create_scheme
from corpus.models import Clip, Speaker, Transcript
from projects.refusal import Refusal
from scoring.analyses.classifiers.score_table import read_scores
from scoring.analyses.examples import gather_with_notes
from scoring.learning.choices import Settings
from scoring.learning.training import held_out_scores, train
from scoring.measuring.steps import VOICE
from scoring.running import rerun, run_now, start_analysis
from tests.factories import client_of, make_member, make_project
from tests.scoring.learning.corpora import CATEGORIES, simulated

CORPUS = simulated(8, in_text=0.5, in_gestures=0.7)


def store(project, dataset=CORPUS):
    codings = []
    for example in dataset.clips:
        speaker, _ = Speaker.objects.get_or_create(
            project=project, code=example.speaker, key=example.speaker
        )
        clip = Clip.objects.create(
            project=project,
            name=example.name,
            key=example.name,
            speaker=speaker,
            topic=example.topic,
            truth="deceptive" if example.deceptive else "truthful",
        )
        Transcript.objects.create(clip=clip, text=example.transcript)
        codes = {name: labels[0] for name, labels in example.codes.items()}
        codings.append(ImportedCoding(clip.pk, "Coder", codes))
    project.clips.point_at_newest("transcript")
    categories = [
        Category(c.name, group=c.group, labels=tuple(map(Label, c.labels))) for c in CATEGORIES
    ]
    store_imported(
        project, None, "Codes", create_scheme(project, None, "Four", categories), codings
    )
    return project


@pytest.fixture
def stored(project):
    return store(project)


def command(*arguments):
    output = io.StringIO()
    call_command(*arguments, "--project", "pilot", stdout=output)
    return output.getvalue()


def table(scores):
    rows = "".join(f"{name},{score}\n" for name, score in scores.items())
    return SimpleUploadedFile("mine.csv", f"clip,score\n{rows}".encode())


def test_train_prints_what_the_plain_data_gives_and_stores_each_prediction(stored):
    printed = json.loads(command("train", "--json", "--features", "unigrams,facial"))
    expected = train(CORPUS, Settings(["unigrams", "facial"]), lambda done, message: None)
    for key in ("holdout", "accuracy", "auc", "predictions"):
        assert printed[key] == expected[key]
    kept = stored.analyses.get().predictions.order_by("pk").values_list("clip__name", "score")
    assert list(kept) == [(row["clip"], row["score"]) for row in expected["predictions"]]
    assert "With speakers held out, the recommended model classified" in command("train")


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--model=oracle", "“oracle” is not one of recommended, logistic, svm, c45"),
        ("--features=hands,feet", "“feet” is not one of unigrams, bigrams"),
        ("--train-topic=golf", "No usable clip has the topic “golf”"),
        ("--trained-on=pilot", "Choose another project"),
        ("--folds=1", "greater than or equal to 2"),
    ],
)
def test_train_refuses_in_a_sentence(stored, option, message):
    with pytest.raises(SystemExit, match=message):
        command("train", option)


def test_reproduce_prints_both_protocols(stored):
    printed = json.loads(command("reproduce", "--json"))
    assert (len(printed["table_3"]), len(printed["table_4"])) == (16, 5)
    facial = next(row for row in printed["table_3"] if row["features"] == "Facial displays")
    assert facial["published"] is None
    assert facial["paper_protocol"]["n"] == facial["speakers_held_out"]["n"] == 32


def test_codes_made_in_sight_of_the_truth_are_flagged_where_they_are_read(stored):
    Assignment.objects.filter(clip__speaker__code="s0").update(could_see_truth=True)
    assert "The codes of 4 clips were made or settled" in command("train")
    assert "could see the truth" not in command("train", "--features=unigrams")


def test_gathering_takes_the_same_queries_at_any_size(stored):
    def queries(project):
        with CaptureQueriesContext(connection) as captured:
            gather_with_notes(project)
        return len(captured)

    assert queries(store(make_project("small"), simulated(1))) == queries(stored)


def test_training_on_another_project_needs_a_coordinator_of_both(stored, coordinator, run_jobs):
    other = store(make_project("other", simulated=True), simulated(8, in_text=1, seed=5))
    settings, user = {"trained_on": other.pk, "features": ["unigrams"]}, coordinator.user
    membership = other.memberships.create(user=user, role="annotator")
    with pytest.raises(Refusal, match="another project that you coordinate"):
        start_analysis(stored, "training", settings, user)
    form = client_of(user).get(reverse("new-analysis", args=["pilot", "training"]))
    assert b">Other<" not in form.content

    membership.role = "coordinator"
    membership.save()
    start_analysis(stored, "training", settings, user)
    run_jobs()
    analysis = stored.analyses.get()
    assert analysis.simulated
    assert analysis.summary.startswith("The model was trained on the project Other.")
    assert {p.clip.project for p in analysis.predictions.all()} == {stored}
    with pytest.raises(Refusal, match="which you do not coordinate"):
        rerun(analysis, make_member(stored, "admin").user)


def test_the_api_trains_cancels_and_imports(stored, coordinator, run_jobs):
    client = client_of(coordinator)

    def start(kind, settings, **how):
        return client.post(reverse("api-start-analysis", args=["pilot", kind]), settings, **how)

    as_json = {"content_type": "application/json"}
    refused = start("training", {"trained_on": str(make_project("other").pk)}, **as_json)
    assert (refused.status_code, "that you coordinate" in refused.text) == (400, True)
    unwanted = start("training", {"model": "forest"}, **as_json).json()["id"]
    client.post(reverse("api-cancel-job", args=["pilot", unwanted]))
    start("training", {"features": ["facial"], "folds": 2}, **as_json)
    start("imported-scores", {"name": "Mine", "file": table({c.name: 0.7 for c in CORPUS.clips})})
    run_jobs()
    trained, imported = stored.analyses.order_by("pk")
    assert (trained.result["features"], trained.result["folds"]) == (["facial"], 2)
    assert (imported.result["accuracy"]["value"], imported.result["auc"]["value"]) == (0.5, 0.5)


def test_a_project_with_nothing_to_lend_is_refused(stored):
    other = make_project("other")
    with pytest.raises(Refusal, match="Other has no clips to train on"):
        run_now(stored, "training", {"trained_on": other.pk})
    other.clips.create(name="bare", key="bare", truth="deceptive")
    with pytest.raises(Refusal, match="in the project to train on"):
        run_now(stored, "training", {"trained_on": other.pk})


def test_imported_scores_join_the_comparison(stored):
    own = run_now(stored, "training")
    with pytest.raises(Refusal, match="at least two runs"):
        run_now(stored, "comparison")
    flipped = {name: 1 - score for name, score in held_out_scores(CORPUS).items()}
    imported = run_now(stored, "imported-scores", {"file": table(flipped), "name": "Mirror"})
    auc = own.result["auc"]["value"]
    assert imported.result["auc"]["value"] == pytest.approx(1 - auc)
    first, second = run_now(stored, "comparison").result["runs"]
    assert (first["analysis"], first["auc"]) == (own.pk, own.result["auc"])
    assert second["auc_lead"]["difference"]["value"] == pytest.approx(1 - 2 * auc)
    turned = run_now(stored, "comparison", {"reference": imported.pk})
    assert "Reliably higher in AUC: Recommended model, all features" in turned.summary


def test_a_score_table_may_be_saved_as_people_save_them(stored):
    saved = "My model\r\n\r\nFile;Probability\r\nS0-0.mp4;0,25\r\ns0-1;NA\r\ns0-2;1\r\n"
    assert read_scores(stored, saved.encode("utf-16"), "a.csv") == {"s0-0": 0.25, "s0-2": 1}


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        ({"s0-0": 0.1, "50%s": 0.2}, "mine.csv, row 3: this project has no clip called “50%s”"),
        ({"s0-0": 0.1, "S0-0": 0.2}, "row 3: s0-0 is also in row 2"),
        ({"": 0.1}, "row 2: the clip's name is missing"),
        ({"s0-0": 85}, "row 2: the score 85 is not from 0 to 1"),
        ({"s0-0": "high"}, "row 2: the score “high” is not a number"),
        ({"s0-0": ""}, "has no scores"),
        ({"s0-0": 0.5}, "Too few clips|same truth"),
    ],
)
def test_a_bad_score_table_is_refused_and_nothing_is_kept(stored, scores, message):
    with pytest.raises(Refusal, match=message):
        run_now(stored, "imported-scores", {"file": table(scores), "name": "Mine"})
    assert not stored.analyses.exists()


def test_a_clip_of_unknown_truth_shows_its_score_beside_the_error(stored, coordinator):
    stored.clips.filter(name="s1-1").update(truth="")
    analysis, client = run_now(stored, "training"), client_of(coordinator)
    prediction = analysis.predictions.get(clip__name="s1-1")
    listing = client.get(reverse("clip-scores", args=["pilot", analysis.pk]), {"search": "S1-1"})
    found = client.get(reverse("api-predictions", args=["pilot", analysis.pk]), {"search": "S1-1"})
    assert [each["name"].upper() for each in found.json()["results"]] == ["S1-1"]
    assert list(listing.context["page"]) == [prediction]
    page = client.get(reverse("clip-score", args=["pilot", analysis.pk, prediction.clip_id]))
    error = f"the model was wrong {analysis.result['error']['value']:.1%}"
    assert error in listing.text and error in page.text
    assert f"This clip scored {prediction.score:.2f}" in page.text
    assert "Face: a" in page.text
    listed = client.get(reverse("api-predictions", args=["pilot", analysis.pk])).json()["results"]
    assert {row["measured_error"]["value"] for row in listed} == {analysis.result["error"]["value"]}


def test_without_speakers_neither_label_nor_json_claims_to_hold_them_out(stored):
    stored.clips.update(speaker=None)
    printed = json.loads(command("train", "--json", "--folds=3"))
    assert printed["summary"].startswith("With clips held out")
    assert "could not be controlled" in printed["warnings"][0]
    assert "clips held out" in stored.analyses.get().label


def test_a_steps_numbers_are_a_modality(stored):
    """Louder in lies. The first speaker was not measured."""
    for clip in stored.clips.exclude(speaker__code="s0"):
        values = {"Loudness": (clip.truth == "deceptive") + clip.pk % 7 / 20}
        clip.recordings.create().measurements.create(
            step="voice", version=VOICE.version, values=values
        )
    stored.clips.point_at_newest("recording")
    dataset = gather_with_notes(stored).dataset
    result = train(dataset, Settings(["hands", "voice"]), lambda done, message: None)
    assert (result["clips"], result["modalities"]) == (32, {"gestures": 32, "voice": 28})
    assert result["contributions"][0]["feature"] == "Loudness"
    assert result["auc"]["value"] > 0.95
