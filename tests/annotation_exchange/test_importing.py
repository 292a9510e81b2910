import json

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from annotation.exchange import uploaded
from annotation.exchange.eaf import Document, Tier, write_eaf
from annotation.importing import ImportedCoding, store_imported
from annotation.models import EarlierCoding
from annotation.ratings import final_codes
from annotation.schemes import create_scheme, mumin_scheme
from corpus.models import Clip
from tests.annotation_exchange.codes import category, load, read, stored, written
from tests.factories import client_of
from workflow.deletion import delete_project


@pytest.fixture(autouse=True)
def clips(project):
    return [Clip.objects.create(project=project, name=name, key=name) for name in ("a", "b")]


def elan(folder, name, tiers, media="a.mp4"):
    listed = [Tier(tier, "", "default", {}, marked) for tier, marked in tiers.items()]
    return written(folder, name, write_eaf(Document(listed, [media])))


def spans_in(outcome):
    return {
        key: [(s["category"], s["label"], s["start"], s["end"]) for s in marked]
        for key, (marked,) in stored(outcome["round"], "spans").items()
    }


@pytest.mark.parametrize(
    "text",
    [
        "clip,rater,Gaze\na,Ann,Up\nb,Ann,Down\n",
        "Our codes\n\nVideo;Coder;GAZE \nA.mp4;Ann;up\n;;\nb.MOV; ann ;DOWN\n",
        "item\tannotator\tvariable\tlabel\na\tAnn\tgaze\tUp\nb\tAnn\tGaze\tDown\nb\tAnn\tLips\tNA\n",
        "clip,rater,Gaze_Up,Gaze.Down\na,Ann,1.0e+00,FALSE\nb,Ann,,x\n",
        "clip,rater,tier,label,start,end\na,Ann,Gaze,Up,0:01.5,00:00:03\nb,Ann,Gaze,Down,0,0.2\n",
    ],
)
def test_tables_as_people_save_them_give_the_same_codes(project, tmp_path, text):
    outcome = load(project, written(tmp_path, "codes.csv", text))
    expected = {("a", "Ann"): ({"Gaze": "Up"},), ("b", "Ann"): ({"Gaze": "Down"},)}
    assert stored(outcome["round"], "codes") == expected


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("clip,Gaze\na,Up\nb,Left\n", "row 3: “Left” is not a label of Gaze"),
        ("clip,Gaze\na,Up\na,Down\n", "add a rater column"),
        ("clip,Gaze\na,Up\nc,Up\n", "Not in the project: c."),
        ("clip,Gaze: Up,Gaze: Down\na,1,1\n", "takes one label"),
        ("clip,Colour\na,Red\n", "No column of codes.csv names a category"),
        ("clip,tier,label,start,end\na,Gaze,Up,0,2\na,Gaze,Down,1,3\n", "overlap at 1 s"),
        ("clip,tier,label,start,end\na,Gaze,Up,2,1\n", "row 2: a span must start"),
        ("clip,tier,label,start,end\na,Gaze,Up,,1\n", "row 2: a span needs both"),
    ],
)
def test_a_bad_table_is_refused_whole_and_by_its_cause(project, tmp_path, text, problem):
    with pytest.raises(SystemExit, match=problem):
        call_command("import_codes", written(tmp_path, "codes.csv", text), project=project.slug)
    assert not project.rounds.exists()


def test_the_scheme_is_told_from_its_copy_by_its_labels(project, tmp_path):
    create_scheme(project, None, "Own", [category("Gaze", "Up|Left"), category("Note", "x|y")])
    outcome = load(project, written(tmp_path, "codes.csv", "clip,Gaze\na,Left\n"))
    assert project.rounds.get(pk=outcome["round"]).scheme.name == "Own"
    load(project, written(tmp_path, "codes.csv", "clip,Note\na,y\n"))
    assert stored(outcome["round"], "codes", "note") == {
        ("a", "Theirs"): ({"Gaze": "Left", "Note": "y"}, "")
    }


def test_what_could_be_misread_is_refused_or_pointed_out(project, tmp_path):
    create_scheme(project, None, "Own", [category("Blinks", kind="number")])
    mixed = written(tmp_path, "codes.csv", "clip;Blinks\na;1,5\nb;1.200\n")
    assert "thousands separator" in read(project, mixed).preview["problem"]
    typo = written(tmp_path, "codes.csv", "clip,rater,Blinks\na,Ann,1\nb,Ann.,2\n")
    assert "differ only in punctuation" in read(project, typo).preview["warnings"][0]


def test_a_changed_code_replaces_the_stored_one_only_when_asked(project, tmp_path):
    first = elan(tmp_path, "first.eaf", {"Gaze": [(0, 9, "Up")], "Hands": [(0, 5, "Other")]})
    emptied = elan(tmp_path, "second.eaf", {"Gaze": [(0, 9, "Up")], "Hands": []})
    before = spans_in(load(project, first))
    assert read(project, emptied).preview["contradicting"] == 1
    assert spans_in(load(project, emptied)) == before
    outcome = load(project, emptied, correct=True)
    assert stored(outcome["round"], "codes") == {("a", "Theirs"): ({"Gaze": "Up"},)}
    assert len(EarlierCoding.objects.get().spans) == 2
    table = written(tmp_path, "codes.csv", "clip,Gaze\nb,Up\n")
    assert "already holds time spans" in read(project, table).preview["problem"]


def test_tiers_find_their_category_and_rater_and_nothing_is_dropped_unsaid(project, tmp_path):
    tiers = {
        "gaze_R1": [(0, 9, "up"), (9, 9, "Away")],
        "Coder 2 - Gaze": [(0, 5, "Down")],
        "Shake_R1": [(3, 4, "")],
        "Words": [(0, 1, "Hello")],
    }
    path = elan(tmp_path, "x.eaf", tiers, "C:\\video\\B.mov")
    path.write_bytes(path.read_bytes().replace(b" MIME_TYPE", b' TIME_ORIGIN="100" MIME_TYPE'))
    assert "“Away” in Gaze" in read(project, path).preview["problem"]
    labels = [{"category": "Gaze", "text": "Away", "label": "Sideways"}]
    notes = " ".join(read(project, path, labels=labels).preview["notes"])
    assert "left out: Words (1 " in notes and "given 1 ms: 1" in notes and "starts 100 ms" in notes
    assert spans_in(load(project, path, labels=labels)) == {
        ("b", "R1"): [
            ("Gaze", "Up", 100, 109), ("Head", "Shake", 103, 104), ("Gaze", "Sideways", 109, 110),
        ],
        ("b", "Coder 2"): [("Gaze", "Down", 100, 105)],
    }  # fmt: skip


def test_an_empty_tier_disagrees_with_a_marked_one(project, tmp_path):
    load(project, elan(tmp_path, "a.eaf", {"Yawn R1": [(0, 5, "")], "Yawn R2": []}))
    (disagreement,) = final_codes(project).unresolved
    assert [vote.value for vote in disagreement.votes] == [["Yawn"], []]


def test_two_raters_files_of_one_clip_are_never_merged(project, tmp_path, capsys):
    (folder := tmp_path / "elan").mkdir()
    elan(folder, "a-ann.eaf", {"Gaze": [(0, 5, "Up")]})
    elan(folder, "a-bo.eaf", {"Gaze": [(5, 9, "Up")]})
    assert "a-ann.eaf and a-bo.eaf both hold Gaze" in read(project, folder).preview["problem"]
    files = [{"file": f"a-{name}.eaf", "rater": name} for name in ("ann", "bo")]
    mapping = written(tmp_path, "mapping.json", json.dumps({"files": files}))
    call_command("import_codes", folder, project=project.slug, mapping=mapping, json=True)
    outcome = json.loads(capsys.readouterr().out)["outcome"]
    assert set(stored(outcome["round"])) == {("a", "ann"), ("a", "bo")}


def test_the_api_stores_only_what_its_preview_showed_and_only_once(
    project, coordinator, clips, run_jobs
):
    client = client_of(coordinator)
    file = SimpleUploadedFile("Pilot.csv", b"clip,Gaze\na,Up\nb,Up\nc,Down\n")
    imports = reverse("api-code-imports", args=[project.slug])
    address = f"{imports}{client.post(imports, {'file': file}).json()['id']}/"

    def change(**settings):
        status = client.patch(address, settings, "application/json").status_code
        run_jobs()
        return status

    def confirm():
        status = client.post(f"{address}confirm/").status_code
        run_jobs()
        return status

    assert (confirm(), confirm()) == (409, 400)  # no preview yet; then an unknown clip
    assert change(unknown_clips="add") == 400  # which is for admins
    assert change(unknown_clips="skip") == 202
    assert client.get(address).json()["preview"]["added"] == 2
    assert not project.rounds.exists()

    meanwhile = [ImportedCoding(clips[0].pk, "Pilot", {"Gaze": "Down"})]
    store_imported(project, None, "Pilot", mumin_scheme(project), meanwhile)
    confirm()
    assert "changed since the preview" in client.get(address).json()["storing"]["message"]
    assert (change(), confirm(), confirm(), change(correct=True)) == (202, 202, 202, 409)
    outcome = client.get(address).json()["outcome"]
    assert (outcome["added"], outcome["contradicting"], outcome["clips_left_out"]) == (1, 1, 1)
    assert stored(outcome["round"], "codes")["a", "Pilot"] == ({"Gaze": "Down"},)


def test_waiting_files_go_with_their_project(project, admin, django_capture_on_commit_callbacks):
    upload = uploaded.begin(project, [SimpleUploadedFile("codes.csv", b"clip,Gaze\na,Up\n")])
    assert not upload.folder.is_relative_to(settings.MEDIA_ROOT)  # which a bucket replaces
    assert (upload.folder / "codes.csv").exists()
    with django_capture_on_commit_callbacks(execute=True):
        delete_project(project, admin.user, project.name)
    assert not upload.folder.exists()
