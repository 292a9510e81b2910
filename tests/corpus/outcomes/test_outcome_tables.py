import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from corpus.outcomes.catalogue import current_values, summaries
from corpus.outcomes.importing import import_outcomes
from corpus.outcomes.reading import read_outcomes
from corpus.outcomes.storing import Value, store_outcomes
from projects.refusal import Refusal
from tests.factories import client_of, make_clips
from workflow.deletion import delete_clip

WIDE = "speaker,Charm,Calm\nSpeaker 0,3.5,-1\nSpeaker 1,3.333,\nSpeaker 2,1,2\n"
STORED = {
    ("Speaker 0", "Charm"): 3.5,
    ("Speaker 0", "Calm"): -1,
    ("Speaker 1", "Charm"): 3.333,
    ("Speaker 2", "Charm"): 1,
    ("Speaker 2", "Calm"): 2,
}
SCORES = "speaker,Charm\nSpeaker 0,1\nSpeaker 1,5\nSpeaker 2,{}\n"


@pytest.fixture(autouse=True)
def clips(project):
    """Clip n is of speaker n % 3."""
    return make_clips(project, 6, speakers=3)


def load(project, text, missing=""):
    sheet = read_outcomes(project, io.BytesIO(text.encode()), "scores.csv", missing)
    return import_outcomes(project, None, sheet, "self-report")


def stored(project):
    return {(str(o.speaker or o.clip), o.name): o.value for o in current_values(project)}


def at(name, *arguments):
    return reverse(name, args=["pilot", *arguments])


@pytest.mark.parametrize(
    "text",
    [
        WIDE,
        "Wave 2\n\nParticipant ID;Charm;Calm\nspeaker 0;3,5;−1\nSPEAKER 1;3,333;NA\nSpeaker 2;1;2\n"
        "Mean;2,6;0,5\n",
        '"",id,Charm,Calm,Note\n1,Speaker 0,3.5,-1,late\n2,Speaker 1,3.333,-99.0,\n'
        "3,Speaker 2,1,2,ok\n4,Nobody,4,high,\n",
        "subject\tscale\tscore\nSpeaker 0\tCharm\t3.5\nSpeaker 0\tCalm\t-1\n"
        "Speaker 1\tcharm\t3.333\n"
        "Speaker 1\tCalm\t.\nSpeaker 2\tCharm\t1\nSpeaker 2\tCalm\t2\nSpeaker 2\tCalm\t2\n",
    ],
)
def test_every_layout_gives_the_same_values(project, text):
    summary = load(project, text, "-99")
    assert stored(project) == STORED
    assert [(row["count"], row["missing"]) for row in summary["outcomes"]] == [(3, 0), (2, 1)]
    assert ("Nobody" in text) == ("“Nobody”" in " ".join(summary["notes"]))


def test_a_speakers_score_copied_onto_their_clips_counts_once(project, clips):
    rows = "".join(f"{clip.name}.mp4,{n % 3},{n}\n" for n, clip in enumerate(clips))
    load(project, f"file,Charm,Effort\n{rows}")
    assert [(o.name, o.unit, o.count) for o in summaries(project)] == [
        ("Charm", "speaker", 3),
        ("Effort", "clip", 6),
    ]
    with pytest.raises(Refusal, match="both to speakers and to clips"):
        load(project, "speaker,effort\nSpeaker 0,1\n")


def test_a_spreadsheets_units_spaces_and_lost_zeros_do_no_harm(project):
    project.speakers.filter(code="Speaker 0").update(code="007", key="007")
    load(project, "id,name,score\n,,points\n7,Ann,2 000\n")
    assert stored(project) == {("007", "score"): 2000}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (SCORES.format("high"), "row 4: “high” for “Charm” is not a number"),
        (SCORES.format('"1,250"'), "row 4: .* decimal comma or a thousands separator"),
        (SCORES.format("-99"), "row 4: -99 is far from the other values"),
        (SCORES.format("1e300"), "row 4: .* too large"),
        (SCORES.format("2\nspeaker 2,3"), "row 5: row 4 gives the same speaker another value"),
        (SCORES.format("2\n,3"), "row 5: it names no speaker"),
        ("speaker;Pay\nSpeaker 0;2,5\nSpeaker 1;1.250\n", "row 3: .* has a point where other"),
        ("clip,speaker,Charm\nsecret_lie_000,Speaker 1,2\n", "has another speaker"),
        ("speaker,Charm\nP1,2\n", "names a speaker of this project. It names “P1”"),
        ("speaker,Charm\n", "no values under its header"),
        ("who,Charm\nSpeaker 0,2\n", "column speaker or clip"),
        ("speaker,Note\nSpeaker 0,late\n", "no column of numbers"),
    ],
)
def test_a_doubtful_table_is_refused_whole(project, text, said):
    with pytest.raises(Refusal, match=said):
        load(project, text)
    assert not project.outcomes.exists()


def test_corrections_add_records_and_repeats_add_none(project, admin):
    assert [load(project, WIDE)["stored"] for _ in range(2)] == [5, 0]
    summary = load(project, "speaker,CHARM\nSpeaker 0,4\nSpeaker 1,NA\n")
    assert (summary["stored"], summary["outcomes"][0]["changed"]) == (1, 1)
    client, values = client_of(admin), at("api-outcome-values", summaries(project)[0].id)
    assert client.post(values, {"owner": "speaker 2"}, "application/json").status_code == 400
    client.post(values, {"owner": "speaker 2", "value": None}, "application/json")
    client.post(at("outcome", summaries(project)[0].id), {"owner": "Speaker 1", "value": "2,5"})
    assert [(r["value"], r["current"]) for r in client.get(values).json()["results"]] == [
        (4, True), (3.5, False), (2.5, True), (3.333, False), (None, True), (1, False),
    ]  # fmt: skip
    charm = summaries(project)[0]
    assert (charm.name, charm.count, charm.mean) == ("Charm", 2, 3.25)
    with pytest.raises(Refusal, match="finite"):
        store_outcomes(project, [Value("Charm", float("nan"), speaker=1)], "other", "")


def test_the_api_previews_then_stores_what_was_chosen(project, admin, run_jobs):
    client = client_of(admin)
    file = SimpleUploadedFile("scores.csv", WIDE.replace("3.333", "999").encode())
    sent = client.post(at("api-outcome-imports"), {"file": file, "source": "other"}).json()
    run_jobs()
    assert (
        "999 is far"
        in client.get(at("api-outcome-import", sent["id"])).json()["reading"]["message"]
    )
    assert client.post(at("api-confirm-outcome-import", sent["id"])).status_code == 409
    client.patch(at("api-outcome-import", sent["id"]), {"missing": "999"}, "application/json")
    run_jobs()
    assert [job.state for job in project.jobs.all()] == ["done"]  # the refusal quoted the table
    assert client.get(at("api-outcome-imports")).json()["results"][0]["missing"] == "999"
    preview = client.get(at("api-outcome-import", sent["id"])).json()["preview"]
    assert (preview["outcomes"][0]["highest"], project.outcomes.count()) == (3.5, 0)
    client.post(at("api-confirm-outcome-import", sent["id"]), {"outcomes": ["Calm"]})
    run_jobs()
    assert stored(project) == {place: v for place, v in STORED.items() if place[1] == "Calm"}
    assert client.get(at("api-outcome-imports")).json()["results"] == []
    assert [upload.folder.exists() for upload in project.outcome_imports.all()] == [False]


@pytest.mark.parametrize("table", ["speakers.csv", "speakers.xlsx", "records.csv"])
def test_a_download_imports_again_after_deletion(project, admin, tmp_path, table):
    load(project, WIDE)
    client = client_of(admin)
    (tmp_path / table).write_bytes(client.get(at("outcomes-table", *table.split("."))).getvalue())
    for outcome in summaries(project):
        assert (
            client.post(at("api-delete-outcome", outcome.id), {"confirm": "no"}).status_code == 400
        )
        client.post(at("delete-outcome", outcome.id), {"confirm": outcome.name})
    assert not project.outcomes.exists()
    printed = io.StringIO()
    options = ("--project", "pilot", "--source", "other", "--json")
    call_command("import_outcomes", tmp_path / table, *options, stdout=printed)
    assert (json.loads(printed.getvalue())["stored"], stored(project)) == (5, STORED)


def test_a_speaker_with_outcomes_outlives_their_last_clip(project, admin, clips):
    load(project, WIDE)
    for clip in clips[::3]:
        delete_clip(clip, admin.user, clip.name)
    assert stored(project) == STORED


def test_pages_take_no_more_queries_for_more_values(project, coordinator):
    def queries():
        with CaptureQueriesContext(connection) as made:
            for address in (at("outcomes"), at("outcome", first)):
                assert client.get(address).status_code == 200
        return len(made)

    load(project, "speaker,Charm\nSpeaker 0,1\n")
    client, first = client_of(coordinator), summaries(project)[0].id
    few = queries()
    load(project, WIDE)
    assert queries() <= few
