"""The clip-level screen in a real browser."""

from django.contrib.sessions.models import Session
from django.urls import reverse
from playwright.sync_api import expect

from annotation.mumin import MUMIN
from annotation.rounds import create_round, edit_round
from annotation.simulation import simulate_coding
from tests.annotation_screen.driving import Coder
from tests.factories import make_clips
from tests.serving import until

FIRST = {category.name: category.levels[0] for category in MUMIN}
LAST = {category.name: category.levels[-1] for category in MUMIN}
IN_VIEW = """all => all.filter(each => {
    const box = each.getBoundingClientRect();
    return [[box.left + 4, box.top + 4], [box.right - 4, box.bottom - 4]]
        .every(([x, y]) => each.contains(document.elementFromPoint(x, y)));
}).length"""

AT_ONCE = """keys => [...keys].forEach(key => document.activeElement.dispatchEvent(
    new KeyboardEvent('keydown', {key, bubbles: true})))"""


def video(coder, name):
    return coder.page.locator("#stage video").evaluate(f"video => video.{name}")


def test_a_round_is_coded_by_keyboard_alone(site, visit, make_seat, annotator):
    seat = make_seat(3)
    page = visit(site.url + reverse("queue", args=["pilot"]), annotator)
    page.get_by_role("link", name="Start coding").press("Enter")
    coder = Coder(page)
    coder.watch()
    assert page.locator(".choice, #stage, #submit").evaluate_all(IN_VIEW) == 40 + 2
    assert not page.evaluate("performance.getEntries().some(x => x.name.includes('timeline'))")

    coder.press("ArrowRight")
    expect(page.locator("#definition")).to_contain_text(MUMIN[0].labels[1].definition)
    coder.press("x", "3", "u")
    assert coder.chosen == ["Smile"]
    coder.press("y", "Enter")
    expect(page.locator("#hint")).to_contain_text("Still to code: Eyes, Gaze,")
    assert coder.chosen == ["Smile", "Raising"]

    coder.press("r", "Space", "j", ".", ".", ".", ",", "]", "m", "z", "l")
    assert [video(coder, x) for x in ("paused", "playbackRate", "muted")] == [True, 1.5, True]
    assert (round(video(coder, "currentTime"), 3), video(coder, "style.scale")) == (0.25, "2")
    coder.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("One frame back")
    coder.press("Escape", "ArrowUp", "ArrowUp")

    first = coder.token
    coder.code(LAST)
    second = coder.token
    assert (video(coder, "playbackRate"), video(coder, "style.scale")) == (1.5, "1")
    coder.press("f")
    page.keyboard.type("No face 123")
    coder.submit()
    coder.press("2", "b")
    expect(page.locator("#hint")).to_have_text("You flagged this clip: No face 123")
    coder.press("b")
    expect(page.locator("#place")).to_have_text("Clip 1 of 3")
    coder.press("1", "n")
    expect(page.locator("#hint")).to_contain_text("Submit your change")
    coder.expect_saving("unsubmitted")

    page.reload()  # a change that was never submitted comes back first
    assert (coder.token, coder.chosen[0]) == (first, "Other")
    coder.press("u")
    assert coder.chosen == list(LAST.values())
    coder.press("y")
    coder.submit()
    assert coder.chosen == ["Smile"]
    coder.press("ArrowUp")
    assert len(coder.code_all(lambda clip: FIRST)) == 1
    assert coder.view == "finished"
    work = list(seat.assignments.order_by("position"))
    assert [str(each.token) for each in work[:2]] == [first, second]
    assert [each.codes for each in work] == [LAST | {"General face": "Other"}, {}, FIRST]
    assert (work[1].state, work[1].note) == ("flagged", "No face 123")
    assert work[0].earlier.get().codes == LAST
    assert all(0 < each.seconds < 120 for each in work)


def test_going_back_to_a_frame_that_is_still_loading_does_not_freeze_the_clip(sit, make_seat):
    coder = sit(make_seat(1))
    coder.watch()
    coder.press(",")
    for keys, time in 5 * [("j..,", 0.15), (".,.", 0.25), ("j.j", 0), ("kjk", 1)]:
        coder.page.evaluate(AT_ONCE, keys)
        coder.page.wait_for_function("() => !document.querySelector('#stage video').seeking")
        assert round(video(coder, "currentTime"), 3) == time


def test_work_outlives_being_offline_and_a_closed_tab(sit, make_seat):
    seat = make_seat(6)
    coder = sit(seat)
    context, address = coder.page.context, coder.page.url
    coder.watch()
    coder.page.wait_for_function(
        "() => performance.getEntries().filter(x => x.initiatorType == 'fetch').length >= 3"
    )
    coder.press("1")
    until(lambda: seat.assignments.filter(draft__isnull=False).exists())
    context.set_offline(True)
    coder.press("ArrowUp")
    for _ in range(3):
        coder.code(LAST)
    coder.watch()
    coder.press("2", "b")
    expect(coder.page.locator("#place")).to_have_text("Clip 3 of 6")
    expect(coder.page.locator("#saved")).to_have_text(
        "No connection: work on 4 clips is waiting in this browser"
    )
    assert not seat.assignments.finished().exists()
    coder.page.close()

    context.set_offline(False)
    coder = Coder(context.new_page())
    coder.page.goto(address.rsplit("/", 2)[0] + "/")
    coder.page.get_by_role("link", name="Send it now").click()
    expect(coder.page.locator("#place")).to_have_text("Clip 4 of 6")
    assert coder.chosen == ["Smile"]
    assert [each.codes for each in seat.assignments.finished()] == [LAST] * 3
    coder.press("ArrowUp")
    coder.code(FIRST)
    coder.code(FIRST)
    coder.watch()
    coder.expect_saving("saved")

    def lose_reply(route):
        route.fetch()
        route.abort()

    coder.page.route("**/clips/*/", lose_reply)
    coder.code(FIRST)
    coder.expect_saving("offline")
    coder.expect_view("waiting")  # not "finished", until the server has said so
    coder.page.unroute_all(behavior="wait")
    coder.expect_view("finished")
    seat.refresh_from_db()
    assert seat.finished == seat.assignments.coded().filter(earlier=None).count() == 6
    assert coder.page.evaluate("localStorage.length") == 0


def test_two_tabs_cannot_overwrite_each_other_unasked(sit, make_seat):
    seat = make_seat(2)
    one = sit(seat)
    work = seat.assignments.filter(token=one.token)
    other = Coder(one.page.context.new_page())
    other.page.goto(one.page.url)
    other.watch()
    other.press("2")
    other.expect_saving("saved")

    one.press("3")
    expect(one.page.locator("#conflict tbody")).to_have_text("General faceLaughterSmile")
    one.press("Enter", "Escape")
    assert work.get().draft["codes"] == {"General face": "Smile"}
    one.page.get_by_role("button", name="Use the other").click()
    one.expect_saving("saved")
    expect(one.page.locator("#form :checked")).to_have_value("Smile")

    one.press("ArrowUp")
    one.code(FIRST)
    one.expect_saving("saved")
    other.press("ArrowUp")
    other.page.context.set_offline(True)
    other.code(LAST)
    other.page.context.set_offline(False)
    other.expect_saving("refused")
    assert work.get().codes == FIRST
    other.page.get_by_role("button", name="Keep this tab’s").click()
    other.expect_saving("saved")
    assert (work.get().codes, work.get().earlier.get().codes) == (LAST, FIRST)
    expect(other.page.locator("#place")).to_have_text("Clip 2 of 2")


def test_work_waits_for_a_new_login_and_for_a_closed_round(sit, make_seat, annotator):
    annotator.user.set_password("a long password")
    annotator.user.save()
    seat = make_seat(3)
    coder = sit(seat)
    page = coder.page
    coder.watch()
    Session.objects.all().delete()
    coder.code(LAST)
    coder.press("2")
    coder.expect_saving("signed-out")
    page.get_by_role("link", name="Sign in again").click()
    page.get_by_label("Username").fill(annotator.user.username)
    page.get_by_label("Password").fill("a long password")
    coder.press("Enter")
    expect(page.locator("#place")).to_have_text("Clip 2 of 3")
    assert (seat.assignments.coded().get().codes, coder.chosen) == (LAST, ["Smile"])

    def close(closed):
        edit_round(seat.round, None, "Round 1", feeds_final=True, joint=False, closed=closed)

    coder.press("ArrowUp")
    coder.watch()
    coder.choose(FIRST)
    coder.expect_saving("saved")
    close(True)
    coder.submit()
    expect(page.locator("#refused")).to_contain_text("This round has been closed to you")
    close(False)
    page.get_by_role("button", name="Try again").click()
    coder.expect_saving("saved")
    assert seat.assignments.coded().count() == 2
    close(True)
    coder.press("1")
    page.get_by_role("button", name="Discard it").click()
    coder.expect_view("closed")
    coder.expect_saving("saved")


def test_practice_with_every_kind_of_category(
    sit, make_seat, mixed_scheme, project, coordinator, media
):
    reference = {"constructor": "Nod", "Touches": [], "Blinks": 10.0, "Tension": "Level 12"}
    clips = make_clips(project, 1, media=media)
    model = create_round(project, None, "Model", [coordinator], clips=clips, scheme=mixed_scheme)
    simulate_coding(model, coordinator, lambda clip: reference)
    seat = make_seat(1, scheme=mixed_scheme, practice=clips, pass_mark=75, silent=True)
    coder = sit(seat)
    page = coder.page
    coder.watch()
    expect(page.locator("#definition")).to_contain_text("Nod The chin <i>dips</i>.")
    coder.press("e")
    page.wait_for_function("() => document.querySelector('#example video').currentTime > 0")
    heard = "all => all.map(video => video.webkitAudioDecodedByteCount)"
    assert page.locator("video").evaluate_all(heard) == [0, 0]
    coder.press("Escape", "2", "1", "2", "ArrowDown", "9", "9", "ArrowDown", "0", "1", "Enter")
    expect(page.locator("#hint")).to_have_text("Still to code: Blinks.")
    page.keyboard.type("12,5")
    coder.submit()
    expect(page.locator("#hint")).to_have_text("1 of 4 codes match the reference.")
    expect(page.locator(".verdict")).to_have_text(
        [
            "✗ Reference: Nod",
            "✗ Reference: None of these",
            "✓ Reference: 10",
            "✗ Reference: Level 12",
        ]
    )
    assert seat.assignments.get(attempt=1).codes == {
        "constructor": "<b>Shake</b>", "Touches": ["Face", "Hair"], "Blinks": 12.5,
        "Tension": "Level 1",
    }  # fmt: skip
    coder.press("Enter")
    expect(page.locator("#pause")).to_contain_text("25% of your codes matched")
    coder.press("Enter")
    coder.watch()
    assert coder.chosen == []
    coder.press("1", "3", "4", "0", "ArrowDown", "1", "2", "Enter")
    coder.expect_view("feedback")
    coder.press("Enter")
    coder.expect_view("passed")
    coder.press("Enter")
    expect(page.locator("#place")).to_have_text("Clip 1 of 1")
    seat.refresh_from_db()
    assert (seat.scores, seat.attempt, seat.finished) == ([25, 75], 0, 0)


def test_a_clip_that_does_not_play_cannot_be_submitted(site, visit, make_seat, annotator):
    seat = make_seat(1)
    page = visit(site.url + reverse("queue", args=["pilot"]), annotator)
    page.route("**/media/", lambda route: route.abort())
    coder = Coder.from_queue(page)
    expect(page.locator("#stage")).to_contain_text("This clip will not load")
    coder.choose(FIRST)
    coder.press("Enter")
    expect(page.locator("#hint")).to_contain_text("Play the clip first")
    assert not seat.assignments.finished().exists()
    coder.press("f", "x")
    coder.submit()
    coder.expect_view("finished")
    page.unroute_all()
    coder.press("g", "1", "Enter")
    coder.watch()
    coder.press("f")
    page.get_by_role("button", name="Remove the flag").click()
    coder.expect_view("finished")
    assert (seat.assignments.coded().get().codes, seat.assignments.get().note) == (FIRST, "")
