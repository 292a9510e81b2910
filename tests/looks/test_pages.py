"""Every page in a browser: light, dark and at a phone's width."""

import pytest
from django.db import OperationalError
from playwright.sync_api import expect

from jobs import errands
from projects.models import User
from projects.views import accounts
from scoring.analyses.registry import KINDS
from scoring.learning.choices import without_neural_extra
from scoring.models import Analysis
from studies.building import create_study
from tests.factories import make_clips, make_member, make_project
from tests.looks.filling import full_projects, previews
from tests.looks.finding import Page, by_link, by_rule, distinct, of_project
from tests.test_permissions import world  # noqa: F401

pytestmark = pytest.mark.slow


def check(inspector, pages):
    assert pages
    found = [fault for page in pages for fault in inspector.faults(page)]
    assert not found, "\n".join(found)


def test_every_route(inspector, world, settings):  # noqa: F811
    settings.SENDS_MAIL = True
    check(inspector, list(distinct(by_rule(world))))


def test_empty_and_full_projects(inspector):
    admin = make_member(make_project("empty"), "admin")
    user = User.objects.create(username="admin", is_superuser=True)
    sample, *others = (user.memberships.get(project=each) for each in full_projects(user))
    pages = [*of_project(admin), *by_link(sample, previews(sample))]
    pages = list(distinct(pages + [page for who in (sample, *others) for page in of_project(who)]))

    reported = {
        Analysis.objects.get(pk=page.arguments["analysis_id"]).kind
        for page in pages
        if page.route == "analysis"
    }
    assert KINDS.keys() - reported <= {"tally", without_neural_extra() and "bimodal"}
    check(inspector, pages)


def test_a_large_draft_while_it_is_checked_and_afterwards(inspector, admin, monkeypatch, run_jobs):
    monkeypatch.setattr(errands, "ROWS_AT_ONCE", 2)
    make_clips(admin.project, 4)
    study = create_study(admin.project, None, "Large", conditions=["text"])
    check(inspector, [Page("checking", study.get_absolute_url(), admin)])
    launch = inspector.tab.get_by_role("button", name="Launch")
    expect(launch).to_be_disabled()
    run_jobs()
    expect(launch).to_be_enabled()
    inspector.tab.wait_for_load_state()
    assert inspector.faults_on_screen("checked") == []


def test_error_pages(inspector, annotator, monkeypatch):
    def out_of_order(*arguments):
        raise OperationalError("database is locked")

    monkeypatch.setattr(accounts, "signed_in", out_of_order)
    addresses = {403: "/p/pilot/clips/", 404: "/nowhere/", 503: "/account/"}
    check(inspector, [Page(str(code), to, annotator, code) for code, to in addresses.items()])


def test_each_kind_of_fault_is_noticed(inspector):
    faulty = """<html lang="en"><title>Faulty</title><style>
      @media (prefers-color-scheme: dark) { p { color: #eee } }</style>
      <p style="width: 500px">Pale</p><button></button><img alt="" src="/missing.png">
      <script>console.error("logged"); throw Error("thrown")</script>"""
    inspector.tab.route(
        "**/faulty/", lambda route: route.fulfill(content_type="text/html", body=faulty)
    )
    found = "\n".join(inspector.faults(Page("faulty", "/faulty/")))
    for fault in (
        "button-name",
        "dark: color-contrast",
        "sideways",
        "gave 404",
        "logged",
        "thrown",
    ):
        assert fault in found
