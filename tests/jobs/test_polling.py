"""What the end of a job does to a page that shows its progress."""

from datetime import timedelta

import pytest
from django.shortcuts import render
from django.utils import timezone
from playwright.sync_api import expect

from corpus.models import Recording
from jobs.models import Job, State
from scoring import running
from scoring.analyses.registry import KINDS
from tests.factories import client_of, make_clips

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
    expect(page.get_by_role("button", name="Cancel")).to_have_count(0)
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


@pytest.fixture
def jobs_page(page, site):
    """The list of jobs, and a function that returns once the page has handled its next poll."""
    page.goto(f"{site.url}/p/pilot/jobs/")
    polled = "new Promise(done => addEventListener('htmx:finally:request', () => done()))"
    return page, lambda: page.evaluate(polled)


def test_a_poll_in_the_middle_of_a_click_does_not_lose_it(jobs_page):
    page, await_poll = jobs_page
    page.get_by_role("button", name="Cancel").hover()
    page.mouse.down()
    await_poll()
    page.mouse.up()
    expect(page.get_by_role("row", name="Preparing")).to_contain_text("Cancelled")


def test_a_failed_poll_leaves_the_page_as_it_was(jobs_page):
    page, await_poll = jobs_page
    page.route("**/jobs/", lambda route: route.fulfill(status=502, body="Bad gateway"))
    await_poll()
    expect(page.get_by_role("row", name="Preparing")).to_be_visible()


def test_a_poll_leaves_the_focus_where_it_was(jobs_page):
    page, _ = jobs_page
    cancel = page.get_by_role("button", name="Cancel")
    cancel.focus()
    Job.objects.update(title="Renamed")
    expect(page.get_by_role("row", name="Renamed")).to_be_visible()
    assert cancel.evaluate("button => button === document.activeElement")


def test_a_job_that_ends_in_the_middle_of_a_click_does_not_lose_it(page, site):
    page.locator("a[href$='/account/']").hover()
    page.mouse.down()
    Job.objects.update(state=State.DONE)
    expect(page.get_by_text(ENDED)).to_be_attached()
    page.mouse.up()
    expect(page).to_have_url(f"{site.url}/account/")


def test_a_run_that_ends_while_the_results_are_listed_is_shown(project, admin, monkeypatch):
    client = client_of(admin)
    running.start(project, KINDS["agreement"], {"round": "", "seed": 1}, None)

    def ending_first(*given):
        Job.objects.update(state=State.DONE)
        return render(*given)

    monkeypatch.setattr("scoring.views.results.render", ending_first)
    assert "<progress" in client.get("/p/pilot/results/").text
