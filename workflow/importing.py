"""Importing a whole corpus: clips with their media, transcripts and any codes that come along."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.db import transaction

from annotation.exchange.incoming import Incoming, store_codes
from annotation.exchange.table_reading import read_codes
from annotation.schemes import mumin_scheme
from corpus.imports.bundle import Bundle
from corpus.imports.matching import match_files
from corpus.imports.planning import Plan
from corpus.imports.sources import files_at
from corpus.imports.storing import originals_copied, store
from jobs.running import Progress
from projects import audit
from projects.models import Project, User
from projects.refusal import Refusal
from projects.wording import counted
from workflow import trial_corpus


@dataclass
class Corpus:
    bundle: Bundle
    gesture_table: tuple[Path, str] | None  # where it lies, and its name
    credit: str


@contextmanager
def read_corpus(path: Path, progress: Progress, *, named: bool = True) -> Iterator[Corpus]:
    """Understand the files at `path` without writing anything. They stay readable in the block."""
    bundle = Bundle()
    with files_at(path, bundle.problems, named=named) as files:
        table, readmes = trial_corpus.gesture_table(files), trial_corpus.readmes(files)
        others = {name: file for name, file in files.items() if name not in (table, *readmes)}
        match_files(others, bundle, progress)
        if readmes:
            trial_corpus.read_speakers(files, bundle)
        if not bundle.entries and not table:
            raise Refusal(
                " ".join(bundle.problems[:5])
                or "There is no video, audio, transcript (.txt) or clips table among these files."
            )
        credit = trial_corpus.CREDIT if readmes else ""
        yield Corpus(bundle, (files[table], table) if table else None, credit)


def read_gestures(project: Project, corpus: Corpus) -> Incoming | None:
    if corpus.gesture_table is None:
        return None
    try:
        gestures = read_codes(project, *corpus.gesture_table, scheme=mumin_scheme(project))
    except Refusal as refusal:
        corpus.bundle.problems.append(f"{refusal} No gesture codes were imported.")
        return None
    corpus.bundle.notes += gestures.notes
    return gestures


def store_corpus(
    project: Project,
    actor: User | None,
    corpus: Corpus,
    progress: Progress,
    atomic: Callable[[], AbstractContextManager[Any]] = transaction.atomic,
) -> Plan:
    with originals_copied(project, corpus.bundle, progress) as originals, atomic():
        plan = store(project, corpus.bundle, originals)
        if gestures := read_gestures(project, corpus):
            _store_gestures(gestures, actor, corpus.bundle)
        if corpus.credit and not project.credit:
            Project.objects.filter(pk=project.pk).update(credit=corpus.credit)
        if plan.added or plan.changed:
            text = f"imported clips: {plan.added:,} new and {plan.changed:,} changed"
            audit.record(project, actor, text)
    return plan


def _store_gestures(gestures: Incoming, actor: User | None, bundle: Bundle) -> None:
    stored, _ = store_codes(gestures, actor, trial_corpus.CODERS, add_clips=True)
    if stored.kept:
        bundle.problems.append(
            "The gesture table contradicts the stored codes of "
            f"{counted(len(stored.kept), 'clip')}, which were kept. "
            "To replace them, import the table on the Coding page."
        )
