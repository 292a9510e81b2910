"""Timing every command, start-up included. The analyses that they leave are what pages show."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

from django.core.files.base import ContentFile
from django.core.management import get_commands

from benchmarks.harness import Cost, attempted
from benchmarks.pages.filling import STUDY
from benchmarks.pages.tables import tables_for
from corpus.tables.writing import csv_chunks
from jobs import queue
from jobs.models import ACTIVE
from projects.bulk import insert_rows
from projects.models import Project
from scoring.models import Prediction
from scoring.running import run_now
from tests.reference import ROOT

LIMIT_SECONDS, SCORED_CLIPS = 30, 1000
WITHOUT_A_PROJECT = {"serve", "worker", "scheduler", "simulate"}
# Files and the project's slug are filled in. What changes the project comes last.
LINES = [
    "upgrade",
    "reset_password {user}",
    "export_codes --project {slug} --out {folder}/codes.csv",
    "export --project {slug} --out {folder}/archive.zip",
    "agreement --project {slug}",
    "report judges --project {slug} --set study={study}",
    "import_scores {folder}/scores.csv --project {slug}",
    "train --project {slug} --features gestures --model logistic",
    "report versus --project {slug} --set study={study}",
    "reproduce --project {slug}",
    "bimodal --project {slug}",
    "perceive --project {slug} --steps voice",
    "autocode --project {slug}",
    "import {folder}/clips.csv --project {slug}",
    "import_codes {folder}/codes.csv --project {slug} --preview",
    "import_judgments {folder}/judgments.csv --project {slug} --condition text --preview",
    "import_outcomes {folder}/outcomes.csv --project {slug} --source self-report --preview",
    "import_signals {folder}/signals.csv --project {slug} --clip {clip} --preview",
    "backup {folder}/site.zip",
    "restore {folder}/site.zip --check",
]


def timed_commands(project: Project) -> Iterator[tuple[str, tuple[Cost, str]]]:
    with tempfile.TemporaryDirectory() as folder:
        for name, content in tables_for(project).items():
            Path(folder, name).write_bytes(content)
        user, study = project.memberships.earliest("pk").user, project.studies.get(name=STUDY)
        facts = {"slug": project.slug, "folder": folder, "user": user, "study": study.pk}
        facts["clip"] = project.clips.earliest("pk").name
        for line in LINES:
            before = project.jobs.latest("pk").pk
            _, problem, cost = attempted(*line.format(**facts).split(), limit=LIMIT_SECONDS)
            for job in project.jobs.filter(pk__gt=before, state__in=ACTIVE):
                queue.cancel(job, None)
            yield line.partition(" {")[0].partition(" --")[0], (cost, problem)


def score_every_clip(project: Project) -> None:
    """For the pages of scores, if no audit finished: audit a few clips, and list the rest too."""
    if Prediction.objects.filter(analysis__project=project).exists():
        return
    random, clips = Random(0), project.clips.values_list("pk", "name")
    audited = dict([*clips.order_by("pk")[:SCORED_CLIPS], *clips.order_by("-pk")[:SCORED_CLIPS]])
    rows = ([name, random.random()] for name in audited.values())
    table = ContentFile(b"".join(csv_chunks(["clip", "score"], rows)), "scores.csv")
    analysis = run_now(project, "imported-scores", {"file": table, "name": "Simulated"})
    rest = ([pk, random.random()] for pk, _ in clips if pk not in audited)
    insert_rows(Prediction, ["clip", "score"], rest, analysis=analysis, label="truthful")


def untimed_commands() -> list[str]:
    own = {name for name, app in get_commands().items() if (ROOT / app).is_dir()}
    return sorted(own - WITHOUT_A_PROJECT - {line.split()[0] for line in LINES})
