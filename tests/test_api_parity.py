"""Whatever a page does or shows, the API does too, for the same roles."""

from django.urls import reverse

from annotation.models import Round
from studies.building import create_study
from tests.factories import client_of
from tests.parity import EXEMPT, LISTED, PAGES, VIEWS, acts, writing_methods
from tests.test_permissions import world  # noqa: F401


def test_every_page_has_its_endpoints():
    assert {page: own for page, own in PAGES.items() if not set(own) <= VIEWS.keys()} == {}
    assert [page for page in (*LISTED, *EXEMPT) if page not in VIEWS] == []
    assert [
        page for page, own in PAGES.items() if acts(page) and not any(map(writing_methods, own))
    ] == []


def test_whoever_may_act_on_a_page_may_act_through_the_api(world):  # noqa: F811
    def needs(name):
        return world.rules[name].writing or world.rules[name].level

    acting = {page: filter(writing_methods, own) for page, own in PAGES.items() if acts(page)}
    assert [page for page, own in acting.items() if max(map(needs, own)) != needs(page)] == []


def test_plans_counts_and_versions_are_those_of_the_pages(world):  # noqa: F811
    client, clip = client_of(world.admin), world.clips[0]

    def at(name, *arguments):
        return reverse(name, args=[world.project.slug, *arguments])

    settings = {"name": "New", "annotators": [world.annotator.pk], "clips": "all", "pass_mark": 70}
    plan = client.post(at("api-plan-round"), settings, "application/json").json()["detail"]
    assert "coded once" in plan and plan[:40] in client.post(at("plan-round"), settings).text
    assert not Round.objects.filter(name="New").exists()

    assert client.get(at("api-backlog")).json()["open"] == 1
    assert client.get(at("api-checklist")).json()[0]["told"] in client.get(at("project")).text
    found = client.get(at("api-speakers"), {"search": clip.speaker.code.upper()}).json()
    assert {speaker["code"] for speaker in found["results"]} == {clip.speaker.code}

    draft = create_study(world.project, None, "Filtered")
    uses = client.get(at("api-study-clips", draft.pk), {"search": clip.name}).json()["results"]
    assert [each["id"] for each in uses] == [clip.pk]
    assert client.get(at("api-study-clips", draft.pk), {"truth": "maybe"}).status_code == 400
    upload = world.rules["code-import"].arguments["upload_id"]
    stale = client.post(at("api-confirm-code-import", upload), {"shown": 0}, "application/json")
    assert "since that preview" in stale.json()["detail"]

    before = client.get(at("api-delete-clip", clip.pk)).json()["Versions of its transcript"]
    client.patch(at("api-clip", clip.pk), {"transcript": "Mended."}, "application/json")
    newest, *earlier = client.get(at("api-clip-versions", clip.pk)).json()["transcripts"]
    assert (newest["text"], len(earlier)) == ("Mended.", before)

    client.post(at("api-try-coding"))
    assert f"Tried by {world.admin}" in [q["round"] for q in client.get(at("api-queues")).json()]
