import csv
import io
import json

import docx
import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import escape

from jobs.models import Job
from jobs.queue import cancel
from scoring.freshness import OUTRUN
from scoring.running import run_now
from tests.factories import client_of, make_clips
from tests.scoring.reports.examples import AWKWARD, ONE_LABEL
from tests.scoring.routes import stored_example

RESULTS, API = "/p/pilot/results/", "/api/projects/pilot/analyses/"


@pytest.fixture
def client(coordinator, tally):
    return client_of(coordinator)


def rows_of(response):
    return list(csv.reader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


def test_from_form_to_report(client, run_jobs):
    waiting = client.post(f"{RESULTS}new/tally/", {"truth": "truthful", "seed": 1}).url
    assert "<progress" in client.get(waiting).text
    assert "<progress" in client.get(RESULTS).text
    run_jobs()
    page = client.get(waiting, follow=True).text
    assert "2 of 4 clips." in page
    assert OUTRUN.text not in page
    assert "2 of 4 clips." in client.get(RESULTS).text


def test_a_failed_run_gives_its_cause_and_keeps_the_settings(client, project, run_jobs):
    project.clips.all().delete()
    waiting = client.post(f"{RESULTS}new/tally/", {"truth": "truthful", "seed": 42}).url
    run_jobs()
    failed = client.get(waiting)
    assert "Add some clips first." in failed.text
    form = client.get(failed.context["settings_address"]).text
    assert 'value="truthful" selected' in form
    assert 'value="42"' in form


def test_users_text_stays_text_and_undefined_has_its_reason(client, project):
    page = client.get(stored_example(project, "tally").get_absolute_url()).text
    assert all(escape(text) in page for text in AWKWARD[:4])
    assert "<script>x" not in page
    assert "undefined<sup>a</sup>" in page
    assert f"<sup>a</sup>&nbsp;{ONE_LABEL}" in page


def test_an_outrun_report_says_so_on_its_page_and_in_its_files(client, project, run_jobs):
    analysis = run_now(project, "tally")
    address = analysis.get_absolute_url()

    def word_text():
        assert client.get(f"{address}download/docx/").url.endswith("/wait/")
        run_jobs()
        document = docx.Document(io.BytesIO(client.get(f"{address}download/docx/").getvalue()))
        return " ".join(paragraph.text for paragraph in document.paragraphs)

    assert OUTRUN.text not in word_text()
    make_clips(project, 2)
    assert OUTRUN.text in word_text()
    assert OUTRUN.text in client.get(f"{address}download/csv/").getvalue().decode()
    assert "out-of-date" in client.get(f"{address}tables/1.csv")["Content-Disposition"]
    assert "Data has changed" in client.get(RESULTS).text
    assert "Run again" in client.get(address).text

    waiting = client.post(f"{address}rerun/").url
    run_jobs()
    assert "3 of 6 clips." in client.get(waiting, follow=True).text
    assert "Open the newer result" in client.get(address).text


def test_the_page_does_not_wait_for_its_charts(client, project, run_jobs):
    address = run_now(project, "tally").get_absolute_url()
    assert "Drawing" in client.get(address).text
    assert client.get(f"{address}charts/").status_code == 204
    run_jobs()
    assert "charts/1.svg" in client.get(f"{address}charts/").text
    assert "charts/1.svg" in client.get(address).text
    assert b"<svg" in client.get(f"{address}charts/1.svg").content
    assert Job.objects.count() == 2


def test_a_table_as_csv_is_marked_simulated_and_holds_no_formula(client, project):
    project.simulated = True
    project.save()
    response = client.get(f"{stored_example(project, 'tally').get_absolute_url()}tables/2.csv")
    assert 'filename="simulated-' in response["Content-Disposition"]
    header, first, *_ = rows_of(response)
    assert (header[-1], first) == ("simulated", ["'=HYPERLINK(1)", "1200", "yes"])


def test_a_cell_opens_the_clips_behind_it(client, project):
    address = run_now(project, "tally").get_absolute_url()
    kept, deleted = project.clips.filter(truth="deceptive").order_by("pk")
    deleted.delete()
    assert f"{address}tables/1/1/2/" in client.get(address).text
    page = client.get(f"{address}tables/1/1/2/").text
    assert f'href="{kept.get_absolute_url()}"' in page
    assert deleted.name in page
    assert "secret_truth" not in page


def test_what_a_report_lacks_is_not_found(client, project):
    address = run_now(project, "tally").get_absolute_url()
    missing = "tables/0.csv tables/2.csv tables/1/1/1/ tables/1/0/2/ tables/1/9/2/ charts/9.svg"
    for part in [*missing.split(), "download/odt/", "download/csv/wait/"]:
        assert client.get(address + part).status_code == 404, part
    assert client.get(f"{RESULTS}new/astrology/").status_code == 404


@pytest.mark.parametrize("address", [RESULTS, API])
def test_a_list_takes_no_more_queries_as_it_grows(client, project, address):
    counts = []
    for seeds in (range(1), range(1, 5)):
        for seed in seeds:
            run_now(project, "tally", {"seed": seed})
        with CaptureQueriesContext(connection) as queries:
            client.get(address)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_api_runs_reads_and_downloads(client, project, run_jobs):
    [kind] = [kind for kind in client.get(f"{API}kinds/").json() if kind["name"] == "tally"]
    assert kind["settings"]["truth"]["choices"] == {"deceptive": "Lies", "truthful": "Truths"}
    started = client.post(f"{API}kinds/tally/", {"heading": ContentFile(b"Sent", name="a.txt")})
    assert (started.status_code, started.json()["analysis"]) == (202, None)
    run_jobs()
    ended = client.get(f"{API}runs/{started.json()['id']}/").json()
    one = f"{API}{ended['analysis']}/"
    record = json.loads(client.get(one).getvalue())
    assert (record["result"]["count"], record["stale"]) == (2, False)
    assert record["report"]["sections"][0]["title"] == "Sent"
    assert client.get(f"{one}predictions/").json()["count"] == 4
    assert rows_of(client.get(f"{one}tables/1.csv")) == [["Truth", "Clips"], ["deceptive", "2"]]
    assert len(client.get(f"{one}tables/1/1/2/").json()["clips"]) == 2

    assert client.get(f"{one}download/pdf/").status_code == 202
    run_jobs()
    assert client.get(f"{one}download/pdf/").getvalue().startswith(b"%PDF")
    cancel(Job.objects.get(pk=client.get(f"{one}download/xlsx/").json()["id"]))
    assert client.get(f"{one}download/xlsx/").status_code == 409

    make_clips(project, 2)
    assert client.post(f"{one}rerun/").status_code == 202
    run_jobs()
    assert [each["stale"] for each in client.get(API).json()["results"]] == [False, True]


def test_the_api_names_a_bad_setting(client):
    response = client.post(f"{API}kinds/tally/", {"seed": -1}, content_type="application/json")
    assert (response.status_code, list(response.json())) == (400, ["seed"])
