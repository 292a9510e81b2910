import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from corpus.models import Recording
from jobs.models import Job, Queue
from jobs.waiting import complete, progress_on_stderr
from projects.commands import ProductCommand
from projects.lifecycle import create_project
from projects.models import Project
from projects.wording import counted
from workflow.importing import read_corpus, store_corpus
from workflow.totals import project_totals


class Command(ProductCommand):
    help = "Add clips from a folder, zip, table or media file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument("--project", required=True, metavar="SLUG", help="created if new")
        self.add_json_option(parser)

    def run(self, *, path: Path, project: str, json: bool, **options: Any) -> None:
        slug = project.lower()
        with progress_on_stderr() as progress, read_corpus(path, progress) as corpus:
            target = Project.objects.filter(slug=slug).first()
            target = target or create_project(None, project, slug=slug)
            plan = store_corpus(target, None, corpus, progress)
        jobs = Job.objects.filter(project=target, queue=Queue.MEDIA)
        complete(jobs, threads=min(os.cpu_count() or 1, 4))
        sent = {entry.media.sha256 for entry in corpus.bundle.entries.values() if entry.media}
        unready = Recording.objects.filter(clip__project=target, ready=False).select_related("job")
        problems = corpus.bundle.problems + [
            f"{recording.original_name}: {recording.job.message or 'Preparing it was cancelled.'}"
            for recording in unready
            if recording.job and recording.sha256 in sent
        ]
        notes, totals = corpus.bundle.notes + plan.notes, project_totals(target)
        if json:
            outcome = {"added": plan.added, "changed": plan.changed}
            self.print_json(totals | outcome | {"problems": problems, "notes": notes})
            return
        for line in [*notes, *(f"Problem: {problem}" for problem in problems)]:
            self.stdout.write(line)
        self.stdout.write(
            f"Added {counted(plan.added, 'clip')} and changed {plan.changed:,}. "
            f"The project “{slug}” has {counted(totals['clips'], 'clip')} "
            f"of {counted(totals['speakers'], 'speaker')}: {totals['with_media']:,} with media, "
            f"{totals['with_transcript']:,} with a transcript and {totals['coded']:,} coded."
        )
