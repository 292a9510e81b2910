from argparse import ArgumentParser
from pathlib import Path
from typing import Any, get_args

from projects.access import project_named
from projects.commands import ProductCommand
from projects.refusal import Refusal
from scoring.analyses.agreement.compute import compute
from scoring.analyses.agreement.ratings_table import read_ratings
from scoring.analyses.findings import computed
from scoring.analyses.kind import SettingsForm
from scoring.documents import report_of
from scoring.progress import silent
from scoring.reports.terminal import as_text
from scoring.running import run_now
from scoring.stats.variables import ScaleKind


class Command(ProductCommand):
    help = "Measure agreement in a table of ratings, or between a project's annotators."

    def add_arguments(self, parser: ArgumentParser) -> None:
        source = parser.add_mutually_exclusive_group(required=True)
        source.add_argument(
            "file",
            nargs="?",
            type=Path,
            metavar="FILE",
            help="columns item, rater and value; or an item column and one column for each rater",
        )
        source.add_argument("--project", metavar="SLUG", help="use its independent gesture codes")
        parser.add_argument(
            "--scale",
            choices=get_args(ScaleKind),
            help="of FILE; by default nominal, or interval if there are fractions",
        )
        parser.add_argument(
            "--levels",
            default="",
            metavar="A,B,C",
            help="every level of FILE's scale, in order; by default the values that occur",
        )
        parser.add_argument("--seed", type=int, default=SettingsForm.base_fields["seed"].initial)
        self.add_json_option(parser)

    def run(self, *args: Any, **options: Any) -> None:
        if options["file"]:
            if options["seed"] < 0:
                raise Refusal("The seed cannot be negative.")
            rated = read_ratings(options["file"], scale=options["scale"], levels=options["levels"])
            findings = computed(compute, rated, {"seed": options["seed"]}, silent)
            result, report = findings.result, findings.report
        elif options["scale"] or options["levels"]:
            raise Refusal(
                "A project's scheme sets its scales: --scale and --levels are for a file."
            )
        else:
            project = project_named(options["project"])
            analysis = run_now(project, "agreement", {"seed": options["seed"]})
            result, report = analysis.result, report_of(analysis)
        if options["json"]:
            self.print_json(result)
            self.stderr.write("".join(f"{text}\n" for text in result["warnings"]), ending="")
        else:
            self.stdout.write(as_text(report))
