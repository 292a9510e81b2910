"""What each tool must be able to do, and starting and stopping its server."""

import os
import socket
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import platformdirs
import psutil
from playwright.sync_api import Page

from benchmarks.generating import ClipRow

UV = [sys.executable, "-m", "uv", "--quiet"]
PASSWORD = "a benchmark's password"
LONGEST_START = 900  # Label Studio's first start takes minutes
# Label Studio is a Django app too, and every tool should start from compiled code.
WITHHELD = ("DJANGO_SETTINGS_MODULE", "PYTHONDONTWRITEBYTECODE")
INHERITED = {name: value for name, value in os.environ.items() if name not in WITHHELD}


def installed(requirement: str, program: str, python: str = sys.executable) -> Path:
    """The program, in an environment of its own that later runs use again."""
    folder = platformdirs.user_cache_path("demeanor-benchmarks") / requirement
    subprocess.run([*UV, "venv", "--allow-existing", "-p", python, folder], check=True)
    # pip compiles what it installs, and an uncompiled peer would start more slowly.
    install = ["pip", "install", "--compile-bytecode", "-p", folder, requirement]
    subprocess.run([*UV, *install], check=True)
    return folder / "bin" / program


class Tool(ABC):
    name: str
    first_page: str
    environment: dict[str, str] = {}
    submit_button: str

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir()
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

    @abstractmethod
    def command(self) -> list[object]: ...

    @abstractmethod
    def set_up(self, video: Path, clips: int, annotators: int) -> None:
        """With the server stopped, make a project whose clips are coded with MUMIN."""

    @abstractmethod
    def sign_in(self, http: httpx.Client, annotator: int) -> None: ...

    @abstractmethod
    def codings(self, http: httpx.Client, annotator: int) -> Iterator[None]:
        """Fetch the first clip; then each step saves one and gets the next."""

    @abstractmethod
    def screen(self, annotator: int) -> str:
        """The path of the coding page."""

    @abstractmethod
    def fill_in(self, page: Page) -> None:
        """Choose the first label of each category."""

    @abstractmethod
    def export(self) -> str:
        """Every coding, as CSV."""

    @abstractmethod
    def seconds_to_import(self, clips: Sequence[ClipRow]) -> float:
        """With the server stopped: the wait from handing a file over to having its clips."""

    def client(self) -> httpx.Client:
        return httpx.Client(base_url=self.url, trust_env=False, timeout=300, follow_redirects=True)

    @contextmanager
    def running(self) -> Iterator[float]:
        """Gives the seconds from starting the process to its first page."""
        log = self.folder / "server.log"
        with self.client() as http, log.open("a") as output:
            began = time.perf_counter()
            self.process = psutil.Popen(
                list(map(str, self.command())),
                env=INHERITED | self.environment,
                cwd=self.folder,
                stdout=output,
                stderr=output,
            )
            try:
                while not self._answers(http):
                    waited = time.perf_counter() - began
                    assert self.process.poll() is None and waited < LONGEST_START, log.read_text()
                    time.sleep(0.01)
                yield time.perf_counter() - began
            finally:
                with suppress(psutil.NoSuchProcess):
                    self.process.terminate()
                self.process.wait(60)

    def _answers(self, http: httpx.Client) -> bool:
        with suppress(httpx.ConnectError):
            return http.get(self.first_page).is_success
        return False

    def processes(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]

    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self.processes())

    def wait_until_idle(self) -> None:
        """So that the end of a start is not charged to what is timed next."""
        before = -1.0
        while (now := self.cpu_seconds()) - before > 0.05:
            before = now
            time.sleep(0.5)

    def link_videos(self, video: Path, clips: int) -> list[str]:
        """Each clip has an address of its own, as a browser would cache a shared one."""
        (self.folder / "media").mkdir()
        names = [f"media/{n}.mp4" for n in range(clips)]
        first = self.folder / names[0]
        first.write_bytes(video.read_bytes())
        for name in names[1:]:
            (self.folder / name).hardlink_to(first)
        return names
