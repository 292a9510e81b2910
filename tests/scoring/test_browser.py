import docx
from playwright.sync_api import expect

from studies.exclusion import decide
from tests.scoring.studies import accuracy, whole_study


def test_a_coordinator_runs_reads_and_downloads_a_report(site, visit, project, coordinator):
    study, answers = whole_study(project)
    page = visit(f"{site.url}/p/pilot/results/", coordinator)
    page.get_by_role("link", name="Humans versus machine").click()
    page.get_by_role("button", name="Run").click()

    expected = f"{accuracy(answers, judge='prolific-3', condition='audio'):.1%}"
    row = page.locator("#table-1").get_by_role("row", name="J003")
    expect(row.get_by_role("cell").nth(1)).to_contain_text(expected)
    chart = page.locator("#figure-1 img")
    chart.scroll_into_view_if_needed()
    assert chart.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
    expect(page.locator("[hx-get$='/charts/']")).to_have_count(0)

    report = page.url
    count = page.locator("#table-4 tbody a").first
    clips = int(count.inner_text())
    count.click()
    expect(page.get_by_role("link", name="secret_")).to_have_count(clips)

    decide(study.participants.get(number=1), None, "exclude", "knew the speakers")
    page.goto(report)
    expect(page.get_by_text("data has changed")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Word").click()
    with download.value.path().open("rb") as file:
        document = docx.Document(file)
    assert "out-of-date" in download.value.suggested_filename
    assert document.tables[0].rows[3].cells[2].text.startswith(expected)
