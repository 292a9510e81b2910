import gc
import ipaddress
import signal
import socket
import sys
from argparse import ArgumentParser
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.urls import reverse

from demeanor.web_server import create_server, leave_out_unused
from jobs.supervisor import embedded_workers
from projects.commands import ProductCommand
from projects.invitations import first_admin_token
from projects.refusal import Refusal
from workflow.sample.loading import start_sample


class Command(ProductCommand):
    help = "Start the web server and its workers."

    def execute(self, *args: Any, **options: Any) -> Any:
        leave_out_unused()
        return super().execute(*args, **options)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free one")
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other computers in")
        parser.add_argument("--sample", action="store_true", help="load the sample project")
        parser.add_argument("--web-only", action="store_true", help="start no worker or scheduler")

    def run(self, *, host: str, port: int, sample: bool, web_only: bool, **options: Any) -> None:
        gc.disable()  # until the views are loaded, which leaves next to no garbage
        from demeanor.wsgi import application  # only this command should wake workers

        listener = _listen(host, port)
        bound, port = listener.getsockname()[:2]
        if not settings.SITE_URL and not ipaddress.ip_address(bound).is_loopback:
            settings.ALLOWED_HOSTS = ["*"]  # a lab network reaches us by any name or number
        shown = socket.gethostname() if ipaddress.ip_address(bound).is_unspecified else host
        address = settings.SITE_URL or f"http://{f'[{shown}]' if ':' in shown else shown}:{port}"
        server = create_server(application, listener)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        reverse("home")  # loads every view, before the starting workers compete for the processor
        gc.freeze()  # so that collecting garbage need not visit all of that
        gc.set_threshold(5000, 2, 2)
        gc.enable()
        if sample:
            start_sample(None)
        with nullcontext() if web_only else embedded_workers():
            print(f"Your data is in {settings.DATA_DIR}")
            if token := first_admin_token():
                link = address + reverse("invitation", args=[token])
                print(f"Create the admin account with this one-time link: {link}")
            print(f"Demeanor is running at {address} (Ctrl+C stops it)", flush=True)
            server.run()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise Refusal(
            f"Cannot listen on {host}, port {port}: {error}. Choose another with --port or --host."
        ) from error
