"""An analysis as files, for the pages and the API alike."""

from collections.abc import Iterable
from typing import Any

from django.http import Http404, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from corpus.tables.downloads import download_name
from corpus.tables.writing import csv_chunks
from jobs.models import Job
from projects import audit
from projects.models import Membership, Project
from scoring.documents import document, report_of
from scoring.freshness import is_stale
from scoring.models import Analysis
from scoring.recording import keep
from scoring.reports.flat import LONG_HEADER, long_rows, table_rows
from scoring.reports.outlines import json_chunks

OFFICE = "application/vnd.openxmlformats-officedocument"
# name: title, file suffix, media type
FORMATS = {
    "docx": ("Word", "docx", f"{OFFICE}.wordprocessingml.document"),
    "pdf": ("PDF", "pdf", "application/pdf"),
    "xlsx": ("Excel", "xlsx", f"{OFFICE}.spreadsheetml.sheet"),
    "latex": ("LaTeX", "latex.zip", "application/zip"),
    "csv": ("CSV", "csv", "text/csv; charset=utf-8"),
    "json": ("JSON", "json", "application/json"),
    "figures": ("Charts", "charts.zip", "application/zip"),
}
RECORD = (
    "id", "kind", "title", "label", "summary", "simulated", "created_at", "parameters", "seed",
    "versions", "input_hash",
)  # fmt: skip


def opened(project: Project, analysis_id: int) -> Analysis:
    """The analysis that someone is about to see."""
    analysis = get_object_or_404(project.analyses.brief(), pk=analysis_id)
    keep(analysis)
    return analysis


def record_of(analysis: Analysis, stale: bool) -> dict[str, Any]:
    """For `json_chunks`."""
    record: dict[str, Any] = {"stale": stale} | {name: getattr(analysis, name) for name in RECORD}
    return record | {
        "created_at": analysis.created_at.isoformat(),
        "result": analysis.opened(analysis.result_outline),
        "report": analysis.opened(analysis.report_outline),
    }


def report_download(
    membership: Membership, analysis: Analysis, format: str
) -> StreamingHttpResponse | Job:
    """The file, or the job that has yet to make it."""
    if format not in FORMATS:
        raise Http404
    stale = is_stale(analysis)
    chunks: Iterable[bytes]
    if format == "json":
        chunks = json_chunks(record_of(analysis, stale))
    elif format == "csv":
        chunks = csv_chunks(LONG_HEADER, long_rows(report_of(analysis, stale, lazily=True)))
    else:
        made = document(analysis, format, stale)
        if made.content is None:
            assert made.job
            return made.job
        chunks = [bytes(made.content)]
    return _attachment(membership, analysis, "", format, stale, chunks)


def table_download(
    membership: Membership, analysis: Analysis, number: int
) -> StreamingHttpResponse:
    tables = report_of(analysis, lazily=True).tables()
    if not 1 <= number <= len(tables):
        raise Http404
    chunks = csv_chunks(*table_rows(tables[number - 1], analysis.simulated))
    return _attachment(membership, analysis, f"table {number}", "csv", is_stale(analysis), chunks)


def _attachment(
    membership: Membership,
    analysis: Analysis,
    part: str,
    format: str,
    stale: bool,
    chunks: Iterable[bytes],
) -> StreamingHttpResponse:
    _, suffix, media_type = FORMATS[format]
    name = f"{analysis.kind} {analysis.pk} {part} {'out of date' * stale}"
    filename = download_name(membership.project, name, suffix)
    audit.record(membership.project, membership.user, f"downloaded {filename}")
    disposition = content_disposition_header(True, filename)
    return StreamingHttpResponse(
        chunks, content_type=media_type, headers={"Content-Disposition": disposition}
    )
