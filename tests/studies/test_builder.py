"""A coordinator's whole job, in Chromium."""

import csv

from playwright.sync_api import expect

from studies.models import Study
from tests.factories import make_clips
from tests.judging.driving import consent, on_screen
from tests.studies.running import judge


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def open_page(page, name):
    page.get_by_role("navigation", name="Study").get_by_role("link", name=name).click()


def save(page):
    press(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("Saved")


def test_a_study_is_built_launched_watched_and_exported(
    site, visit, project, admin, media, tmp_path
):
    clips = make_clips(project, 5, media=media)
    page = visit(f"{site.url}/p/{project.slug}/studies/", admin)
    page.get_by_role("link", name="New study").click()
    page.get_by_label("Name").fill("Pilot")
    press(page, "Create study")

    open_page(page, "Design")
    page.get_by_label("One condition per judge").check()
    page.get_by_label("Silent video", exact=True).uncheck()
    page.get_by_label("Full video", exact=True).uncheck()
    page.get_by_label("Judgments of each clip").fill("1")
    save(page)
    open_page(page, "Clips")
    page.get_by_role("radiogroup", name=clips[0].name).get_by_label("Practice").check()
    save(page)

    open_page(page, "Questions")
    page.get_by_role("link", name="Add a question").click()
    page.get_by_label("Question", exact=True).fill("Your field?")
    page.get_by_label("Once, at the end").check()
    expect(page.get_by_label("Options", exact=True)).to_be_hidden()
    page.get_by_label("One of several options").check()
    page.get_by_label("Options", exact=True).fill("Law")
    press(page, "Save")
    expect(page.get_by_text("Give at least two options")).to_be_visible()
    expect(page.get_by_label("Question", exact=True)).to_have_value("Your field?")
    page.get_by_label("Options", exact=True).fill("Law\nOther")
    save(page)
    open_page(page, "Wording")
    page.get_by_label("Instructions", exact=True).fill("Bitte genau lesen.")
    save(page)

    open_page(page, "Overview")
    expect(page.locator(".figures dd")).to_have_text(["4", "4", "3 min", "2"])
    with page.context.expect_page() as opened:
        press(page, "Preview")
    preview = opened.value
    consent(preview)
    expect(preview.get_by_text("Bitte genau lesen.")).to_be_visible()
    assert on_screen(preview).participant.preview
    preview.close()

    press(page, "Launch")
    link, study = page.get_by_label("Study link").input_value(), Study.objects.get()
    assert link == f"{site.url}/s/{study.token}/"
    judge(study), judge(study, right=False)
    expect(page.locator("#live")).to_contain_text("has all the judges it needs")
    open_page(page, "Design")
    expect(page.get_by_label("Judgments of each clip")).to_be_disabled()

    open_page(page, "Participants")
    page.get_by_role("link", name="J002").click()
    page.get_by_label("Exclude", exact=True).check()
    page.get_by_label("Reason").fill("knew the cases")
    save(page)
    open_page(page, "Data")
    with page.expect_download() as download:
        press(page, "Long, CSV")
    download.value.save_as(table := tmp_path / "long.csv")
    rows = csv.DictReader(table.read_text("utf-8-sig").splitlines())
    assert [row["correct"] for row in rows if row["analysed"] == "1"] == ["1"] * 4

    page.get_by_role("link", name="Studies").first.click()
    page.get_by_role("link", name="Import judgments").click()
    page.get_by_label("Table").set_input_files(table)
    press(page, "Preview")
    press(page, "Import 4 judgments")
    expect(page.get_by_role("heading", level=1)).to_have_text("long Imported")
