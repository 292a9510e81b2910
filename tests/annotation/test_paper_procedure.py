"""The paper's procedure in a browser, from an empty Coding tab to the final codes."""

import csv
import re
from collections import Counter

import pytest
from playwright.sync_api import expect
from sklearn.metrics import cohen_kappa_score

from annotation.mumin import MUMIN
from tests.annotation.coding import careless, holders
from tests.annotation_screen.driving import Coder
from tests.factories import make_clips

NAMES = [category.name for category in MUMIN]


def click(page, name, role="link"):
    page.get_by_role(role, name=name, exact=True).first.click()


@pytest.mark.slow
def test_56_shared_then_reconciled_then_the_rest_split(
    site, visit, project, coordinator, pair, media
):
    def code_their_clips():
        for page, codes_for in zip(pages, coders, strict=True):
            page.goto(f"{site.url}/p/pilot/queue/")
            Coder.from_queue(page).code_all(codes_for)
            page.goto("about:blank")

    clips = {clip.pk: clip for clip in make_clips(project, 121, speakers=40, media=media)}
    lead = visit(f"{site.url}/p/pilot/coding/", coordinator)
    click(lead, "Follow the paper’s procedure")
    expect(lead.locator("#plan")).to_contain_text("56 coded by 2 people and 65 coded once")
    click(lead, "Create round", "button")
    expect(lead.get_by_text("65 clips are held back")).to_be_visible()

    round_ = project.rounds.get()
    coders = [careless(round_, 0.005, seed) for seed in (1, 2)]
    pages = [visit(f"{site.url}/p/pilot/queue/", member) for member in pair]
    code_their_clips()
    shared = [clips[pk] for pk, raters in holders(round_).items() if len(raters) == 2]
    assert len(shared) == 56 and round_.assignments.coded().count() == 112

    lead.reload()
    given = [[[coder(clip)[name] for clip in shared] for coder in coders] for name in NAMES]
    kappa = sum(cohen_kappa_score(*both) for both in given) / len(NAMES)
    expect(lead.locator("#agreement .lead")).to_contain_text(f"Cohen's κ was {kappa:.2f}")
    expect(lead.locator("#agreement img")).to_have_count(2)
    click(lead, "Reconcile")
    click(lead, "Lock the finished clips", "button")
    expect(lead.get_by_text("Shared clips locked: 56")).to_be_visible()

    # By keyboard alone, Ann gives way to Bo every time.
    disputed = {clip for clip in shared if coders[0](clip) != coders[1](clip)}
    assert len(disputed) > 1
    ann = pages[0]
    ann.goto(f"{site.url}/p/pilot/queue/")
    click(ann, "Reconcile them")
    click(ann, "Start deciding")
    ann.wait_for_url("**/reconcile/*/")
    expect(ann.locator(".dispute input").first).to_be_focused()
    with ann.expect_navigation():  # the page that is skipped says the same as the next
        ann.keyboard.press("s")
    for left in range(len(disputed), 0, -1):
        expect(ann.get_by_role("link", name="to decide")).to_contain_text(
            re.compile(rf"\b{left} clip")
        )
        expect(ann.locator("video")).to_have_js_property("videoWidth", 160)
        with ann.expect_navigation():
            ann.keyboard.type("2" * ann.locator(".dispute").count() + "nseen 2 times")
            ann.keyboard.press("Enter")
    expect(ann.get_by_text("There is nothing to decide")).to_be_visible()
    assert set(project.resolutions.values_list("clip", "note")) == {
        (clip.pk, "seen 2 times") for clip in disputed
    }

    lead.goto(site.url + round_.get_absolute_url())
    click(lead, "Release the rest")
    click(lead, "Release the rest", "button")
    expect(lead.get_by_text("65 more clips")).to_be_visible()
    code_their_clips()
    lead.reload()
    click(lead, "Export codes")
    with lead.expect_download() as download:
        click(lead, "Final codes, Wide, CSV", "button")

    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        exported = {row["clip"]: {x: row[x] for x in NAMES} for row in csv.DictReader(file)}
    raters, bo = holders(round_), pair[1].rater.pk
    assert exported == {clip.name: coders[bo in raters[pk]](clip) for pk, clip in clips.items()}
    alone = Counter(rater for each in raters.values() if len(each) == 1 for rater in each)
    assert sorted(alone.values()) == [32, 33]
