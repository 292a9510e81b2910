"""Real PostgreSQL, Redis and S3 servers, each on a private loopback port.

`python -m tests.services COMMAND` runs a command with DATABASE_URL and REDIS_URL set to a pair.
"""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import boto3
import psycopg
import pytest
import redis
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.serving import until


def free_ports(number):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(number)]
        return [each.getsockname()[1] for each in held]


def program(name):
    """Debian keeps PostgreSQL's server off the path."""
    folders = [os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    return shutil.which(name, path=os.pathsep.join(folders)) or pytest.skip(f"{name} is missing")


class Service:
    """A process group with a folder and a log. It can be killed and started again."""

    user = None
    env = None

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="demeanor-service-"))
        self.process = None

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *error):
        self.kill()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                list(map(str, self.command())),
                cwd=self.folder,
                env=self.env,
                user=self.user,
                stdout=log,
                stderr=log,
                process_group=0,
            )
        until(lambda: self.process.poll() is not None or self.answers())
        assert self.process.poll() is None, self.log
        return self

    def kill(self):
        """As `kill -9` would."""
        if self.process and self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    @property
    def log(self):
        return (self.folder / "log").read_text()


class Postgres(Service):
    def __init__(self):
        initdb = program("initdb")
        super().__init__()
        [self.port], self._made = free_ports(1), 0
        if os.geteuid() == 0:  # it refuses to run as root
            self.user = "nobody"
            shutil.chown(self.folder, self.user)
        command = [initdb, "-D", "data", "-U", "demeanor", "-E", "UTF8", "--locale=C.UTF-8", "-N"]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, capture_output=True)

    def command(self):
        options = ["-p", self.port, "-h", "127.0.0.1", "-k", "", "-N", 200]
        return [program("postgres"), "-D", "data", *options]

    def url(self, database="postgres"):
        return f"postgres://demeanor@127.0.0.1:{self.port}/{database}"

    def answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url()):
            return True

    def new_database(self):
        self._made += 1
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE site{self._made}")
        return self.url(f"site{self._made}")

    def kill(self):
        """Its backends lead process groups of their own, and must go before it can restart."""
        if self.process and self.process.poll() is None:
            pid = self.process.pid
            self.process.send_signal(signal.SIGSTOP)
            backends = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
            for backend in backends:
                os.kill(int(backend), signal.SIGKILL)
            super().kill()


class Redis(Service):
    def __init__(self):
        self._program = program("redis-server")
        super().__init__()
        [self.port] = free_ports(1)
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return [self._program, "--bind", "127.0.0.1", "--port", self.port, "--save", ""]

    def answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return redis.Redis.from_url(self.url).ping()


class Bucket(Service):
    """SeaweedFS, which checks signatures as S3 does. `settings` point a site at it."""

    PORTS = [f"-{part}.port{grpc}" for part in ("master", "volume", "filer", "s3")
             for grpc in ("", ".grpc")]  # fmt: skip

    def __init__(self):
        self._program = program("weed")
        super().__init__()
        self._ports = dict(zip(self.PORTS, free_ports(len(self.PORTS)), strict=True))
        key, secret = secrets.token_hex(8), secrets.token_hex(16)
        credentials = [{"accessKey": key, "secretKey": secret}]
        identity = {"name": "site", "credentials": credentials, "actions": ["Admin"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        endpoint = f"http://127.0.0.1:{self._ports['-s3.port']}"
        self.settings = {
            "DEMEANOR_S3_BUCKET": "media",
            "DEMEANOR_S3_ENDPOINT": endpoint,
            "AWS_ACCESS_KEY_ID": key,
            "AWS_SECRET_ACCESS_KEY": secret,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        self.client = boto3.Session(key, secret, region_name="us-east-1").client(
            "s3", endpoint_url=endpoint, config=Config(retries={"max_attempts": 0})
        )

    def command(self):
        return [
            self._program, "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3",
            "-s3.config=s3.json", "-s3.port.iceberg=0", "-master.telemetry=false",
            "-master.electionTimeout=1s", "-master.volumeSizeLimitMB=64", "-volume.max=40",
            *(f"{option}={port}" for option, port in self._ports.items()),
        ]  # fmt: skip

    def answers(self):
        with suppress(BotoCoreError, ClientError):
            if not self.client.list_buckets()["Buckets"]:
                self.client.create_bucket(Bucket="media")
            return self.client.put_object(Bucket="media", Key="probe", Body=b"x" * 4096)

    def names(self):
        found = self.client.list_objects_v2(Bucket="media", Prefix="projects/")
        return [each["Key"] for each in found.get("Contents", [])]


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the servers are stopped too
    with Postgres() as database, Redis() as broker:
        addresses = {"DATABASE_URL": database.new_database(), "REDIS_URL": broker.url}
        sys.exit(subprocess.run(sys.argv[1:], env=os.environ | addresses).returncode)
