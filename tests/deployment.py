"""The services of docker-compose.yml as native processes: the same commands, the same Caddyfile."""

import json
import shutil
import socket
import ssl
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx

from tests.reference import ROOT
from tests.services import Service, free_ports, program
from tests.serving import PROGRAM, environment


def compose_config(**variables):
    """What `docker compose config` makes of the file, given these lines of .env."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(ROOT / "docker-compose.yml", folder)
        Path(folder, ".env").write_text("".join(f"{k}={v}\n" for k, v in variables.items()))
        command = [program("docker-compose"), "config", "--format", "json"]
        done = subprocess.run(command, cwd=folder, env={}, capture_output=True, text=True)
    if done.returncode:
        raise ValueError(done.stderr)
    return json.loads(done.stdout)["services"]


class Process(Service):
    def __init__(self, command, env, answers):
        super().__init__()
        self.command, self.env, self.answers = lambda: command, env, answers


def listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


class Deployment(ExitStack):
    """Only addresses and folders differ from the containers. `extra` is more lines of .env."""

    def __init__(self, folder, database_url, redis_url, webs=1, **extra):
        super().__init__()
        self.folder, self.processes = folder, {}
        https, self._http, self._health, *self._webs = free_ports(3 + webs)
        self._https, self.url = https, f"https://localhost:{https}"
        self.services = compose_config(DEMEANOR_URL=self.url, POSTGRES_PASSWORD="unused", **extra)
        local = {"DATABASE_URL": database_url, "REDIS_URL": redis_url, "DEMEANOR_LOG_DETAILS": "0"}
        self.env = environment(folder / "data", **self.services["web"]["environment"] | local)
        self.env.pop("DJANGO_ALLOW_ASYNC_UNSAFE", None)  # left by any browser test that ran before

    def __enter__(self):
        with ExitStack() as failing:
            failing.push(self)
            subprocess.run(self._command("migrate"), env=self.env, check=True, capture_output=True)
            for number, port in enumerate(self._webs):
                command = self._command("web", {"0.0.0.0": "127.0.0.1", "8000": str(port)})
                self._run(f"web-{number}", command, self.env, lambda port=port: listening(port))
            for name in ("general-worker", "media-worker", "errands-worker", "scheduler"):
                alive = self.folder / f"{name}.alive"
                command = self._command(name, {"/tmp/alive": str(alive)})
                self._run(name, command, self.env, alive.exists)
            self._start_proxy()
            failing.pop_all()
        return self

    def client(self, **options):
        """It trusts only the certificate that the proxy made."""
        trusted = ssl.create_default_context(cafile=self.authority)
        return httpx.Client(base_url=self.url, verify=trusted, timeout=60, **options)

    @property
    def authority(self):
        return self.folder / "caddy/pki/authorities/local/root.crt"

    def _command(self, service, replaced=None):
        name, *arguments = self.services[service]["command"]
        assert name == "demeanor"
        return [*PROGRAM, *((replaced or {}).get(each, each) for each in arguments)]

    def _run(self, name, command, env, answers):
        self.processes[name] = self.enter_context(Process(command, env, answers))

    def _start_proxy(self):
        def answers():
            with suppress(OSError, httpx.HTTPError), self.client() as client:
                return client.get("/health/ready/").is_success

        env = self.services["proxy"]["environment"] | {
            "MEDIA_FOLDER": self.folder / "data" / "files",
            "WEB_ADDRESSES": " ".join(f"127.0.0.1:{port}" for port in self._webs),
            "BIND_ADDRESS": "127.0.0.1",
            "HTTPS_PORT": self._https,
            "HTTP_PORT": self._http,
            "HEALTH_PORT": self._health,
            "XDG_DATA_HOME": self.folder,
            "XDG_CONFIG_HOME": self.folder,
        }
        command = [program("caddy"), "run", "--config", ROOT / "deploy" / "Caddyfile"]
        self._run("proxy", command, {name: str(value) for name, value in env.items()}, answers)
