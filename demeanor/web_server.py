"""Waitress, set up for a crowd."""

import ctypes
import gc
import platform
import socket
import sys
import time
from typing import Any

import waitress
from django.conf import settings
from django.db import connection
from waitress.channel import HTTPChannel
from waitress.task import WSGITask

from projects import limits

THREADS = 8
BUFFER_BYTES = 2 * limits.MB
HEAVY_SECONDS = 0.06  # well above a judge's request, as collecting garbage would slow a crowd
GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
M_MMAP_THRESHOLD, M_ARENA_MAX = -3, -8
CONNECTIONS, KEPT_ALIVE = 2000, 100
FILES_PER_CONNECTION, OTHER_FILES = 3, 128  # its socket, what it is sent, and what it sends
# The proxy must be the only way in: whoever else reached the port could claim any address.
FORWARDING: dict[str, Any] = {
    "trusted_proxy": "*",
    "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
}


class _Task(WSGITask):
    def build_response_header(self) -> bytes:
        """Hang up once many are connected. Each browser leaves six connections open, and
        waitress visits every one of them several times for each request of anybody's."""
        if len(self.channel.server.active_channels) > KEPT_ALIVE:
            self.set_close_on_finish()
        return super().build_response_header()

    def service(self) -> None:
        began = time.thread_time()
        try:
            super().service()
        finally:
            _release_memory(time.thread_time() - began)


class _Channel(HTTPChannel):
    task_class = _Task
    current_outbuf_count: int

    def write_soon(self, data: Any) -> int:
        """A buffer keeps what has been sent until waitress begins another, at 16 MB."""
        if self.current_outbuf_count > BUFFER_BYTES:
            self.current_outbuf_count = self.adj.outbuf_high_watermark
        return super().write_soon(data)


def leave_out_unused() -> None:
    """REST framework and Beautiful Soup import these if they can, at a cost of 23 MB."""
    for name in ("django.contrib.postgres", "jinja2", "lxml", "pygments", "requests"):
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]


def create_server(application: Any, listener: socket.socket) -> Any:
    _share_memory()
    server: Any = waitress.create_server(
        application,
        sockets=[listener],
        threads=THREADS,
        connection_limit=_affordable_connections(),
        asyncore_use_poll=True,
        max_request_body_size=limits.REQUEST_BYTES,
        ident="",
        **(FORWARDING if settings.BEHIND_PROXY else {}),
    )
    server.channel_class = _Channel
    return server


def _share_memory() -> None:
    """By default glibc lets each thread keep as much as its largest request ever needed."""
    if GLIBC:
        GLIBC.mallopt(M_ARENA_MAX, 1)
        GLIBC.mallopt(M_MMAP_THRESHOLD, 2**19)


def _release_memory(seconds: float) -> None:
    """Left alone, garbage and each thread's SQLite pages add up to some 40 MB."""
    if connection.vendor == "sqlite" and connection.connection:
        # Another thread's write would void these pages anyway. Closing would free more, but
        # make the next request heavy.
        connection.connection.execute("PRAGMA shrink_memory")
    if seconds > HEAVY_SECONDS:
        gc.collect()
        if GLIBC:
            GLIBC.malloc_trim(0)


def _affordable_connections() -> int:
    """A process may at first open only 256 files on macOS and 1,024 on Linux, but can ask for more.

    Beyond what it gets, visitors must wait in line, or the database could not be opened.
    """
    if sys.platform == "win32":
        return 500  # all that its select() takes
    import resource

    wanted = CONNECTIONS * FILES_PER_CONNECTION + OTHER_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return (allowed - OTHER_FILES) // FILES_PER_CONNECTION
