import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from tests.factories import client_of, make_clips
from tests.signals.making import attach, breathing, pulse, stored, write

# Where the cursor is on the first lane, as a share of its width. Nothing else up there is dark.
CURSOR = """() => {
  const canvas = document.querySelector("#signals canvas");
  const row = canvas.getContext("2d").getImageData(0, 0, canvas.width, 1).data;
  return row.findIndex((red, at) => at % 4 === 0 && red < 60 && row[at + 3] > 100)
    / 4 / canvas.width;
}"""


@pytest.mark.slow
def test_map_cut_import_and_follow_the_plot(site, visit, project, admin, media, tmp_path):
    plain, filmed = make_clips(project, 1)[0], make_clips(project, 1, media=media)[0]
    attach(filmed, breathing(seconds=2))
    wave = pulse(seconds=60).values
    wave[64 * 12 : 64 * 14] = np.nan
    write(tmp_path, {"long.csv": "<b>ch1;marks\n" + "".join(f"{v:.3f};0\n" for v in wave)})

    page = visit(f"{site.url}/p/pilot/signals/imports/", admin)
    page.get_by_label("Choose files").set_input_files(tmp_path / "long.csv")
    page.get_by_label("What <b>ch1 holds").select_option("pulse")
    for label, typed in {"Clip": plain.name, "Start": "0:10", "End": "30"}.items():
        page.get_by_label(f"{label} of cut 1").fill(typed)
    page.get_by_role("button", name="Update the preview").click()
    expect(page.get_by_text("How many samples a second")).to_be_visible()
    expect(page.get_by_role("button", name="Import the signals")).to_have_count(0)
    page.get_by_label("Samples a second").fill("fast")
    page.keyboard.press("Enter")
    expect(page.get_by_text("“fast” is not a rate")).to_be_visible()
    page.get_by_label("Samples a second").fill("32")
    page.keyboard.press("Enter")
    expect(page.get_by_text("32 Hz, given")).to_be_visible()
    page.get_by_label("Samples a second").fill("64")
    page.get_by_role("button", name="Import the signals of 1 clip").click()
    expect(page.get_by_text("64 Hz, given")).to_be_visible()
    assert (plain.name, "pulse") not in stored(project)
    assert Axe().run(page).violations_count == 0
    page.get_by_role("button", name="Import the signals of 1 clip").click()
    page.get_by_role("link", name="See the signals").click()

    page.get_by_role("link", name=plain.name).click()
    expect(page.locator("#signals .badge")).to_have_text(["1 gap (2 s)", *["Missing"] * 3])
    expect(page.locator("[data-value=pulse]")).to_have_text(f"{round(wave[640], 3):g}")
    page.get_by_role("slider", name="Time").fill("3")
    expect(page.locator("[data-value=pulse]")).to_have_text("no value")
    assert abs(page.evaluate(CURSOR) - 3 / 20) < 0.01
    page.get_by_role("button", name="Play").click()
    page.wait_for_function(f"() => ({CURSOR})() > 0.17")
    assert Axe().run(page).violations_count == 0

    page.goto(site.url + filmed.get_absolute_url())
    page.wait_for_function("() => document.querySelector('video').readyState > 0")
    page.evaluate("document.querySelector('video').currentTime = 0.5")
    page.wait_for_function(f"() => Math.abs(({CURSOR})() - 0.25) < 0.01")
    lane = page.get_by_role("img", name="Respiration over time")
    lane.click(position={"x": 0.4 * lane.bounding_box()["width"], "y": 20})
    assert abs(page.evaluate("document.querySelector('video').currentTime") - 0.8) < 0.02


def test_each_kind_of_waiting_upload_is_listed_on_its_own_page(project, admin):
    read = project.jobs.create(state="done")
    clips, signals = (project.uploads.create(kind=x, reading=read) for x in ("clips", "signals"))
    for route, own, other in ("new-import", clips, signals), ("new-signal-import", signals, clips):
        page = client_of(admin).get(reverse(route, args=[project.slug])).text
        assert str(own.pk) in page and str(other.pk) not in page
