from argparse import ArgumentParser
from typing import Any

from django.db.models import Count

from annotation.models import Source
from jobs.waiting import wait_for
from projects.access import project_named
from projects.commands import ProductCommand
from projects.wording import counted
from scoring.tracking import library


class Command(ProductCommand):
    help = "Run the automatic coder again on tracked clips, calibrating on the final codes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="SLUG")
        self.add_json_option(parser)

    def run(self, *args: Any, **options: Any) -> None:
        project = project_named(options["project"])
        wait_for(library.code_again(project, None))
        rounds = project.rounds.filter(source=Source.MACHINE).values_list("name")
        found = dict(rounds.annotate(Count("assignments")))
        clips = {name: found.get(name, 0) for name in (library.BY_RULE, library.CALIBRATED)}
        if options["json"]:
            self.print_json({"clips": clips})
        else:
            for name, count in clips.items():
                self.stdout.write(f"{name}: {counted(count, 'clip')}, model-labelled.")
