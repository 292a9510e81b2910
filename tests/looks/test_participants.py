"""Every screen that a judge, rater or speaker meets, reached by taking part."""

import re

import pytest
from playwright.sync_api import expect

from studies.building import set_state
from studies.models import Condition, Trial
from studies.recruiting import study_path
from tests.judging.conftest import launched  # noqa: F401
from tests.judging.driving import choose, consent, go_on, on_screen, play
from tests.judging.test_screen import API, MEDIA, QUESTIONS
from tests.recording.speaking import recording_study
from tests.recording.test_browser import ALLOWED, LONG, WATCHING, at_step

pytestmark = pytest.mark.slow

Kind = Trial.Kind
LATER = [
    {
        "stage": "trial",
        "kind": "choice",
        "prompt": "What decided it?",
        "options": "Words\nFace\nA hunch",
    },
    {
        "stage": "after",
        "kind": "scale",
        "prompt": "How hard was it?",
        "low_label": "Very easy",
        "high_label": "Very hard",
    },
]


class Tour:
    def __init__(self, inspector, role):
        self.inspector, self.page, self.role = inspector, inspector.tab, role
        self.faults, self.seen = [], set()

    def open(self, study, query=""):
        self.page.goto(self.inspector.site + study_path(study) + query)

    def look(self, name):
        if name not in self.seen:
            self.seen.add(name)
            self.faults += self.inspector.faults_on_screen(f"{self.role}-{name}")

    def look_at_failure(self, name, text):
        """The test has made a request fail, which the browser logs, also at each later attempt."""
        expect(self.page.get_by_text(text)).to_be_visible()
        found = self.inspector.faults_on_screen(f"{self.role}-{name}")
        self.faults += [each for each in found if not re.search(r"\): (request|console): ", each)]

    def press(self, name):
        self.page.wait_for_timeout(450)  # any sooner, and it is taken for half of a double click
        self.page.get_by_role("button", name=name, exact=True).click()

    def finish(self):
        """Look at each kind of trial before and after it is answered. Returns the kinds."""
        page, kinds = self.page, set()
        while trial := on_screen(page):
            kinds.add(trial.kind)
            name = "-".join(filter(None, [trial.kind, trial.condition]))
            if trial.has_media:
                expect(page.locator("#player")).to_have_attribute("data-state", "ready")
            self.look(name)
            if trial.has_media:
                play(page)
            if trial.kind == Kind.BEFORE:
                page.locator("#next").click()
                self.look("unanswered")
                page.get_by_label("Age").fill("31")
                page.get_by_label("Skill").click()
            for options in page.locator(".options").all():
                options.get_by_role("radio").first.check()
            if trial.expected:
                choose(page, trial.expected.title())
            if trial.kind == Kind.JUDGMENT:
                self.look(f"{name}-answered")
            go_on(page)
        self.look("end")
        return kinds


def test_a_judge_from_consent_to_the_code(inspector, launched):  # noqa: F811
    study = launched(
        4, QUESTIONS + LATER, practice=1, conditions=Condition.values, confidence=[1, 7],
        ask_recognition=True, attention_checks=1, break_every=2, sound_check=True,
        return_address="https://example.org/done",
    )  # fmt: skip
    tour = Tour(inspector, "judge")
    tour.open(study)
    consent(tour.page)
    assert tour.finish() == set(Kind) - {Kind.VIEWING, Kind.CAMERA_CHECK, Kind.PROMPT}
    tour.open(study)
    tour.look("begun")
    tour.open(study, "?new")
    tour.press("I do not agree")
    tour.look("declined")
    set_state(study, None, "closed")
    tour.open(study, "?new")
    tour.look("closed")
    assert not tour.faults, "\n".join(tour.faults)


def test_a_rater_of_speakers(inspector, launched):  # noqa: F811
    item = {"stage": "trial", "prompt": "This speaker seems warm.", "low": 1, "high": 5}
    tour = Tour(inspector, "rater")
    tour.open(launched(2, [item], kind="rating", conditions=["full_video"]))
    consent(tour.page)
    assert Kind.VIEWING in tour.finish()
    assert not tour.faults, "\n".join(tour.faults)


def test_a_judge_for_whom_everything_fails(inspector, launched):  # noqa: F811
    tour = Tour(inspector, "judge")
    page = tour.page
    page.route(MEDIA, lambda route: route.fulfill(content_type="video/mp4", body=b"no video"))
    tour.open(launched(1, conditions=["full_video"]))
    consent(page)
    on_screen(page)
    page.route(API, lambda route: route.fulfill(status=400, json={"detail": "No"}), times=1)
    page.locator("#next").click()
    tour.look_at_failure("refused", "That was not saved.")
    go_on(page)
    for _ in range(2):
        tour.press("Try again")
    tour.look_at_failure("unplayable", "Skip this one")
    page.route(API, lambda route: route.abort())
    tour.press("Skip this one")
    tour.look_at_failure("offline", "Waiting to reach the server")
    tour.press("Withdraw from the study")
    tour.press("Erase my answers")
    tour.look_at_failure("withdrawing", "The server was not reached.")
    page.unroute(API)
    tour.press("Erase my answers")
    tour.look_at_failure("withdrawn", "Your answers are erased.")
    assert not tour.faults, "\n".join(tour.faults)


def test_a_speaker_at_the_recorder(inspector, project):
    tour = Tour(inspector, "speaker")
    page = tour.page
    page.add_init_script(WATCHING)
    tour.open(recording_study(project, "interview", prompts=1, times=LONG | {"truth": "deceptive"}))
    tour.look("consent")
    consent(page)
    at_step(page, "check")
    tour.look("camera-off")
    tour.press("Turn on camera and microphone")
    expect(page.locator("#fault")).to_be_visible()
    tour.look("camera-refused")
    inspector.context.grant_permissions(ALLOWED["permissions"])
    tour.press("Turn on camera and microphone")
    expect(page.locator("#checked")).to_be_enabled()
    tour.look("camera-on")
    tour.press("Next")
    expect(page.locator("#heading")).to_have_text("What to do")
    tour.look("instructions")
    go_on(page)
    for step, button in [
        ("ahead", "Show the question"),
        ("preparing", "Start recording now"),
        ("recording", "Withdraw from the study"),
    ]:
        at_step(page, step)
        if step == "recording":
            page.wait_for_function("() => recordedBytes > 20000")
        tour.look(step)
        tour.press(button)
    tour.look("withdrawing")
    tour.press("Stay in the study")
    at_step(page, "interrupted")
    tour.look("interrupted")
    tour.press("I have finished")
    expect(page.locator("#screen")).to_have_attribute("data-kind", Kind.AFTER)
    tour.finish()
    assert not tour.faults, "\n".join(tour.faults)
