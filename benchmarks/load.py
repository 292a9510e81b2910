"""Crowds of judges on both stacks while the workers are busy, and what one more worker gains.

Linux only. The second stack needs PostgreSQL, Redis, Caddy and docker-compose's own program.
"""

import os
import random
import resource
import statistics
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import av
import numpy as np
import psutil
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import connection, transaction

from benchmarks.harness import Figure, seconds
from benchmarks.judges import (
    ARRIVAL_SECONDS,
    CLIP_SECONDS,
    RUN_SECONDS,
    TRIAL_SECONDS,
    Browser,
    Judge,
    Tally,
    crowd,
)
from corpus.models import Recording, Transcript
from jobs.models import ACTIVE, Job, Queue, State
from jobs.queue import cancel, enqueue_batch
from projects.models import Project
from projects.refusal import Conflict
from scoring.running import start_analysis
from studies.building import create_study, launch
from studies.models import Study
from tests.factories import make_clips, make_project, stored_media
from tests.faults.traffic import stored_verdicts
from tests.serving import until
from tests.stacks import Embedded, Servers, Stack

TRIALS, TRANSCODES = 20, 16
STIMULUS_BYTES = 1_400_000  # the mean of the trial corpus's videos, which last 28 s on average


def figures() -> Iterator[Figure]:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with site(Embedded) as stack:
        yield from under_load(stack, "Embedded", 500, p95_at_most=100)
        yield from costs(stack)
    with site(Servers) as stack:
        yield from under_load(stack, "PostgreSQL, Redis, HTTPS, 2 web processes", 1000)
        yield from costs(stack)
        yield from a_second_worker(stack)


@contextmanager
def site(kind: type[Stack]) -> Iterator[Any]:
    with tempfile.TemporaryDirectory() as name, kind(folder := Path(name)) as stack:
        rate = STIMULUS_BYTES * 8 // CLIP_SECONDS
        stimulus = video(folder / "stimulus.mp4", "libx264", (160, 120), CLIP_SECONDS, rate)
        stack.media = stored_media(folder, stimulus)
        with video(folder / "old.avi", "mpeg4", (1280, 720), 2, 4_000_000).open("rb") as file:
            stack.unplayable = default_storage.save("fixtures/unplayable", File(file))
        with stack.client() as client:
            for _ in range(10):  # a process loads its views at its first request
                client.get("/health/ready/").raise_for_status()
        yield stack


def video(path: Path, codec: str, size: tuple[int, int], length: int, bit_rate: int) -> Path:
    """A drifting pattern with grain, and a hiss. `bit_rate` is for both together."""
    (width, height), noise = size, np.random.default_rng(1)
    pattern = noise.integers(200, size=(height // 8, width // 8, 3), dtype=np.uint8)
    pattern = pattern.repeat(8, axis=0).repeat(8, axis=1)
    with av.open(path, "w") as container:
        shape = {"width": width, "height": height, "pix_fmt": "yuv420p"}
        picture = container.add_stream(codec, 25, bit_rate=bit_rate - 64_000, **shape)
        sound = container.add_stream("aac", 16_000, layout="mono", bit_rate=64_000)
        for index in range(25 * length):
            grain = noise.integers(40, size=(height, width, 1), dtype=np.uint8)
            frame = av.VideoFrame.from_ndarray(np.roll(pattern, index, axis=1) + grain, "rgb24")
            container.mux(picture.encode(frame))
        hiss = noise.uniform(-0.3, 0.3, (1, 16_000 * length)).astype(np.float32)
        samples = av.AudioFrame.from_ndarray(hiss, "fltp", "mono")
        samples.sample_rate, samples.pts = 16_000, 0
        container.mux([*picture.encode(), *sound.encode(samples), *sound.encode()])
    return path


def launched(stack: Any, slug: str, **settings: Any) -> Study:
    """All four conditions, in equal shares."""
    make_clips(project := make_project(slug), 120, media=stack.media)
    study = create_study(project, None, slug, clips_per_judge=TRIALS, **settings)
    launch(study, None)
    return study


def under_load(
    stack: Any, label: str, size: int, p95_at_most: float | None = None
) -> Iterator[Figure]:
    study = launched(stack, "crowd")
    with busy_workers(stack) as samples, cpu_seconds(stack) as used:
        judges, tally = crowd(stack, study, size)
    said = {answer for judge in judges for answer in judge.said.items()}
    wrong = said ^ set(stored_verdicts(study).items())
    at_work = study.participants.filter(position__gt=0).count()
    yield Figure(f"{label}: judges at work", at_work, at_least=size)
    yield Figure("  they arrive, with empty caches, within", ARRIVAL_SECONDS, "s")
    yield Figure("  each then answers, and preloads a trial, every", TRIAL_SECONDS, "s")
    yield Figure(f"  requests in {RUN_SECONDS} s", sum(map(len, tally.seconds.values())))
    yield Figure(f"  errors {dict(tally.errors) or ''}", tally.errors.total(), at_most=0)
    yield Figure(f"  verdicts lost, altered or invented, of {len(said):,}", len(wrong), at_most=0)
    answers = statistics.quantiles(tally.seconds["answer"], n=100)
    yield Figure("  answer, median", 1000 * answers[49], "ms")
    yield Figure("  answer, 95th percentile", 1000 * answers[94], "ms", at_most=p95_at_most)
    yield Figure("  answer, 99th percentile", 1000 * answers[98], "ms")
    for kind, name in (("consent", "consent and first trial, each"), ("media", "whole recording")):
        p95 = statistics.quantiles(tally.seconds[kind], n=20)[-1]
        yield Figure(f"  {name}, 95th percentile", 1000 * p95, "ms")
    yield Figure("  media sent", sum(tally.sizes["media"]) / 1e6 / RUN_SECONDS, "MB/s")
    for queue, work in ((Queue.MEDIA, "a transcode"), (Queue.GENERAL, "a training run")):
        share = 100 * statistics.mean(queue in running for running in samples)
        yield Figure(f"  {work} was in progress", share, "%", at_least=90)
    yield Figure("  jobs that failed", Job.objects.filter(state=State.FAILED).count(), at_most=0)
    for part, cpu in used.items():
        yield Figure(f"  CPU of the {part}", cpu / RUN_SECONDS, "cores")


@contextmanager
def busy_workers(stack: Any) -> Iterator[list[set[str]]]:
    """Keeps two queues supplied. Gives, for each second, the queues that had a job running."""
    project, chance = make_project("busy"), random.Random(1)
    make_clips(project, 400, speakers=100)
    texts = list(Transcript.objects.filter(clip__project=project))
    for each in texts:
        each.text = " ".join(f"word{int(chance.paretovariate(0.4))}" for _ in range(70))
    Transcript.objects.bulk_update(texts, ["text"])
    samples, over = [], threading.Event()

    def supply() -> set[str]:
        jobs = set(project.jobs.filter(state__in=ACTIVE).values_list("queue", "state"))
        if (Queue.MEDIA, State.QUEUED) not in jobs:
            transcodes(stack, project, 3)
        if (Queue.GENERAL, State.QUEUED) not in jobs:
            training = {"model": "forest", "seed": chance.randrange(10**6)}
            start_analysis(project, "training", training)
        return {queue for queue, state in jobs if state == State.RUNNING}

    def keep_supplying() -> None:
        while not over.wait(1):
            samples.append(supply())
        connection.close()

    until(lambda: supply() == {Queue.MEDIA, Queue.GENERAL})
    (supplier := threading.Thread(target=keep_supplying)).start()
    try:
        yield samples
    finally:
        over.set()
        supplier.join()
        for job in project.jobs.filter(state__in=ACTIVE).order_by("-pk"):
            with suppress(Conflict):
                cancel(job)


def transcodes(stack: Any, project: Project, number: int) -> None:
    clip = project.clips.first()
    with transaction.atomic():
        titles = ["Transcode"] * number
        for job in enqueue_batch(project, titles, "corpus.media.preparation.prepare", Queue.MEDIA):
            Recording.objects.create(clip=clip, original=stack.unplayable, job=job)


@contextmanager
def cpu_seconds(stack: Any) -> Iterator[Counter[str]]:
    """By part of the site, filled in when the block ends."""
    parts = {
        "web processes": [psutil.Process(web.process.pid) for web in stack.webs],
        "workers": [stack.worker(queue) for queue in Queue.values],
        "load generator": [psutil.Process()],
    }
    if isinstance(stack, Servers):
        parts["proxy"] = [psutil.Process(stack.processes["proxy"].process.pid)]
        parts["database"] = [psutil.Process(stack.postgres.process.pid)]

    def read() -> Counter[str]:
        spent = Counter({part: sum(map(_cpu, own)) for part, own in parts.items()})
        for server in parts.get("database", []):
            ended = server.cpu_times()
            spent["database"] += sum(map(_cpu, server.children()))
            spent["database"] += ended.children_user + ended.children_system
        return spent

    used: Counter[str] = Counter()
    used.subtract(read())
    yield used
    used.update(read())


def _cpu(process: psutil.Process) -> float:
    with suppress(psutil.NoSuchProcess):
        return sum(process.cpu_times()[:2])
    return 0


def costs(stack: Any, people: int = 30) -> Iterator[Figure]:
    """What sizing a server needs. CPU time hardly depends on what else the machine is doing."""
    study, tally = launched(stack, "costs", allow_seeking=True), Tally()
    judges = [Judge(Browser(stack, number, tally), number) for number in range(people)]

    def cost(name: str, kind: str, step: Callable[[Judge], object], turns: int) -> Iterator[Figure]:
        before = len(tally.sizes[kind])
        with cpu_seconds(stack) as used:
            for judge in judges * turns:
                step(judge)
        times = people if kind == "page" else len(tally.sizes[kind]) - before
        for part in ("web processes", "proxy", "database"):
            if part in used:
                yield Figure(f"  CPU for {name}: {part}", 1000 * used[part] / times, "ms")

    def fetch(judge: Judge) -> None:
        for trial in judge.state["trials"]:
            if "media" in trial:
                judge.browser.request("media", trial["media"]["address"])

    def answer(judge: Judge) -> None:
        """Only text has a least reading time, and these trials were issued long enough ago."""
        judge.send(judge.report())

    size = database_bytes()
    yield from cost("an arrival, with its pages and scripts", "page", lambda j: j.arrive(study), 1)
    arrival = sum(sum(tally.sizes[kind]) for kind in ("page", "static", "consent")) / people
    yield from cost("a recording", "media", fetch, 2)
    time.sleep(2)
    yield from cost("an answer", "answer", answer, 5)
    yield Figure("  sent for an arrival, uncompressed", arrival / 1000, "kB")
    for kind, name in (("answer", "an answer"), ("media", "a recording")):
        yield Figure(f"  sent for {name}", statistics.mean(tally.sizes[kind]) / 1000, "kB")
    grown = (database_bytes() - size) / people / 1000
    yield Figure(f"  database growth for a judge of {TRIALS} trials", grown, "kB")
    memory = max(psutil.Process(web.process.pid).memory_info().rss for web in stack.webs)
    yield Figure("  memory of a web process", memory / 1e6, "MB")
    for judge in judges:
        judge.browser.close()


def database_bytes() -> int:
    queries = {
        "sqlite": "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
        "postgresql": "SELECT pg_database_size(current_database())",
    }
    with connection.cursor() as cursor:
        cursor.execute(queries[connection.vendor])
        return cursor.fetchone()[0]


def a_second_worker(stack: Any) -> Iterator[Figure]:
    """Each worker is pinned to one core, or the first would already use them all to encode."""
    make_clips(project := make_project("batch"), 1)
    first, second = sorted(os.sched_getaffinity(0))[:2]

    def batch(number: int = TRANSCODES) -> None:
        transcodes(stack, project, number)
        until(lambda: time.sleep(0.1) or not project.jobs.filter(state__in=ACTIVE).exists(), 200)

    def pin(pid: int, core: int) -> None:
        for thread in psutil.Process(pid).threads():
            with suppress(ProcessLookupError):
                os.sched_setaffinity(thread.id, {core})

    def timed(*workers: psutil.Process) -> tuple[float, float]:
        """Wall time, and the CPU time of the busiest, which is the same on an idle machine."""
        before = list(map(_cpu, workers))
        took = seconds(batch)
        return took, max(_cpu(each) - start for each, start in zip(workers, before, strict=True))

    pin((worker := stack.worker(Queue.MEDIA)).pid, first)
    alone, cpu_alone = timed(worker)
    with stack.extra_worker(Queue.MEDIA) as extra:
        pin(extra.process.pid, second)
        batch(4)  # the first worker, too, had already loaded its libraries
        together, cpu_together = timed(worker, psutil.Process(extra.process.pid))
    unready = Recording.objects.filter(clip__project=project, ready=False).count()
    yield Figure(
        f"{TRANSCODES} transcodes of 2 s of 720p, one worker pinned to one core", alone, "s"
    )
    yield Figure("  two workers, each pinned to a core", together, "s")
    yield Figure("  speed-up", alone / together, "×", at_least=1.7)
    yield Figure("  speed-up by the busier worker's CPU time", cpu_alone / cpu_together, "×")
    yield Figure("  recordings left unready", unready, at_most=0)
