"""A result that is stored in parts reads, everywhere, as one that is stored whole."""

import io
import json
import re
from zipfile import ZipFile

import pytest
from django.db import transaction
from django.urls import reverse

from jobs.queue import enqueue
from scoring.documents import report_of
from scoring.models import Analysis, Part
from scoring.reports import outlines
from scoring.running import ANALYSE, run_now
from studies.erasure import erase
from tests.factories import client_of, make_clips
from tests.scoring.studies import code, judge
from workflow.archive.clips import Extras
from workflow.archive.contents import export_archive

CLIPS = 48
CLOCK = re.compile(r'Computed on .*? with seed|"created_at": ".*?"|"id": \d+')


@pytest.fixture
def study(project):
    clips = make_clips(project, CLIPS, speakers=24)
    code(project, clips)
    return judge(project, clips, judges=2)[0]


@pytest.fixture
def cut(monkeypatch):
    def from_now_on():
        monkeypatch.setattr(outlines, "HEAD", CLIPS - 7)
        monkeypatch.setattr(outlines, "PART", 3)

    return from_now_on


def everything_about(analysis, client):
    def text(route, *more):
        address = reverse(route, args=["pilot", analysis.pk, *more])
        return client.get(address).getvalue().decode("utf-8-sig")

    numbers = range(1, len(report_of(analysis).tables()) + 1)
    found = [text("api-analysis"), text("analysis-download", "csv")]
    found += [text("analysis-table", number) for number in numbers]
    found += re.findall("<tbody>.*?</tbody>", text("analysis"), re.DOTALL)
    for clip in analysis.predictions.order_by("-clip").values_list("clip", flat=True)[:1]:
        found += re.findall("<tbody>.*?</tbody>", text("clip-score", clip), re.DOTALL)
    packed = client.post(reverse("api-archive", args=["pilot"])).getvalue()
    archive = ZipFile(io.BytesIO(packed))
    found += [archive.read(name).decode() for name in archive.namelist() if "/results/" in name]
    return [CLOCK.sub("", each).replace(f"/results/{analysis.pk}/", "") for each in found]


@pytest.mark.parametrize("kind", ["judges", "training"])
def test_pages_downloads_and_the_archive_are_the_same(project, study, coordinator, cut, kind):
    client = client_of(coordinator)
    with transaction.atomic():
        analysis = run_now(project, kind)
        assert not Part.objects.exists()
        result, expected = analysis.result, everything_about(analysis, client)
        transaction.set_rollback(True)
    cut()
    analysis = run_now(project, kind)
    assert analysis.parts.count() > 3
    assert json.dumps(analysis.result) == json.dumps(result)
    assert everything_about(analysis, client) == expected


def test_an_erasure_takes_the_parts_too(project, study, cut):
    cut()
    assert run_now(project, "judges").parts.exists()
    erase(study.participants.first())
    assert Analysis.objects.get().result == {} and not Part.objects.exists()


def test_refreshes_leave_the_result_that_an_archive_is_reading(project, study, cut, run_jobs):
    cut()
    analysis = run_now(project, "judges")
    Analysis.objects.update(kept=False)  # as a refresh leaves it
    packed, chunks = b"", export_archive(project, None, Extras())
    while b"record.json" not in packed:
        packed += next(chunks)
    for clip in project.clips.all()[:2]:
        project.clips.filter(pk=clip.pk).update(truth="")
        arguments = {"kind": "judges", "parameters": analysis.parameters, "refresh_for": ""}
        enqueue(project, "Refresh", ANALYSE, arguments)
        run_jobs()
    assert Analysis.objects.latest("pk").pk == analysis.pk + 2
    archive = ZipFile(io.BytesIO(packed + b"".join(chunks)))
    record = next(name for name in archive.namelist() if name.endswith("record.json"))
    assert json.loads(archive.read(record))["id"] == analysis.pk
