"""An action that is too large for a request has the same effect in a worker."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from django.apps import apps
from django.db import connection, transaction
from django.urls import reverse
from playwright.sync_api import expect

from annotation.models import Round
from annotation.rounds import create_round
from jobs import errands
from jobs.arguments import packed, unpacked
from jobs.models import ERRAND, Job
from jobs.queue import enqueue
from jobs.waiting import complete
from projects.models import AuditEvent, Project
from scoring.measuring.batches import MEASURE
from studies.building import create_study
from tests.factories import client_of, make_clips, make_member
from tests.test_permissions import world  # noqa: F401
from workflow.erasure import erase_speaker


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(errands, "ROWS_AT_ONCE", 0)


def requests_in(world):  # noqa: F811
    """The page, the method and endpoint, their arguments, and what to send."""
    project, spare = world.project, make_member(world.project, "annotator").pk
    held = create_round(
        project, None, "Held", [world.annotator, world.coordinator], shared=1, hold_rest=True,
        clips=world.clips[3:5], feeds_final=False,
    )  # fmt: skip
    disputed = Round.objects.get(name="Disputed")
    disputed.assignments.update(locked=False)
    draft = create_study(project, None, "Draft", conditions=["text"]).pk
    study = project.studies.get(pk=world.rules["study-cells"].arguments["study_id"])
    speaker, outcome = world.clips[0].speaker, project.outcomes.earliest("pk")
    new = {"name": "New", "annotators": [spare], "clips": "all", "pass_mark": 70, "seed": 1}
    changes = {
        "add-clips": {"clips": "all"},
        "add-annotators": {"annotators": [spare]},
        "hand-over": {"leaver": held.seats.first().pk, "annotators": [spare]},
        "release": {},
        "settings": {"name": "Held", "feeds_final": True},
    }
    enqueue(project, "Voice", MEASURE)
    assigned = {"scope": "all", "members": [spare]}
    return [
        ("new-round", "post api-rounds", [], new),
        *((f"round-{x}", f"post api-round-{x}", [held.pk], sent) for x, sent in changes.items()),
        ("delete-round", "post api-delete-round", [disputed.pk], {"confirm": "Disputed"}),
        ("lock-clips", "post api-lock-clips", [], {}),
        ("study-state", "post api-study-state", [draft], {"state": "open"}),
        ("even-out-clips", "post api-study-even-clips", [draft], {}),
        ("study-rules", "patch api-study", [study.pk], {"exclude_faster_than": 1.5}),
        ("delete-study", "delete api-study", [study.pk], {"confirm": study.name}),
        ("measurements", "post api-measuring-steps", [], {"steps": ["voice"]}),
        ("stop-measuring", "post api-stop-measuring", [], {}),
        ("correction-assignments", "post api-correction-assignments", [], assigned),
        ("delete-outcome", "post api-delete-outcome", [outcome.pk], {"confirm": outcome.name}),
        ("erase-speaker", "post api-erase-speaker", [speaker.pk], {"confirm": speaker.code}),
        ("delete-project", "post api-delete-project", [], {"confirm": project.name}),
    ]


def effect(send):
    """The reply, whether a job took over, and the site once that has ended. It is then undone."""
    with transaction.atomic():
        last = Job.objects.latest("pk").pk
        reply = send()
        deferred = Job.objects.filter(function=ERRAND, pk__gt=last)
        taken_over = deferred.exists()
        complete(deferred, quietly=True)
        assert list(deferred.exclude(state="done").values_list("message")) == []
        assert list(deferred.exclude(arguments={})) == []
        rows = {model: model.objects.count() for model in apps.get_models() if model is not Job}
        trail = list(AuditEvent.objects.order_by("pk").values_list("actor", "text"))
        transaction.set_rollback(True)
    return reply, taken_over, (rows, trail)


def test_pages_and_endpoints_defer_to_the_same_effect(world, monkeypatch):  # noqa: F811
    client, requests = client_of(world.admin), requests_in(world)
    described = client.get("/api/schema/").json()["paths"]
    untouched = effect(lambda: None)[2]
    for page, endpoint, arguments, sent in requests:
        method, route = endpoint.split()
        form, api = (reverse(x, args=[world.project.slug, *arguments]) for x in (page, route))
        options = {"query_params": sent} if method == "delete" else {"data": sent}

        def by_api(method=method, api=api, options=options):
            return getattr(client, method)(api, content_type="application/json", **options)

        monkeypatch.setattr(errands, "ROWS_AT_ONCE", 2000)
        reply, deferred, expected = effect(by_api)
        assert reply.status_code in (200, 201, 204) and not deferred, (route, reply.text)
        assert expected != untouched, route
        monkeypatch.setattr(errands, "ROWS_AT_ONCE", 0)
        reply, deferred, found = effect(by_api)
        assert (reply.status_code, deferred, found) == (202, True, expected), route
        pattern = re.sub(r"<\w+:(\w+)>", r"{\1}", reply.wsgi_request.resolver_match.route)
        assert "202" in described[f"/{pattern}"][method]["responses"], route
        reply, deferred, found = effect(lambda form=form, sent=sent: client.post(form, sent))
        assert (reply.status_code, deferred, found[0]) == (302, True, expected[0]), page


def test_a_quick_refusal_stays_on_the_form(admin, media, large):
    make_clips(admin.project, 2, media=media)
    create_round(admin.project, None, "Taken", [admin])
    sent = {"name": "taken", "annotators": [admin.pk], "clips": "all", "pass_mark": 63}
    page = client_of(admin).post(reverse("new-round", args=["pilot"]), sent).text
    assert "There is already a round" in page and 'value="63"' in page
    assert not Job.objects.exists()


def test_nothing_changes_until_the_job_runs_and_a_double_click_is_one_job(
    admin, media, large, run_jobs
):
    make_clips(admin.project, 2, media=media)
    client, sent = client_of(admin), {"name": "New", "annotators": [admin.pk]}
    first, second = (
        client.post(reverse("api-rounds", args=["pilot"]), sent, "application/json") for _ in "12"
    )
    assert first["Location"] == second["Location"] and not Round.objects.exists()
    assert client.get(first["Location"]).json()["outcome"] is None
    run_jobs()
    made = Round.objects.get()
    outcome = client.get(first["Location"]).json()["outcome"]
    detail = "Done: created the round “New”: 2 clips, 0 of them shared."
    assert outcome == {"id": made.pk, "page": made.get_absolute_url(), "detail": detail}


@pytest.mark.django_db(transaction=True)
def test_a_double_click_is_one_job_even_if_its_halves_arrive_together(admin, large, monkeypatch):
    make_clips(admin.project, 2)
    study, both = create_study(admin.project, None, "Draft"), threading.Barrier(2)
    address, save = reverse("study-state", args=["pilot", study.pk]), Job.save

    def save_together(job, **options):
        with suppress(threading.BrokenBarrierError):  # the other is rightly kept waiting
            both.wait(0.5)
        save(job, **options)

    def click(client):
        with closing(connection):
            return client.post(address, {"state": "open"})["Location"]

    monkeypatch.setattr(Job, "save", save_together)
    with ThreadPoolExecutor(2) as pool:
        assert len(set(pool.map(click, [client_of(admin), client_of(admin)]))) == 1


def test_a_refusal_in_the_worker_is_shown_and_cannot_be_retried(admin, media, large, run_jobs):
    make_clips(admin.project, 2, media=media)
    client = client_of(admin)
    sent = {"name": "New", "annotators": [admin.pk], "clips": "all", "pass_mark": 70, "shared": 9}
    waiting = client.post(reverse("new-round", args=["pilot"]), sent)["Location"]
    run_jobs()
    page = client.get(waiting).text
    assert "9 cannot be shared" in page and "Try again" not in page and not Round.objects.exists()
    retry = reverse("api-retry-job", args=["pilot", Job.objects.get().pk])
    assert client.post(retry).status_code == 409


def test_a_record_that_goes_in_the_meantime_is_named(admin, large, run_jobs):
    make_clips(admin.project, 2)
    study = create_study(admin.project, None, "Draft")
    client_of(admin).post(reverse("study-state", args=["pilot", study.pk]), {"state": "open"})
    study.delete()
    run_jobs()
    assert Job.objects.get().message == "The study has since been deleted."


def test_an_erasure_leaves_no_typed_name_among_the_jobs(admin, large, run_jobs):
    speaker, client = make_clips(admin.project, 2)[0].speaker, client_of(admin)
    address = reverse("erase-speaker", args=["pilot", speaker.pk])
    client.post(address, {"confirm": speaker.code})
    Job.objects.update(state="failed")  # as after three interruptions
    assert speaker.code in str(list(Job.objects.values()))
    client.post(address, {"confirm": speaker.code})
    run_jobs()
    assert speaker.code not in str(list(Job.objects.values()))


def test_nor_does_one_that_is_cancelled_as_the_speaker_has_gone_meanwhile(admin, large):
    speaker, client = make_clips(admin.project, 2)[0].speaker, client_of(admin)
    client.post(reverse("erase-speaker", args=["pilot", speaker.pk]), {"confirm": speaker.code})
    erase_speaker(speaker, None, speaker.code)
    client.post(reverse("cancel-job", args=["pilot", Job.objects.get().pk]))
    assert speaker.code not in str(list(Job.objects.values()))


def test_arguments_come_back_as_they_went(admin):
    clips = make_clips(admin.project, 3)
    given = [admin, clips[::-1], {7: "a", "model": [None, 1.5, {"ids": True}]}, [], [admin, 2]]
    assert unpacked(packed(given)) == given


def test_a_coordinator_waits_for_a_large_launch_and_then_sees_the_study(site, visit, admin):
    make_clips(admin.project, errands.ROWS_AT_ONCE + 1)
    study = create_study(admin.project, None, "Large", clips_per_judge=5)
    page = visit(site.url + study.get_absolute_url(), admin)
    page.get_by_role("button", name="Launch").click()
    expect(page.get_by_text("Done: launched the study “Large”.")).to_be_visible(timeout=30_000)
    assert page.url == site.url + study.get_absolute_url()
    assert Project.objects.get().studies.get().stimuli.count() == errands.ROWS_AT_ONCE + 1


def test_of_several_waiting_changes_the_last_one_holds(world, large, run_jobs):  # noqa: F811
    study = world.project.studies.get(pk=world.rules["study-cells"].arguments["study_id"])
    client, address = client_of(world.admin), reverse("api-study", args=["pilot", study.pk])
    for seconds in (1.5, 3, 1.5):
        reply = client.patch(address, {"exclude_faster_than": seconds}, "application/json")
        assert reply.status_code == 202
    complete(Job.objects.filter(function=ERRAND), quietly=True)
    study.refresh_from_db()
    assert study.exclude_faster_than == 1.5


@pytest.mark.parametrize("change", [{"active": False}, {"role": "coordinator"}])
def test_it_is_not_done_for_someone_who_has_lost_their_role(admin, large, run_jobs, change):
    make_clips(admin.project, 2)
    address = reverse("delete-project", args=["pilot"])
    client_of(admin).post(address, {"confirm": admin.project.name})
    admin.project.memberships.filter(pk=admin.pk).update(**change)
    run_jobs()
    assert Project.objects.exists() and "no longer" in Job.objects.get().message
