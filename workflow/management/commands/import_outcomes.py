from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from corpus.models import Source
from corpus.outcomes.importing import import_outcomes, plan_import
from corpus.outcomes.reading import read_outcomes
from projects.access import project_named
from projects.commands import ProductCommand
from projects.wording import counted


class Command(ProductCommand):
    help = "Store numbers about a project's speakers or clips, from a wide or long table."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--project", required=True, metavar="SLUG")
        parser.add_argument(
            "--source", required=True, choices=Source.values, help="where the numbers come from"
        )
        parser.add_argument(
            "--missing", default="", metavar="CODES", help="such as --missing=-99,999"
        )
        parser.add_argument(
            "--only", action="append", default=[], metavar="NAME", help="an outcome to take"
        )
        parser.add_argument("--preview", action="store_true", help="store nothing")
        self.add_json_option(parser)

    def run(self, *, file: Path, preview: bool, only: list[str], **options: Any) -> None:
        project = project_named(options["project"])
        sheet = read_outcomes(project, file, file.name, options["missing"])
        summary: dict[str, Any]
        if preview:
            summary = plan_import(project, sheet, only).summary | {"stored": 0}
        else:
            summary = import_outcomes(project, None, sheet, options["source"], only)
        if options["json"]:
            self.print_json(summary)
            return
        for note in summary["notes"]:
            self.stdout.write(note)
        for outcome in summary["outcomes"]:
            self.stdout.write(
                "{name}: {count:,} {unit}s ({new:,} new, {changed:,} changed, {missing:,} missing)"
                ", from {lowest:g} to {highest:g}, mean {mean:g}".format(**outcome)
            )
        self.stdout.write(
            "Not stored." if preview else f"Stored {counted(summary['stored'], 'value')}."
        )
