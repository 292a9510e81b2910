"""The trial screen in Chromium."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from studies.models import Participant, Trial
from studies.recruiting import study_path, study_query
from tests.browsing import PHONE
from tests.judging.driving import answer, choose, consent, go_on, on_screen, play
from tests.serving import until

API, MEDIA = "**/api/judge/*/", "**/j/*/*/"
QUESTIONS = [
    {"stage": "before", "kind": "number", "prompt": "Age", "low": 18, "high": 99},
    {"stage": "before", "kind": "slider", "prompt": "Skill", "low": 0, "high": 100},
    {"stage": "before", "kind": "scale", "prompt": "Mood", "low": 0, "high": 10},
    {"stage": "before", "kind": "text", "prompt": "<b>Notes", "required": False},
]


@pytest.fixture
def begin(site, visit, launched):
    """`begin(clips, **settings)` is a page at the first trial."""

    def open_study(clips, script="", **settings):
        page = visit(site.url + study_path(launched(clips, **settings)))
        page.add_init_script(script)
        consent(page)
        answer(page)
        return page

    return open_study


@pytest.fixture
def platform():
    """A stand-in for Prolific, which links to `study_address` and notes who comes back."""

    class Page(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path.startswith("/submissions/"):
                server.returns.append((self.path, self.headers["Referer"]))
            link = server.study_address.replace("{{%PROLIFIC_PID%}}", "5f3a")
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(f'<a href="{link}&STUDY_ID=1&SESSION_ID=2">Open study</a>'.encode())

        def log_message(self, *line):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Page) as server:
        server.url, server.returns = f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


def verdicts():
    answered = Trial.objects.filter(kind="judgment").exclude(verdict="")
    return list(answered.order_by("position").values_list("verdict", flat=True))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def assert_usable(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    found = Axe().run(page).response["violations"]
    assert [(fault["id"], fault["nodes"][0]["html"]) for fault in found] == []


def test_the_prolific_round_trip_by_touch_on_a_phone_with_one_player(
    site, visit, launched, platform
):
    back = platform.url + "/submissions/complete?cc={code}"
    conditions = ["audio", "silent_video", "full_video"]
    recruiting = {"recruiter": "prolific", "return_address": back}
    study = launched(3, QUESTIONS, conditions=conditions, **recruiting)
    platform.study_address = site.url + study_path(study) + study_query(study)
    page = visit(platform.url, viewport=PHONE, has_touch=True, is_mobile=True)
    page.get_by_text("Open study").tap()
    button(page, "I agree to take part").wait_for()
    assert_usable(page)
    button(page, "I agree to take part").tap()

    page.get_by_label("Age").fill("١٧")
    page.get_by_label("<b>Notes (optional)").fill("Half done")
    button(page, "Next").tap()
    faults = ["Please give a number from 18 to 99.", *["Please answer this question."] * 2, ""]
    expect(page.locator(".errorlist")).to_have_text(faults)
    assert_usable(page)
    page.get_by_label("Age").fill("٣١,5")
    page.get_by_label("Skill").tap()
    page.reload()
    page.get_by_label("0", exact=True).tap()
    go_on(page)
    answer(page)

    player = page.locator("video").element_handle()
    for _ in conditions:
        trial = on_screen(page)
        expect(page.locator("#player")).to_have_attribute("data-state", "ready")
        assert player.evaluate("v => v.paused && v.playsInline && v.src.startsWith('blob:')")
        expect(page.get_by_label("Truthful", exact=True)).to_be_disabled()
        page.locator(".stage").tap()
        page.get_by_label("Deceptive", exact=True).tap()
        assert player.evaluate(
            "v => [v.ended, v.videoWidth > 0, !!v.webkitAudioDecodedByteCount]"
        ) == [
            True,
            trial.condition != "audio",
            trial.condition != "silent_video",
        ]
        assert page.locator("video, audio").count() == 1
        assert study.completion_code not in page.content()
        if trial.condition == "audio":
            page.emulate_media(color_scheme="dark")
            assert_usable(page)
        go_on(page)
    page.get_by_role("link", name="Finish and return").tap()

    assert until(lambda: platform.returns) == [
        (f"/submissions/complete?cc={study.completion_code}", None)
    ]
    elsewhere = visit(platform.url)
    elsewhere.get_by_text("Open study").click()
    expect(elsewhere.locator("#code")).to_have_text(study.completion_code)
    person = Participant.objects.get()
    assert (person.external_id, verdicts()) == ("5f3a", ["deceptive"] * 3)
    assert person.responses == {"age": 31.5, "skill": 50, "mood": 0, "bnotes": "Half done"}


def test_answers_queue_through_an_outage_and_a_reload_and_are_stored_once(begin):
    page = begin(7)
    until(lambda: page.evaluate("localStorage.length") == 1)
    page.context.set_offline(True)
    said = ["deceptive", "truthful", "deceptive", "deceptive", "truthful", "truthful", "deceptive"]
    for verdict in said[:3]:
        answer(page, verdict)
    expect(page.locator("#connection")).to_contain_text("Waiting to reach the server")
    assert verdicts() == []

    # The page comes back before its answers get through, and then acknowledgements are lost.
    page.route(API, lambda route: route.fulfill(status=502, body="Bad gateway"))
    page.context.set_offline(False)
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    assert verdicts() == []
    sent = []

    def lose_first_reply(route):
        reply, body = route.fetch(), route.request.post_data
        route.fulfill(response=reply) if body in sent else route.abort()
        sent.append(body)

    page.route(API, lose_first_reply)
    expect(page.locator("#counter")).to_have_text("4 of 7")
    for verdict in said[3:6]:
        answer(page, verdict)
    until(lambda: page.evaluate("localStorage.length") == 1)

    page.context.set_offline(True)
    page.unroute_all(behavior="ignoreErrors")
    answer(page, said[6])
    expect(page.get_by_role("heading")).to_have_text("Saving your answers…")
    expect(page.locator("#code")).to_be_empty()
    page.context.set_offline(False)
    expect(page.locator("#code")).to_have_text(Participant.objects.get().study.completion_code)
    assert verdicts() == said
    assert page.evaluate("localStorage.length") == 0


def test_a_double_click_answers_once_even_where_storage_is_blocked(begin):
    blocked = "Object.defineProperty(window, 'localStorage', {get() { throw Error('blocked') }})"
    page = begin(3, script=blocked)
    choose(page, "Deceptive")
    page.locator("#next").dblclick()
    expect(page.locator("#counter")).to_have_text("2 of 3")
    expect(page.locator(".errorlist")).to_be_empty()
    until(verdicts)
    page.reload()
    expect(page.locator("#counter")).to_have_text("2 of 3")
    assert verdicts() == ["deceptive"]


def test_the_keyboard_is_enough_and_a_reload_gives_no_second_look(begin):
    page = begin(2, conditions=["full_video"], confidence=[1, 3])
    for turn in range(2):
        expect(button(page, "Play")).to_be_focused()
        expect(page.locator("#player")).to_have_attribute("data-state", "ready")
        page.keyboard.press("Space")
        expect(page.get_by_label("Truthful", exact=True)).to_be_focused()
        if turn:
            page.reload()
            expect(page.get_by_label("Truthful", exact=True)).to_be_focused()
        expect(button(page, "Play")).to_be_disabled()
        for key in ("ArrowRight", "Tab", "ArrowRight", "Enter"):
            page.keyboard.press(key)
    expect(page.get_by_role("heading", name="Thank you")).to_be_focused()
    for trial in Trial.objects.filter(kind="judgment"):
        assert (trial.verdict, trial.confidence, trial.replays) == ("deceptive", 2, 0)
        assert trial.watched_ms == pytest.approx(1000, abs=100)


def test_replays_and_leaving_are_recorded_and_a_hidden_page_does_not_play(begin):
    page = begin(1, conditions=["silent_video"], allow_replay=True)
    hide = """hidden => {
        Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
        if (hidden) dispatchEvent(new Event("blur"));
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    page.locator("video").evaluate(
        f"v => v.addEventListener('playing', () => ({hide})(true), {{once: true}})"
    )
    button(page, "Play").click()
    expect(page.locator("#player")).to_have_attribute("data-state", "paused")
    page.evaluate(hide, False)
    play(page)
    page.locator("video").evaluate(
        "v => v.addEventListener('ended', () => v.classList.add('ended-again'))"
    )
    button(page, "Play again").click()
    expect(page.locator("video.ended-again")).to_be_attached()
    expect(button(page, "Play again")).to_be_visible()
    choose(page, "Truthful")
    go_on(page)
    assert on_screen(page) is None
    trial = Trial.objects.get(kind="judgment")
    assert (trial.replays, trial.focus_losses) == (1, 1)
    assert trial.watched_ms == pytest.approx(2000, abs=200) and trial.response_ms > 900


def test_broken_media_is_recorded_as_that_and_never_as_a_viewing(site, visit, launched):
    study = launched(2, conditions=["full_video"])
    recording = study.stimuli.first().recording
    with recording.full.open() as whole, recording.audio.open() as sound:
        video, no_picture = whole.read(), sound.read()
    served = {"body": b"not a video"}
    page = visit(site.url + study_path(study))
    page.route(MEDIA, lambda route: route.fulfill(content_type="video/mp4", **served))
    consent(page)
    answer(page)

    def fails(times):
        expect(page.locator("#hint")).to_have_text("This recording did not play.")
        expect(page.locator("#next")).to_be_disabled()
        until(lambda: page.evaluate("true") and on_screen(page).playback_failures == times)
        assert page.locator("#skip").is_visible() == (times >= 3)

    fails(1)
    served = {"status": 404}
    button(page, "Try again").click()
    fails(2)
    served = {"body": no_picture}
    button(page, "Try again").click()
    button(page, "Play").click()
    fails(3)
    button(page, "Skip this one").click()

    # The next was preloaded while broken. Jumping to its end is no viewing either.
    fails(1)
    served = {"body": video}
    button(page, "Try again").click()
    page.locator("video").evaluate(
        "v => v.addEventListener('playing', () => v.currentTime = v.duration, {once: true})"
    )
    button(page, "Play").click()
    fails(2)
    button(page, "Try again").click()
    answer(page, "deceptive")
    assert on_screen(page) is None
    trials = Trial.objects.filter(kind="judgment").order_by("position")
    assert list(trials.values_list("verdict", "playback_failures")) == [("", 3), ("deceptive", 2)]


def test_a_refused_answer_is_asked_again_and_later_ones_are_kept(begin):
    page = begin(2)
    until(lambda: page.evaluate("localStorage.length") == 1)
    page.context.set_offline(True)
    answer(page, "truthful")
    answer(page, "deceptive")
    page.route(API, lambda route: route.fulfill(status=400, json={"detail": "No"}), times=1)
    page.context.set_offline(False)
    expect(page.get_by_text("That was not saved.")).to_be_visible()
    answer(page, "deceptive")
    assert on_screen(page) is None
    assert verdicts() == ["deceptive", "deceptive"]


def test_withdrawal_erases_the_answers_here_and_on_the_server(begin):
    page = begin(3)
    answer(page)
    until(verdicts)
    choose(page, "Deceptive")
    button(page, "Withdraw from the study").click()
    button(page, "Stay in the study").click()
    button(page, "Withdraw from the study").click()
    page.context.set_offline(True)
    button(page, "Erase my answers").click()
    expect(page.get_by_text("The server was not reached.")).to_be_visible()
    assert verdicts() == ["truthful"]
    page.context.set_offline(False)
    button(page, "Erase my answers").click()
    expect(page.get_by_text("Your answers are erased.")).to_be_visible()
    assert (Trial.objects.count(), page.evaluate("localStorage.length")) == (0, 0)
    assert Participant.objects.get().withdrawn
