"""A real `demeanor serve`, with its workers, on a free loopback port."""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.reference import ROOT

PROGRAM = [sys.executable, str(ROOT / "manage.py")]


def environment(data, **extra):
    """For a process with its own data folder and, unless `extra` says otherwise, database."""
    shared = ("DATABASE_URL", "REDIS_URL", "DEMEANOR_S3_")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(shared)}
    return inherited | {"DEMEANOR_DATA": str(data)} | extra


def until(condition, seconds=180):
    """Wait for another process to make `condition` true, and return its value.

    Workers give way to everything else, so on a busy machine one can take minutes to start.
    """
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return value


def demeanor(env, *arguments, program=PROGRAM, **options):
    """Run a command to its end."""
    command = [*program, *map(str, arguments)]
    return subprocess.run(command, env=env, capture_output=True, text=True, **options)


class Server:
    def __init__(self, env, *options, program=PROGRAM):
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name) / "log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*program, "serve", "--port", "0", *options],
                env=env,
                cwd=self._folder.name,
                stdout=log,
                stderr=subprocess.STDOUT,
            )

    def __enter__(self):
        try:
            until(lambda: "is running at" in self.log or self.process.poll() is not None)
            assert self.process.poll() is None, self.log
        except AssertionError:
            self.__exit__()
            raise
        self.url = re.search(r"is running at (\S+)", self.log)[1]
        return self

    def __exit__(self, *error):
        self.process.terminate()
        self.process.wait(30)
        self.final_log = self.log
        self._folder.cleanup()

    @property
    def log(self):
        return self._log.read_text()

    @property
    def admin_link(self):
        return re.search(r"one-time link: (\S+)", self.log)[1]
