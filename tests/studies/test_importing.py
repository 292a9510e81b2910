import csv
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from projects.refusal import Refusal
from scoring.running import run_now
from studies import exports, ratings
from studies.exclusion import decide
from studies.imports.reading import read_judgments
from studies.imports.storing import store_judgments
from studies.models import JudgmentUpload, Trial
from tests.factories import client_of, make_clips, make_project
from tests.studies.running import judge, launched, url

HEADER = "judge,clip,condition,verdict,truth,confidence,speaker\n"
GOOD = "j10,a,text,lie,lie,2,Ann\nj2,a,audio,truth,lie,5,Ann\nj2,b,text,truth,truth,NA,\n"


def stored(project, text, **options):
    sheet = read_judgments(io.BytesIO(text.encode()), "table.csv", **options)
    return store_judgments(project, None, sheet)


def verdicts(study):
    found = ratings.judgments(study)
    columns = zip(found.judge, found.clip, found.condition, found.said_lie, strict=True)
    return sorted(
        (found.judges[j], found.clips[c], found.conditions[k], lie) for j, c, k, lie in columns
    )


def test_the_reference_judgments_load_and_are_analysed(project, reference, capsys):
    path = reference / "agreement" / "judgments.csv"
    call_command("import_judgments", path, "--project", project.slug, "--preview")
    assert "not stored" in capsys.readouterr().out and not project.clips.exists()
    call_command("import_judgments", path, "--project", project.slug, "--json")
    summary = json.loads(capsys.readouterr().out)
    assert (summary["judgments"], summary["judges"], summary["clips"]) == (9600, 40, 60)
    result = run_now(project, "judges").result
    rows = list(csv.DictReader(path.read_text().splitlines()))
    for condition in summary["conditions"]:
        right = [row["truth"] == row["response"] for row in rows if row["condition"] == condition]
        accuracy = result["conditions"][condition]["accuracy"]["value"]
        assert accuracy == pytest.approx(sum(right) / len(right))


def test_a_table_adds_what_the_project_lacks_and_a_repeat_adds_nothing(project):
    study, _ = stored(project, HEADER + GOOD, confidence=[1, 7])
    assert verdicts(study) == [
        ("J001", "a", "audio", 0), ("J001", "b", "text", 0), ("J002", "a", "text", 1),
    ]  # fmt: skip
    assert (study.conditions, study.confidence) == (["text", "audio"], [1, 7])
    assert str(project.clips.get(name="a").speaker) == "Ann"
    retyped = (
        "Pilot data\n\nSubject;Stimulus;Modality;Response;Confidence\n"
        "J2;B.mp4;Transcript;Truthful;\n;;;;\nj2;a;Audio only;HONEST;5,0\nj10;a;text;deceptive;2\n"
    )
    again, summary = stored(project, retyped)
    assert again == study and summary["already_imported"] and Trial.objects.count() == 3


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("j3,a,text,1,,,", "row 5: the verdict “1” is not understood"),
        ("j3,a,video,lie,,,", "row 5: the condition “video” is not understood"),
        ("j3,a,,lie,,,", "row 5: the condition is missing"),
        ("NA,a,text,lie,,,", "row 5: the judge is missing"),
        ("J10,a,text,lie,,,", "already judged a in this condition, in row 2"),
        ("j3,a,text,lie,truth,,", "the truth of a is “truthful” here but “deceptive”"),
        ("j3,a,text,lie,,,Bob", "the speaker of a is “Bob” here but “Ann”"),
        ("j3,a,text,lie,,high,", "the confidence “high” is not a number"),
        ("j3,a,text,lie,,-99,", "may be a code for a missing value"),
        ("j3,c,text,lie,,,", "row 5: this project has no clip “c”"),
        ("j3,secret_lie_000,text,lie,truth,,", "truthful here but deceptive in this project"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_stored(project, row, said):
    make_clips(project, 1)
    with pytest.raises(Refusal, match=said):
        stored(project, HEADER + GOOD + row)
    assert (project.studies.count(), project.clips.count()) == (0, 1)


def test_the_least_table_can_be_analysed(project):
    stored(project, HEADER + "j1,a,text,lie,lie,3,\n")
    assert run_now(project, "judges").result["conditions"]["text"]["accuracy"]["value"] == 1


def test_our_own_export_comes_back_as_the_judgments_that_were_analysed(project, coordinator):
    make_clips(project, 4)
    study = launched(project, attention_checks=1)
    judge(study), judge(study, right=False)
    decide(judge(study), None, "exclude", "late")
    response = client_of(coordinator).get(url(study, "study-download", "long", "csv"))
    text = b"".join(response.streaming_content).decode()
    with pytest.raises(Refusal, match="marked as simulated"):
        stored(make_project("real"), text)
    copy, _ = stored(make_project("other", simulated=True), text)
    assert verdicts(copy) == verdicts(study)
    assert len(list(exports.export(copy, "wide").rows)) == 2


def test_the_api_previews_then_stores_and_only_an_admin_adds_clips(
    project, admin, coordinator, run_jobs
):
    def sent(client):
        file = SimpleUploadedFile("wave 1.csv", (HEADER + GOOD).encode())
        started = client.post(reverse("api-judgment-imports", args=[project.slug]), {"file": file})
        run_jobs()
        return reverse("api-judgment-import", args=[project.slug, started.json()["id"]])

    client = client_of(coordinator)
    address = sent(client)
    assert "needs an admin" in client.get(address).json()["reading"]["message"]
    assert client.post(address + "confirm/").status_code == 409
    assert client.delete(address).status_code == 204

    client = client_of(admin)
    address = sent(client)
    assert client.get(address).json()["preview"]["conditions"] == {"text": 2, "audio": 1}
    assert not project.clips.exists()
    assert [client.post(address + "confirm/").status_code for _ in range(2)] == [202, 202]
    run_jobs()
    study = project.studies.get()
    assert (client.get(address).json()["study"], study.name) == (study.pk, "wave 1")
    assert not JudgmentUpload.objects.get().folder.exists()
