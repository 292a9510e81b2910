"""A withdrawal takes only the imports that may name its speaker, and says so on their pages."""

import io
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from django.core.files.base import ContentFile
from django.db import connection

from annotation.exchange import uploaded as codes
from corpus import uploads
from corpus.mentions import Search
from corpus.outcomes import uploaded as outcomes
from jobs.queue import enqueue
from projects import limits
from studies.imports import uploaded as judgments
from tests.factories import client_of, make_clips
from tests.judging.dumping import database_text
from tests.recording.speaking import Speaker, recording_study
from workflow import uploaded


def send_every_kind(admin, clip, speaker):
    project = admin.project

    def table(text):
        return ContentFile(text.encode(), f"{clip}.csv")

    def files(kind, text):
        upload = project.uploads.create(kind=kind)
        uploads.receive(upload, f"{clip}.csv", io.BytesIO(text.encode()), 0, None)
        uploaded.start_reading(upload)
        return upload

    verdicts = table(f"judge,clip,verdict\nj,{clip},lie\n")
    return [
        judgments.receive(admin, verdicts, name="", condition="text", confidence=[]),
        outcomes.receive(project, table(f"speaker,Age\n{speaker},30\n"), "other", ""),
        codes.begin(project, [table(f"clip,Nod\n{clip},1\n")]),
        files("clips", f"clip,topic\n{clip},Work\n"),
        files("signals", "time,bvp\n0,1\n0.1,2\n"),
    ]


def test_other_imports_go_on_and_the_rest_say_why_they_stopped(
    project, admin, run_jobs, django_capture_on_commit_callbacks, monkeypatch
):
    monkeypatch.setattr("workflow.erasure.rebuild_database", lambda: None)
    (other,) = make_clips(project, 1)
    speaker = Speaker(recording_study(project, prompts=1)).finish()
    code = speaker.participant.speaker.code
    run_jobs()
    theirs = send_every_kind(admin, f"{code}-01", code)
    unrelated = send_every_kind(admin, other.name, other.speaker.code)
    run_jobs()
    unrelated[0].refresh_from_db()
    judgments.confirm(unrelated[0], admin)
    with django_capture_on_commit_callbacks(execute=True):
        assert speaker.client.delete(speaker.address).status_code == 204
    run_jobs()

    assert code not in database_text()
    for upload in theirs:
        assert "Its files were deleted" in client_of(admin).get(upload.get_absolute_url()).text
        assert not upload.folder.exists()
    for upload in unrelated:
        upload.refresh_from_db()
    assert unrelated[0].study_id and all(upload.preview for upload in unrelated[1:])


def zipped(name, content):
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "found"),
    [
        ("a.csv", b"speaker\nR3-P008\n", False),
        ("a.csv", "speaker\nr3-p007\n".encode("utf-16"), True),
        ("a.csv", b" " * (limits.MB - 3) + b"R3-P007", True),
        ("a.zip", zipped("b.xlsx", zipped("strings.xml", b"<t>R3-P007</t>" * 9)), True),
        ("a.zip", zipped("b.xlsx", zipped("strings.xml", b"<t>R3-P008</t>" * 9)), False),
        ("a.zip", zipped("b.csv", b"nobody")[:-9], True),
        ("a.zip", zipped("R3-P007.mp4", b""), True),
        ("a.mp4", b"R3-P007", False),
    ],
    ids=range(8),
)
def test_a_name_is_found_however_a_file_was_saved(name, content, found):
    assert Search(["R3-P007"]).may_occur_in(name, partial(io.BytesIO, content)) == found
    assert Search(["Zoë"]).may_occur_in("a.csv", partial(io.BytesIO, b"clip"))


FINISHING = threading.Event()


def store_slowly(run):
    with run.finishing():
        FINISHING.set()
        time.sleep(0.5)
        run.project.hold()


@pytest.mark.django_db(transaction=True)
def test_it_does_not_deadlock_with_an_import_that_is_being_stored(project, run_jobs, monkeypatch):
    monkeypatch.setattr("jobs.running.import_string", lambda path: store_slowly)
    speaker = Speaker(recording_study(project, prompts=1))
    speaker.take().send(0, b"one")
    job = enqueue(project, "Import", "")
    project.judgment_uploads.create(file_name=project.speakers.get().code, options={}, storing=job)
    errors = []
    monkeypatch.setattr("jobs.running.logger.exception", lambda *told: errors.append(told))

    def work():
        with closing(connection):
            run_jobs()

    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work)
        assert FINISHING.wait(60)
        assert speaker.client.delete(speaker.address).status_code == 204
        working.result()
    assert not errors
