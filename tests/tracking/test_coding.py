"""From tracks to rounds, reports and classifiers."""

import io
import json

import numpy as np
import pytest
from django.core.management import call_command
from django.urls import reverse

from annotation.importing import ImportedCoding, store_imported
from annotation.ratings import final_codes
from annotation.schemes import mumin_scheme
from scoring.analyses.examples import gather_with_notes
from scoring.analyses.versus.compute import _recommended
from scoring.learning.choices import Settings
from scoring.learning.plans import plan
from scoring.running import run_now
from scoring.tracking.library import BY_RULE, CALIBRATED
from tests.factories import client_of, make_clips
from tests.tracking.constructed import acted, cycles, lost

NODDING, STILL = acted({"pitch": cycles(-8, 4)}, 10, 7), acted({}, 10, 7)


def codes_in(project, name):
    return dict(project.rounds.get(name=name).assignments.values_list("clip", "codes"))


def test_an_untracked_clip_is_missing_and_never_other(project, coordinator, media, track_as):
    clips = make_clips(project, 3, media=media)
    track_as(NODDING, lost(NODDING, 1.4, 99), lost(NODDING, 0, 99))
    [(clip, codes)] = codes_in(project, BY_RULE).items()
    assert (clip, codes["Head"], len(codes)) == (clips[0].pk, "Repeated nods", 9)
    assert not final_codes(project).codes
    assert not project.rounds.filter(name=CALIBRATED)
    measures = [clip.measures["landmarks"] for clip in gather_with_notes(project).dataset.clips]
    assert list(map(bool, measures)) == [True, False, False]
    client = client_of(coordinator)
    assert "tracked in 14 of 70 frames (20%)" in client.get(clips[1].get_absolute_url()).text
    assert "No face was found" in client.get(clips[2].get_absolute_url()).text
    listed = client.get(reverse("tracking", args=[project.slug])).context["page"]
    assert [row["face_share"] for row in listed] == [0, 0.2, 1]


def test_picking_a_face_replaces_tracks_and_codes(project, coordinator, media, track_as, run_jobs):
    [clip] = make_clips(project, 1, media=media)
    track_as(NODDING)
    client, address = client_of(coordinator), reverse("api-clip-tracking", args=["pilot", clip.pk])
    for faces, told in (([3], "no face 3"), (["first"], "not the number of a face")):
        refused = client.post(address, {"faces": faces}, "application/json")
        assert refused.status_code == 400 and told in refused.text
    assert client.post(address, {"faces": [2]}, "application/json").status_code == 202
    run_jobs()
    assert client.get(address).json()["settings"] == {"faces": [[0.5, 90, 80]]}
    [work] = project.rounds.get().assignments.all()
    assert work.codes["Head"] == "Shake"
    assert {span["label"] for span in work.spans if span["category"] == "Head"} == {"Shake"}
    download = client.get(reverse("api-tracks-file", args=["pilot", clip.pk]))
    assert np.ptp(np.load(io.BytesIO(download.getvalue()))["angles"][:, 0]) > 10
    client.post(reverse("pick-faces", args=["pilot", clip.pk]))
    track_as(lost(NODDING, 0, 99))
    assert codes_in(project, BY_RULE) == {}


def test_calibration_agreement_and_the_automatic_classifier(project, media, track_as, capsys):
    """The liars nod, which these annotators call a waggle."""
    clips = make_clips(project, 20, speakers=10, media=media, text=False)
    track_as(*[NODDING] * 10, *[STILL] * 10)
    automatic = _recommended(gather_with_notes(project).dataset, "silent_video", 1, lambda _: None)
    assert not automatic.reads_codes
    assert [lie for _, lie in automatic.predictions.values()] == [True] * 10 + [False] * 10

    labels = ["Waggle"] * 10 + ["Other"] * 10
    people = [ImportedCoding(c.pk, "Ann", {"Head": x}) for c, x in zip(clips, labels, strict=True)]
    store_imported(project, None, "People", mumin_scheme(project), people)
    call_command("autocode", "--project", project.slug, "--json")
    assert json.loads(capsys.readouterr().out) == {"clips": {BY_RULE: 20, CALIBRATED: 20}}
    machines = run_now(project, "agreement").result["machine_raters"]
    kappas = {k: v["variables"]["Head"]["cohen_kappa"]["value"] for k, v in machines.items()}
    assert kappas == {
        f"Machine 1 ({BY_RULE})": pytest.approx(1 / 3),
        f"Machine 3 ({CALIBRATED})": 1,
    }
    assert [codes["Head"] for codes in final_codes(project).codes.values()] == labels
    assert plan(gather_with_notes(project).dataset, Settings()).settings.features == ["gestures"]

    revisions = list(project.rounds.values_list("pk", "revision"))
    call_command("autocode", "--project", project.slug)
    assert list(project.rounds.values_list("pk", "revision")) == revisions


def test_calibration_meets_clips_in_order_of_name(project, media, track_as, monkeypatch):
    """The order decides which speakers share a fold, so it must not follow the ids."""
    clips, met = make_clips(project, 3, media=media), []
    project.clips.filter(pk=clips[0].pk).update(name="zebra", key="zebra")
    track_as(*[STILL] * 3)
    monkeypatch.setattr(
        "scoring.tracking.coding.calibrated", lambda cases, tick: met.extend(cases) or [{}] * 3
    )
    call_command("autocode", "--project", project.slug)
    assert [case.speaker[-1] for case in met] == ["1", "2", "0"]
