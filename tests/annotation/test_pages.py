"""The coordinator's pages and the API beside them."""

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.changes import CHANGES
from annotation.importing import ImportedCoding, store_imported
from annotation.models import Assignment
from annotation.mumin import MUMIN
from annotation.reconciliation import lock_clips, queue_of
from annotation.rounds import create_round
from annotation.schemes import mumin_scheme
from annotation.simulation import simulate_coding
from jobs.queue import enqueue
from tests.annotation.coding import disputed_round, holders, true_codes, with_face
from tests.factories import client_of, make_clips, make_member, make_project


def url(name, *arguments):
    return reverse(name, args=["pilot", *arguments])


def sender(client):
    return lambda name, *arguments, **data: client.post(
        url(f"api-{name}", *arguments), data, "application/json"
    )


def test_an_empty_tab_says_how_to_fill_it(project, client, media):
    assert "Coding needs clips with video" in client.get(url("coding")).text
    make_clips(project, 1, media=media)
    assert "Follow the paper’s procedure" in client.get(url("coding")).text


def test_a_round_with_nobody_to_code_blind_says_to_invite_annotators(project, clips, client):
    assert "Invite annotators" in sender(client)("rounds").json()["annotators"][0]


def test_a_whole_round_runs_through_the_api(project, pair, clips, client, coordinator):
    send, names = sender(client), [clip.name for clip in clips]
    made = send("rounds", clips="named", names="\n".join(names[:8]), shared=4, hold_rest=True)
    assert made.status_code == 201
    assert [each["name"] for each in made.json()["annotators"]] == ["ann", "bo"]
    round_ = project.rounds.get(pk=made.json()["round"]["id"], name="Round 1")
    for label, member in enumerate(pair):
        simulate_coding(round_, member, with_face(label))
    assert send("lock-clips").json() == {"clips": 4}
    for entry in client.get(url("api-reconcile")).json()["results"]:
        case = client.get(url("api-case", entry["token"])).json()
        decisions = {name: case["opinions"][1]["codes"][name] for name in case["disputed"]}
        decided = send("case", entry["token"], decisions=decisions, version=case["version"]).json()
        assert decided["final"][MUMIN[0].name] == MUMIN[0].levels[1]
    assert "4 more clips" in send("round-release", round_.pk).json()["detail"]
    added = send("round-add-clips", round_.pk, clips="uncoded", shared=0)
    assert added.json() == {"detail": "Added 4 clips, 0 of them shared."}
    leaver = made.json()["annotators"][0]["id"]
    send("round-hand-over", round_.pk, leaver=leaver, annotators=[pair[1].pk])
    simulate_coding(round_, pair[1], true_codes)
    send("round-settings", round_.pk, closed=True)
    found = client.get(url("api-round", round_.pk)).json()
    assert [(x["stage"], x["done"]) for x in found["annotators"]] == [("left", 4), ("finished", 12)]
    assert found["round"]["closed"] and found["round"]["feeds_final"]
    assert client.get(url("api-coding")).json()["final"] == 12
    query = {"annotator": leaver, "order": "quickest"}
    times = [
        x["seconds"]
        for x in client.get(url("api-round-codings", round_.pk), query).json()["results"]
    ]
    assert len(times) == 4 and times == sorted(times)


def test_the_form_reads_names_as_people_paste_them_and_names_what_is_wrong(
    project, pair, clips, client
):
    stranger = make_member(make_project("other"), "annotator")
    pasted = f" {clips[0].name.upper()}.mp4\r\n\r\n{clips[1]}; {clips[2]}\t{clips[0]}"
    sent = {"name": "Pasted", "clips": "named", "names": pasted, "pass_mark": 70}
    sent["annotators"] = [member.pk for member in pair]
    for wrong, cause in (
        ({"names": "nope"}, "no clip called nope"),
        ({"shared": 4}, "Only 3 clips are chosen"),
        ({"clips": "all"}, "or do neither"),
        ({"annotators": [stranger.pk]}, "not one of the available choices"),
    ):
        page = client.post(url("new-round"), sent | wrong)
        assert cause in page.text and 'value="Pasted"' in page.text
    plan = client.post(url("plan-round"), sent | {"shared": 2}).text
    assert plan == "Of 3 clips: 2 coded by 2 people and 1 coded once. Each annotator gets 2 or 3."
    assert not project.rounds.exists()
    client.post(url("new-round"), sent)
    assert set(holders(project.rounds.get())) == {clip.pk for clip in clips[:3]}


def test_the_plan_warns_of_clips_that_already_have_codes(project, pair, clips, client):
    disputed_round(project, pair[:1], clips=clips[:5])
    sent = {"name": "R", "clips": "all", "annotators": pair[1].pk, "pass_mark": 0, "feeds_final": 1}
    assert "5 of the clips already have codes" in client.post(url("plan-round"), sent).text


def test_the_plan_warns_of_clips_that_are_not_ready_to_join_it(project, pair, clips, client):
    sent = {"name": "R", "clips": "all", "annotators": pair[1].pk, "pass_mark": 0}
    assert "being prepared" not in client.post(url("plan-round"), sent).text
    clips[0].recordings.update(ready=False, job=enqueue(project, "Prepare", "builtins.id"))
    plan = client.post(url("plan-round"), sent).text
    assert f"Of {len(clips) - 1} clips" in plan and "still being prepared stay out (1)" in plan


def test_an_import_has_a_page_but_no_queues(project, clips, client):
    codings = [ImportedCoding(clip.pk, "Lab", true_codes(clip)) for clip in clips]
    round_ = store_imported(project, None, "<i>Old</i>", mumin_scheme(project), codings).round
    for name in ("round", "round-codings", *(f"round-{change.name}" for change in CHANGES)):
        page = client.get(url(name, round_.pk)).text
        assert "&lt;i&gt;Old" in page and "<i>" not in page
    assert "is an import" in sender(client)("round-add-clips", round_.pk).json()["detail"]


def test_no_single_click_deletes_anybodys_codes(project, pair, clips, client, admin):
    round_ = disputed_round(project, pair, "Main")
    address, boss = url("delete-round", round_.pk), client_of(admin)
    assert boss.get(address).context["contents"]["Codings finished by ann"] == 12
    assert client_of(pair[0]).post(address, {"confirm": "Main"}).status_code == 403
    assert "only an admin" in client.post(address, {"confirm": "Main"}).text
    assert "required" in boss.post(address).text
    assert "Type “Main”" in boss.post(address, {"confirm": "yes"}).text
    assert boss.delete(url("api-round", round_.pk)).status_code == 405
    assert sender(boss)("delete-round", round_.pk).status_code == 400
    boss.post(url("remove-member", pair[0].pk))
    boss.post(url("delete-clip", clips[0].pk), {"confirm": clips[0].name})
    assert Assignment.objects.coded().count() == 24
    boss.post(address, {"confirm": "Main"})
    assert not Assignment.objects.exists()
    assert project.events.latest("pk").text == "deleted “Main” with 24 finished codings"


def test_queries_do_not_grow_with_clips_people_or_rounds(project, client, coordinator, media):
    def queries(size):
        people = [make_member(project, "annotator") for _ in range(size)]
        clips = make_clips(project, 3 * size, media=media)
        round_ = disputed_round(project, people, f"Of {size}", clips=clips)
        lock_clips(project, None)
        token = next(x.token for x in queue_of(coordinator) if x.clip == clips[0].pk)
        pages = [("coding",), ("reconcile",), ("case", token), ("round", round_.pk)]
        pages += [("round-codings", round_.pk)]
        pages += [*((f"api-{name}", *rest) for name, *rest in pages), ("new-round",)]
        counts = {}
        for name, *arguments in pages:
            with CaptureQueriesContext(connection) as made:
                assert client.get(url(name, *arguments)).status_code == 200
            counts[name] = len(made)
        return counts

    assert queries(2) == queries(4)


def test_the_round_that_holds_up_reconciliation_is_named(project, pair, clips, client):
    disputed_round(project, pair, "Main", clips=clips[:2])
    create_round(project, None, "Pilot one", pair, clips=clips[:1], feeds_final=False)
    create_round(project, None, "Elsewhere", pair, clips=clips[2:])
    page = client.get(url("reconcile")).text
    assert "1 disputed clip waits" in page and "Pilot one" in page and "Elsewhere" not in page
