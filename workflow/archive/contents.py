"""A project packed for a data repository."""

import hashlib
import tempfile
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Q, QuerySet
from django.template.loader import render_to_string
from django.utils.text import slugify

from annotation import archive as coding
from corpus.tables.downloads import download_name, marked
from corpus.tables.writing import csv_chunks
from corpus.zipping import Entry, zipped
from projects import audit
from projects.models import Project, User
from projects.refusal import Refusal
from scoring.analyses.registry import KINDS
from scoring.analyses.revisions import ANSWERS, CLIPS, CODES, OUTCOME_VALUES
from scoring.documents import reading
from scoring.downloads import record_of
from scoring.freshness import Revisions
from scoring.models import Analysis, Prediction
from scoring.reports.flat import table_rows
from scoring.reports.outlines import json_chunks
from scoring.reports.terminal import as_text
from studies import archive as judging
from workflow.archive.clips import DataTable, Extras, attribute_names, clip_tables, media_files
from workflow.archive.masking import (
    free_text_keys,
    pseudonymous,
    speaker_pseudonyms,
    with_pseudonyms,
    without_columns,
    without_quotes,
)
from workflow.archive.signals import signal_files, signal_tables


def archive_name(project: Project) -> str:
    return download_name(project, "archive", "zip")


def export_archive(project: Project, actor: User | None, extras: Extras) -> Iterator[bytes]:
    """The bytes of the zip file, made as they are read."""
    known = attribute_names(project)
    if unknown := [name for name in extras.attributes if name not in known]:
        choices = f"Choose from: {', '.join(known)}." if known else "This project has none."
        raise Refusal(f"There is no attribute “{unknown[0]}”. {choices}")
    included = ["media"] * extras.media + ["transcripts"] * extras.transcripts
    added = ", ".join([*included, *extras.attributes])
    audit.record(project, actor, f"exported the archive{f' with {added}' if added else ''}")
    withheld = [name for name in known if name not in extras.attributes]
    folder = archive_name(project).removesuffix(".zip")
    entries = _with_checksums(_entries(project, extras, withheld))
    return zipped(((f"{folder}/{name}", chunks) for name, chunks in entries), large=True)


def _with_checksums(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Ends with SHA256SUMS, by which whoever receives the files can check them."""

    def summed(name: str, chunks: Iterable[bytes]) -> Iterator[bytes]:
        digest = hashlib.sha256()
        for chunk in chunks:
            digest.update(chunk)
            yield chunk
        sums.write(f"{digest.hexdigest()}  {name}\n".encode())

    with tempfile.SpooledTemporaryFile(2**20) as sums:
        for name, chunks in entries:
            yield name, summed(name, chunks)
        sums.seek(0)
        yield "SHA256SUMS", sums


def _entries(project: Project, extras: Extras, withheld: list[str]) -> Iterator[Entry]:
    before = _revision(project)
    analyses = _archived(project)
    codebook = []
    pseudonyms = speaker_pseudonyms(project)
    written = set() if extras.transcripts else free_text_keys(project)
    for table in chain(
        clip_tables(project, extras),
        signal_tables(project, extras),
        coding.archive_tables(project),
        (without_columns(table, written) for table in judging.archive_tables(project)),
        [_predictions(analyses)],
    ):
        stem, columns, rows = pseudonymous(table, pseudonyms)
        name = f"data/{stem}.csv"
        yield name, csv_chunks(*marked(project, list(columns), rows))
        codebook += [[name, column, meaning] for column, meaning in columns.items()]
    yield "codebook.csv", csv_chunks(*marked(project, ["file", "column", "meaning"], codebook))

    configuration = {
        "project": {"name": project.name, "simulated": project.simulated, "credit": project.credit},
        "coding": coding.archive_settings(project),
        "judging": judging.archive_settings(project),
        "analyses": list(analyses.values("id", "kind", "parameters", "seed", "versions")),
    }
    pieces = DjangoJSONEncoder(ensure_ascii=False, indent=2).iterencode(configuration)
    yield "settings.json", map(str.encode, pieces)

    left_out = {"transcripts": not extras.transcripts, "attributes": withheld}
    unquotable = {source for source in left_out if left_out[source]}
    revisions, listed = Revisions(project), []
    for analysis in analyses.iterator(1):
        folder, stale = f"results/{analysis.pk}-{analysis.kind}", revisions.outran(analysis)
        record = without_quotes(record_of(analysis, stale), unquotable)
        record["result"] = with_pseudonyms(record["result"], pseudonyms)
        yield from _result_files(folder, record)
        listed.append((folder, analysis.title, analysis.label, stale))
    changed = _revision(project) != before
    if extras.media:
        yield from media_files(project)
        yield from signal_files(project)

    context = {
        "project": project,
        "version": settings.VERSION,
        "extras": extras,
        "withheld": withheld,
        "results": listed,
        "changed": changed,
    }
    yield "README.txt", [render_to_string("workflow/archive_readme.txt", context).encode()]


def _revision(project: Project) -> list[str]:
    return [watch(project) for watch in (CLIPS, CODES, ANSWERS, OUTCOME_VALUES)]


def _archived(project: Project) -> QuerySet[Analysis]:
    """Every result of the project's own data that someone has seen, and the latest refreshes.

    Other results, such as the agreement in an uploaded table, name raters whom we do not know.
    """
    analyses = project.analyses.filter(kind__in=[name for name in KINDS if KINDS[name].watches])
    wanted = analyses.filter(Q(kept=True) | Q(pk__in=analyses.current().values("pk")))
    # Fixed now, so that every file lists the same ones.
    fixed = project.analyses.filter(pk__in=list(wanted.values_list("pk", flat=True)))
    fixed.filter(kept=False).update(kept=True)  # or a refresh could delete one as it is being read
    return fixed.order_by("pk")


def _predictions(analyses: QuerySet[Analysis]) -> DataTable:
    columns = {
        "analysis": "The number that begins its folder's name under results/.",
        "model": "Which classifier, where the analysis had several.",
        "clip": "The clip's name.",
        "score": "The classifier's score; higher is more like the deceptive clips.",
        "label": "What that score was read as.",
        "model_error": "The share of clips of known truth that this classifier got wrong. No score "
        "is evidence that a particular person lied.",
    }
    errors = dict(analyses.values_list("pk", "result_outline__error__value"))
    rows = Prediction.objects.filter(analysis__in=analyses).order_by("pk")
    fields = ("analysis", "model", "clip__name", "score", "label")
    scored = rows.values_list(*fields).iterator()
    return "predictions", columns, ([*row, errors[row[0]]] for row in scored)


def _result_files(folder: str, record: dict[str, Any]) -> Iterator[Entry]:
    report = reading(record["report"], record["stale"])
    yield f"{folder}/record.json", json_chunks(record)
    yield f"{folder}/report.txt", [as_text(report).encode()]
    for number, table in enumerate(report.tables(), 1):
        name = slugify(f"table {number:02} {table.title}")[:60]
        yield f"{folder}/{name}.csv", csv_chunks(*table_rows(table, record["simulated"]))
