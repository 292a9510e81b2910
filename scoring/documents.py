"""The formats that need matplotlib. A worker makes each when it is first asked for."""

import io
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.utils.module_loading import import_string

from jobs.models import ACTIVE, Job, Queue
from jobs.queue import enqueue
from jobs.running import Run
from scoring.freshness import OUTRUN
from scoring.models import Analysis, Document
from scoring.reports.serial import from_data
from scoring.reports.structure import Report

MAKE = "scoring.documents.make"
WRITERS = {
    "docx": "scoring.reports.docx.write_docx",
    "pdf": "scoring.reports.pdf.write_pdf",
    "xlsx": "scoring.reports.xlsx.write_xlsx",
    "latex": "scoring.reports.latex.write_latex",
    "figures": "scoring.reports.charts.write_figures",
}


def report_of(analysis: Analysis, stale: bool = False, *, lazily: bool = False) -> Report:
    """`lazily` is for the web process: long tables are then fetched only as they are read."""
    data = analysis.opened(analysis.report_outline) if lazily else analysis.report
    return reading(data, stale)


def reading(data: dict[str, Any], stale: bool) -> Report:
    report: Report = from_data(data)
    return replace(report, notes=[OUTRUN, *report.notes]) if stale else report


def document(analysis: Analysis, format: str, stale: bool) -> Document:
    """Its `content` is None until its `job` has made it."""
    stale = stale and format != "figures"
    found = analysis.documents.select_related("job").filter(format=format, stale=stale).first()
    if found and (found.content is not None or found.job):
        return found
    with transaction.atomic():
        found, _ = analysis.documents.get_or_create(format=format, stale=stale)
        title = f"Prepare {'charts' if format == 'figures' else format.upper()}: {analysis.title}"
        arguments = {"document_id": found.pk}
        key = f"document {found.pk}"
        found.job = enqueue(analysis.project, title, MAKE, arguments, queue=_free_queue(), key=key)
        found.save(update_fields=["job"])
    return found


def _free_queue() -> Queue:
    """The general worker has the libraries loaded, but an analysis can hold it for an hour."""
    analysing = Job.objects.filter(queue=Queue.GENERAL, state__in=ACTIVE).exclude(function=MAKE)
    return Queue.ERRANDS if analysing.exists() else Queue.GENERAL


def make(run: Run, document_id: int) -> None:
    documents = Document.objects.select_related("analysis").defer("analysis__result_outline")
    wanted = documents.filter(pk=document_id).first()
    if wanted is None:  # its analysis was erased or replaced meanwhile
        return
    out = io.BytesIO()
    import_string(WRITERS[wanted.format])(report_of(wanted.analysis, wanted.stale), out)
    with run.finishing():
        Document.objects.filter(pk=document_id).update(content=out.getvalue())
