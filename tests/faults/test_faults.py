"""What happens to real servers. One module, so that its tests share each stack's start-up."""

import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import redis
from django.db import connection

from corpus.folders import files_under
from corpus.models import Recording, Rendition, project_folder
from jobs.models import Job, State
from projects.accounts import create_api_token
from studies.recruiting import study_path
from tests.factories import client_of, make_member, make_video
from tests.faults import work
from tests.faults.traffic import TRIALS, launched, stored_verdicts
from tests.judging.bots import Bot, judged_counts, let_everyone_idle
from tests.reference import ROOT
from tests.serving import until
from tests.stacks import Embedded, Servers
from tests.visiting import import_files, sent

pytestmark = pytest.mark.slow

READY = (200, {"database": True, "writable": True, "disk": True})


@pytest.fixture
def job(project, tmp_path):
    """It is running, and goes on until the file `open` appears."""
    started = work.start(project, work.record, gate=str(tmp_path / "open"))
    work.reach(started, message="At the gate")
    yield started
    (tmp_path / "open").touch()


def readiness(stack):
    with stack.client() as client:
        assert client.get("/health/live/").status_code == 200
        reply = client.get("/health/ready/")
    return reply.status_code, reply.json()


def admin_of(stack, project):
    token = create_api_token(make_member(project, "admin").user, "tests")
    return stack.client(headers={"Authorization": f"Bearer {token}"})


def pids(stack):
    return {process.pid for process in stack.running()}


def test_killing_the_web_process_loses_nothing(stack, job, traffic, tmp_path):
    for _ in range(2):
        family = [p for web in stack.webs for p in psutil.Process(web.process.pid).children()]
        for web in stack.webs:
            web.process.kill()
            web.process.wait()
        until(lambda family=family: not any(map(is_alive, family)))  # no worker is orphaned
        stack.restart_stopped()
        traffic.goes_on()
    assert traffic.turned_away or isinstance(stack, Servers)  # whose proxy waits for a web process
    traffic.check_everything_is_stored_once()
    (tmp_path / "open").touch()
    work.skip_the_silence(job)
    work.finishes_once(job)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_worker_killed_mid_job_leaves_one_result_and_no_litter(stack, project, tmp_path):
    """Nothing is hurried here: the rescue and the sweep come on the product's own clock."""
    with admin_of(stack, project) as client:
        import_files(client, project.slug, [make_video(tmp_path / "clip.mp4")])
    first = Recording.objects.get(clip__project=project)
    job = Job.objects.create(
        project=project,
        function=f"{work.__name__}.prepare_slowly",
        arguments={"stored": str(tmp_path / "stored")},
        queue="media",
        state=State.CANCELLED,
    )
    second = Recording.objects.create(clip=first.clip, original=first.original.name, job=job)
    Job.objects.filter(pk=job.pk).update(state=State.QUEUED)
    until((tmp_path / "stored").exists)

    def stored():
        return set(files_under(project_folder(project.pk)))

    def scratch():
        return list(stack.data.glob("scratch-*"))

    assert (len(stored()), bool(scratch())) == (6 + 5, True)
    stack.worker("media").kill()
    # A killed process looks dead before its last thread has ended and it can be restarted.
    until(lambda: stack.restart_stopped() or Job.objects.get(pk=job.pk).attempt == 2)
    work.reach(job, state=State.DONE)
    second.refresh_from_db()
    assert (job.attempt, second.ready, second.duration) == (2, True, first.duration)
    until(lambda: not scratch())
    recorded = first.clip.recordings.values_list("original", *Rendition.values)
    assert stored() == {name for row in recorded for name in row}


def test_a_job_that_kills_every_worker_fails_visibly_and_blocks_no_other(stack, project):
    deadly, behind = work.start(project, work.die), work.start(project, work.record)
    for attempt in (1, 2, 3):
        until(
            lambda n=attempt: stack.restart_stopped() or Job.objects.get(pk=deadly.pk).attempt == n
        )
        work.skip_the_silence(deadly)
    until(lambda: stack.restart_stopped() or Job.objects.get(pk=deadly.pk).stopped)
    last = work.start(project, work.record)
    until(lambda: stack.restart_stopped() or not Job.objects.get(pk=last.pk).active)
    work.finishes_once(behind)
    with admin_of(stack, project) as client:
        shown = sent(client.get(f"/api/projects/{project.slug}/jobs/{deadly.pk}/"))
    assert (shown["state"], Job.objects.get(pk=deadly.pk).attempt) == ("failed", 3)
    assert "stopped 3 times" in shown["message"]


def test_repeated_messages_to_two_workers_run_each_job_once(stack, project):
    send = (
        "import django; django.setup(); from jobs import broker\n"
        "for _ in range(40): broker.work.apply_async(['general'], queue='general')"
    )
    env = stack.env | {"DJANGO_SETTINGS_MODULE": "demeanor.settings"}
    with stack.extra_worker("general"):
        with subprocess.Popen([sys.executable, "-c", send], env=env, cwd=ROOT) as sender:
            jobs = [work.start(project, work.record) for _ in range(10)]
            while sender.poll() is None:
                jobs += [work.start(project, work.record) for _ in range(3)]
                work.reach(jobs[-1], state=State.DONE)
        assert sender.returncode == 0
        for job in jobs:
            work.finishes_once(job)
    assert set(project.jobs.values_list("attempt", flat=True)) == {1}


@pytest.mark.only_on(stack=Servers)
def test_killing_postgres_loses_nothing_and_needs_no_restart(
    stack, project, job, traffic, tmp_path
):
    cookies = {"sessionid": client_of(make_member(project, "admin")).session.session_key}
    before = pids(stack)
    for _ in range(2):
        stack.postgres.kill()
        traffic.is_turned_away(503)
        assert readiness(stack) == (503, READY[1] | {"database": False})
        with stack.client(cookies=cookies) as client:
            for address in (project.get_absolute_url(), study_path(traffic.study)):
                page = client.get(address)
                assert (page.status_code, page.headers["Retry-After"]) == (503, "5")
                assert "Try again" in page.text
        stack.postgres.start()
        traffic.goes_on()
        assert readiness(stack) == READY
    (tmp_path / "open").touch()
    work.finishes_once(job)
    assert job.attempt == 1  # a long training run does not start again
    work.finishes_once(work.start(project, work.record))
    traffic.check_everything_is_stored_once()
    assert pids(stack) == before


@pytest.mark.only_on(stack=Servers)
def test_people_work_on_while_redis_is_down_or_emptied(stack, project, traffic, tmp_path):
    before = pids(stack)
    stack.redis.kill()
    with admin_of(stack, project) as client:
        imports = f"/api/projects/{project.slug}/imports/"
        upload = f"{imports}{sent(client.post(imports))['id']}"
        sent(client.put(f"{upload}/files/", params={"name": "clips.csv"}, content=b"clip\nnew\n"))
        sent(client.post(f"{upload}/read/"))
        traffic.goes_on()
        assert readiness(stack) == READY
        stack.redis.start()  # it keeps nothing
        assert until(lambda: sent(client.get(f"{upload}/"))["preview"])["added"] == 1

    busy = work.start(project, work.record, gate=str(tmp_path / "open"))
    work.reach(busy, message="At the gate")
    behind = work.start(project, work.record)
    redis.Redis.from_url(stack.redis.url).flushall()
    (tmp_path / "open").touch()
    for job in (busy, behind):
        work.finishes_once(job)
    work.finishes_once(work.start(project, work.record))
    traffic.check_everything_is_stored_once()
    assert (traffic.turned_away, pids(stack)) == ({}, before)


def test_a_full_disk_acknowledges_nothing_that_it_lost(
    stack, disk, project, job, traffic, tmp_path
):
    with admin_of(stack, project) as client:
        imports = f"/api/projects/{project.slug}/imports/"
        upload = f"{imports}{sent(client.post(imports))['id']}/files/?name=clips.csv"
        if isinstance(stack, Embedded):
            with connection.cursor() as cursor:  # or its log has room for hundreds more answers
                until(lambda: not cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0])
        webs = {web.process.pid for web in stack.webs}
        with disk.full([psutil.Process(pid) for pid in webs]):
            if disk.mounted or isinstance(stack, Embedded):  # a limit does not reach PostgreSQL
                traffic.is_turned_away(503)
            (tmp_path / "open").touch()
            status, checks = readiness(stack)
            assert (status, checks["writable"], checks["disk"]) == (503, False, not disk.mounted)
            assert client.put(upload, content=b"clip\nnew\n").is_error
            traffic.check_completion_codes()
        traffic.goes_on()
        assert readiness(stack) == READY
        sent(client.put(upload, content=b"clip\nnew\n"))
    traffic.check_everything_is_stored_once()
    work.finishes_once(job)
    assert webs <= pids(stack)


def test_of_fifty_judges_racing_for_the_last_slot_one_gets_it(stack, project):
    study = launched(project, stack.media, conditions=["audio"], target=1, idle_minutes=30)
    assert study.judges_needed == 2
    with stack.client() as client:

        def new_bot(seed):
            return Bot(lambda path, data: client.post(path, json=data), seed=seed)

        def race(first_seed):
            start = threading.Barrier(50)

            def arrive(bot):
                client.get("/health/live/")  # so that nobody waits for a connection
                start.wait(60)
                return bot.join(study.token).status_code

            bots = [new_bot(first_seed + number) for number in range(50)]
            with ThreadPoolExecutor(50) as pool:
                assert Counter(pool.map(arrive, bots)) == {200: 1, 409: 49}
            return next(bot for bot in bots if bot.token)

        def finish(bot):
            bot.wait = lambda seconds: time.sleep(0.5 * (bot.trial["kind"] != "judgment"))
            assert bot.finish()["code"] == study.completion_code
            return bot.said

        first = new_bot(0)
        first.join(study.token)
        said = finish(first)
        race(1)
        let_everyone_idle(study)  # the winner drops out, and the race is for a vacated slot
        said |= finish(race(51))
    assert (study.participants.count(), study.slots.count()) == (3, 2)
    assert stored_verdicts(study) == said
    assert judged_counts(study) == [1] * 2 * TRIALS
