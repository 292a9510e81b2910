"""Timing requests against a real web process."""

import json
import os
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import IO, Any
from uuid import uuid4

import httpx
from django.conf import settings

from annotation.saving import Work, save_work
from benchmarks.pages.filling import ROUND
from benchmarks.pages.visits import Visit
from projects.models import Project
from tests.factories import client_of
from tests.permissions import ANNOTATOR
from tests.serving import Server

REPEATS, REPEATED_BELOW = 3, 0.6
DOWNLOAD_SECONDS = 10  # a longer one is broken off
# These do their work without changing a row.
STORE_NO_ROW = {"archive", "api-archive", "plan-round", "api-plan-round", "api-import-files"}
CSRF = "a" * 32


@dataclass(frozen=True)
class Timing:
    status: int
    seconds: float  # to the whole reply, or to the first bytes of a download
    whole: float | None  # of a download; infinite if it was broken off
    queries: int
    memory: float  # the peak of the web process so far, in MB
    paged: bool
    streamed: bool
    wrote: bool
    errand: dict[str, Any] | None

    @property
    def answered(self) -> bool:
        return self.status < 400


class Web:
    def __init__(self, server: Server, log: IO[str]) -> None:
        self.server, self.log = server, log

    def open(self, project: Project) -> None:
        members = project.memberships.order_by("pk")
        self.annotator = members.filter(role="annotator").first()
        self.clients = {}
        for member in (self.annotator, members.filter(role="admin").first()):
            cookies = {name: x.value for name, x in client_of(member).cookies.items()}
            self.clients[member.is_admin] = httpx.Client(
                base_url=self.server.url,
                cookies=cookies | {settings.CSRF_COOKIE_NAME: CSRF},
                headers={"X-CSRFToken": CSRF},
                trust_env=False,
                timeout=300,
            )
        self.seat = project.rounds.get(name=ROUND).seats.get(rater__member=self.annotator)
        self.coding = self.seat.assignments.coded().filter(locked=False).earliest("pk")
        self.stamps = (f"{writer}:{n}" for writer in [uuid4().hex] for n in count(1))

    def timings(self, visits: list[Visit]) -> dict[str, Timing]:
        """Of those that did their work, or crashed. A write that changed nothing is left out."""
        found: dict[str, Timing] = {}
        for visit in visits:
            if visit.spare and found:
                break
            name = visit.name if visit.method == "GET" else f"{visit.method} {visit.name}"
            timing = self._median(visit)
            if _worked(visit, timing) or timing.status >= 500:
                found.setdefault(name, timing)
            if timing.paged and "?" not in visit.address:
                page = "last" if visit.address.startswith("/api/") else 10**6
                last = replace(visit, address=f"{visit.address}?page={page}")
                found[f"{name}, last page"] = self._median(last)
        return found

    def _median(self, visit: Visit) -> Timing:
        runs = [self._once(visit)]
        if _worked(visit, runs[0]) and (runs[0].whole or runs[0].seconds) < REPEATED_BELOW:
            runs += [self._once(visit) for _ in range(REPEATS - 1)]
        return replace(runs[-1], seconds=statistics.median(run.seconds for run in runs))

    def _once(self, visit: Visit) -> Timing:
        self._correct_a_coding()
        client = self.clients[visit.rule.owner != ANNOTATOR]
        client.cookies.delete("messages")
        whole, content, began = None, b"", time.perf_counter()
        with client.stream(visit.method, visit.address, **_sent(visit)) as reply:
            if "attachment" in reply.headers.get("Content-Disposition", ""):
                seconds = time.perf_counter() - began
                whole = self._drain(reply, began)
            else:
                content = reply.read()
                seconds = time.perf_counter() - began
        line = ""
        while not (line := line + self.log.readline()).endswith("\n"):
            assert self.server.process.poll() is None, self.server.log
            time.sleep(0.001)
        paged = (
            not visit.write
            and b"page=2" in content
            and self.seat.round.project.slug in visit.address
        )
        noted = json.loads(line)
        noted |= {"paged": paged, "streamed": "Content-Length" not in reply.headers}
        return Timing(reply.status_code, seconds, whole, memory=self.peak, **noted)

    def _drain(self, reply: httpx.Response, began: float) -> float:
        for _ in reply.iter_raw(2**16):
            if time.perf_counter() - began > DOWNLOAD_SECONDS:
                return float("inf")
        return time.perf_counter() - began

    @property
    def peak(self) -> float:
        """The most memory that the web process has ever held, in MB, as Linux counts it."""
        status = Path(f"/proc/{self.server.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6

    def _correct_a_coding(self) -> None:
        """So that nothing is quick only for as long as nobody works."""
        stamp, coding = next(self.stamps), self.coding
        work = Work("submit", stamp, coding.stamp, coding.codes, note=stamp, played=True)
        save_work(self.annotator, self.seat.token, coding.token, work)


def _sent(visit: Visit) -> dict[str, Any]:
    """A page gets a form, and an endpoint JSON."""
    if not (write := visit.write):
        return {}
    if write.content is not None:
        return {"content": write.content}
    if write.files or not visit.address.startswith("/api/"):
        return {"data": write.body, "files": [("file", each) for each in write.files.items()]}
    return {"json": write.body}


def _worked(visit: Visit, timing: Timing) -> bool:
    """A page answers an invalid form with 200, so a write must also have changed a row."""
    return timing.answered and (not visit.write or timing.wrote or visit.name in STORE_NO_ROW)


@contextmanager
def serving() -> Iterator[Web]:
    log = settings.DATA_DIR / "requests.log"
    log.write_text("")
    program = [sys.executable, str(Path(__file__).with_name("counting.py"))]
    environment = os.environ | {"REQUEST_LOG": str(log), "DEMEANOR_LOG_DETAILS": "1"}
    with Server(environment, "--web-only", program=program) as server, log.open() as lines:
        yield Web(server, lines)
