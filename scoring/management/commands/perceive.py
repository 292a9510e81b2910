import sys
from argparse import ArgumentParser
from typing import Any

from jobs.waiting import complete
from projects.access import project_named
from projects.commands import ProductCommand
from scoring.measuring import batches
from scoring.measuring.api import StepsSerializer
from scoring.measuring.steps import STEPS


class Command(ProductCommand):
    help = "Transcribe a project's recordings, and measure voice, face and hands."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="SLUG")
        parser.add_argument(
            "--steps",
            metavar="STEP[,STEP]",
            type=lambda typed: typed.replace(",", " ").split(),
            default=[],
            help=f"of {', '.join(STEPS)}; by default all that are installed",
        )
        self.add_json_option(parser)

    def run(self, *args: Any, **options: Any) -> None:
        project = project_named(options["project"])
        batches.start(project, None, options["steps"])
        complete(batches.jobs_of(project))
        statuses = batches.statuses(project, [STEPS[name] for name in options["steps"] or STEPS])
        out = sys.stderr if options["json"] else self.stdout
        for status in statuses:
            done = f"{status.counts['measured']:,} of {status.clips:,} clips measured."
            print(f"{status.step.title}: {done} {status.step.obstacle}".strip(), file=out)
            for problem in status.problems:
                print(f"  {problem.clip}: {problem.reason}", file=out)
            if unnamed := status.problem_count - len(status.problems):
                print(f"  and {unnamed:,} more", file=out)
        if options["json"]:
            self.print_json(StepsSerializer({"steps": statuses}).data)
        if failed := sum(status.counts["failed"] for status in statuses):
            sys.exit(f"{failed:,} of the measurements failed. Run this again to retry them.")
