"""The reconciliation page's player, in a real browser."""

from django.urls import reverse
from playwright.sync_api import expect

from annotation.reconciliation import lock_clips
from tests.annotation.coding import disputed_round

FOLLOW_FRAMES = """video => (function ask() {
    video.requestVideoFrameCallback((_, { mediaTime }) => {
        video.dataset.frame = Math.round(mediaTime * video.dataset.frameRate);
        ask();
    });
})()"""


def test_each_key_press_shows_the_next_frame(site, visit, project, pair, clips):
    round_ = disputed_round(project, pair, clips=clips[:1], joint=True)
    lock_clips(project, None)
    token = round_.assignments.get(rater__member=pair[0]).token
    page = visit(site.url + reverse("case", args=[project.slug, token]), pair[0])
    video = page.locator("video")
    expect(video).to_have_js_property("videoWidth", 160)
    video.evaluate(FOLLOW_FRAMES)
    page.keyboard.type(",r")
    for key, frames in ((".", range(1, 10)), (",", range(8, -1, -1))):
        for frame in frames:
            page.keyboard.press(key)
            expect(video).to_have_attribute("data-frame", str(frame))
