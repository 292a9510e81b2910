from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from jobs.scheduler import keep_schedule
from projects.commands import ProductCommand


class Command(ProductCommand):
    help = "Rescue interrupted jobs and do the recurring chores, beside `serve --web-only`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--alive", type=Path, metavar="FILE", help="touched while all is well")

    def run(self, *, alive: Path | None, **options: Any) -> None:
        self.stdout.write("Keeping the schedule (Ctrl+C stops it)")
        self.stdout.flush()
        keep_schedule(alive)
