from argparse import ArgumentParser
from io import BytesIO
from pathlib import Path
from typing import Any

from django import forms
from django.utils.module_loading import import_string

from corpus.tables.writing import csv_chunks
from projects import audit
from projects.access import project_named
from projects.commands import ProductCommand
from projects.files import written_whole
from projects.refusal import Refusal
from scoring.analyses.registry import KINDS
from scoring.analyses.sentences import listed
from scoring.documents import WRITERS, report_of
from scoring.downloads import record_of
from scoring.models import Analysis
from scoring.reports.flat import LONG_HEADER, long_rows
from scoring.reports.outlines import json_chunks
from scoring.reports.terminal import as_text
from scoring.running import run_now

SUFFIXES = {f".{name}": name for name in ("docx", "pdf", "xlsx", "csv", "json")} | {".zip": "latex"}


class Command(ProductCommand):
    help = "Run an analysis of the Results page, and print or save its report."

    def add_arguments(self, parser: ArgumentParser) -> None:
        uploads = [name for name in KINDS if "file" in KINDS[name].form.base_fields]
        parser.add_argument("kind", choices=[name for name in KINDS if name not in uploads])
        parser.add_argument("--project", required=True, metavar="SLUG")
        parser.add_argument(
            "--set",
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help="a setting of its form, such as study=2 or also=dropout,excluded",
        )
        parser.add_argument(
            "--out", type=Path, metavar="FILE", help=f"{listed(SUFFIXES, joint='or')} (LaTeX)"
        )
        self.add_json_option(parser)

    def run(self, *, kind: str, out: Path | None, **options: Any) -> None:
        if out and out.suffix.lower() not in SUFFIXES:
            raise Refusal(f"The file's name must end in {listed(SUFFIXES, joint='or')}.")
        if out and out.exists():
            raise Refusal(f"{out} already exists. Choose another name.")
        project, settings = project_named(options["project"]), {}
        fields = KINDS[kind].form(project=project).fields
        for name, _, value in (each.partition("=") for each in options["set"]):
            if name not in fields:
                raise Refusal(f"There is no setting “{name}”. Use: {', '.join(fields)}.")
            _require_offered(fields[name], name, value)
            several = getattr(fields[name].widget, "allow_multiple_selected", False)
            settings[name] = value.split(",") if several else value
        analysis = run_now(project, kind, settings)
        if out:
            _save(analysis, out)
            audit.record(project, None, f"exported result {analysis.pk} as {out.suffix}")
        if options["json"]:
            self.print_json(analysis.result)
        else:
            self.stdout.write(f"Wrote {out}." if out else as_text(report_of(analysis)))


def _require_offered(field: forms.Field, name: str, value: str) -> None:
    """The page offers studies, rounds and runs by name. Here they go by ids, so list those."""
    if not value or not isinstance(field, forms.ModelChoiceField) or field.queryset is None:
        return
    offered = {str(field.prepare_value(r)): field.label_from_instance(r) for r in field.queryset}
    if offered and not set(value.split(",")) <= set(offered):
        choices = listed([f"{key} ({label})" for key, label in offered.items()], joint="or")
        raise Refusal(f"{name} cannot be “{value}”. Use {choices}.")


def _save(analysis: Analysis, path: Path) -> None:
    format, report, content = SUFFIXES[path.suffix.lower()], report_of(analysis), BytesIO()
    if format == "json":
        content.writelines(json_chunks(record_of(analysis, stale=False)))
    elif format == "csv":
        content.writelines(csv_chunks(LONG_HEADER, long_rows(report)))
    else:
        import_string(WRITERS[format])(report, content)
    with written_whole(path) as file:
        file.write(content.getvalue())
