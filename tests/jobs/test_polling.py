"""What the end of a job does to a page that shows its progress."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from corpus.models import Recording
from jobs.models import Job, State
from tests.factories import make_clips

ENDED = "This has ended."


@pytest.fixture
def page(site, visit, project, admin, media):
    (clip,) = make_clips(project, 1, media=media)
    later = timezone.now() + timedelta(hours=1)  # so that no worker takes it
    job = Job.objects.create(project=project, title="Preparing", not_before=later)
    Recording.objects.update(job=job)
    opened = visit(site.url + clip.get_absolute_url(), admin)
    expect(opened.get_by_role("progressbar", name="Preparing")).to_be_visible()
    return opened


def test_an_idle_page_reloads(page):
    with page.expect_navigation():
        Job.objects.update(state=State.DONE)
    expect(page.get_by_text("Preparing", exact=True)).to_have_count(0)


def test_what_was_typed_stays(page):
    typed = page.locator("form textarea").first
    typed.fill("Not yet saved")
    Job.objects.update(state=State.DONE)
    expect(page.get_by_text(ENDED)).to_be_visible()
    expect(typed).to_have_value("Not yet saved")
    page.get_by_role("link", name="Reload the page").click()
    expect(page.get_by_text(ENDED)).to_have_count(0)


def test_a_slow_click_still_arrives(page, site):
    held = []
    page.route("**/account/", lambda route: held.append(route))
    page.evaluate("setTimeout(() => document.querySelector('a[href$=\"/account/\"]').click())")
    while not held:
        page.wait_for_timeout(20)
    with page.expect_response(lambda reply: "hx-trigger" in reply.headers):
        Job.objects.update(state=State.DONE)
    page.wait_for_timeout(300)  # long enough for a reload to begin
    held[0].continue_()
    expect(page).to_have_url(f"{site.url}/account/")
