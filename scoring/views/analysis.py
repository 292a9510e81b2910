"""One analysis: its page, charts, downloads and the clips behind its cells."""

import io
from itertools import count
from typing import Any
from zipfile import ZipFile

from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csp import csp_override

from jobs.models import Job
from projects.access import member
from projects.models import Membership, Role
from scoring import downloads
from scoring.analyses.registry import KINDS
from scoring.cells import clips_behind
from scoring.documents import WRITERS, document, report_of
from scoring.freshness import OUTRUN, is_stale
from scoring.reports.grid import lay_out
from scoring.reports.outlines import HEAD
from scoring.reports.structure import Report
from scoring.views.results import settings_address


@member(Role.COORDINATOR)
def page(request: HttpRequest, membership: Membership, analysis_id: int) -> HttpResponse:
    analysis = downloads.opened(membership.project, analysis_id)
    report = report_of(analysis, lazily=True)
    series = list(membership.project.analyses.brief().filter(series=analysis.series)[:20])
    context = {
        "analysis": analysis,
        "kind": KINDS[analysis.kind],
        "report": report,
        "sections": laid_out(report),
        "figures": document(analysis, "figures", False) if report.charts() else None,
        "stale": is_stale(analysis),
        "outrun": OUTRUN.text,
        "settings_address": settings_address(
            membership.project, analysis.kind, analysis.parameters
        ),
        "newer": series[0] != analysis,
        "others": [other for other in series if other != analysis and other.kept],
        "formats": [(name, title) for name, (title, *_) in downloads.FORMATS.items()],
    }
    return render(request, "scoring/analysis.html", context)


def laid_out(report: Report) -> list[dict[str, Any]]:
    charts, tables = count(1), count(1)
    laid: dict[int, dict[str, Any]] = {}
    for part in report.parts():
        laid[id(part)] = vars(part) | {
            "charts": [(next(charts), chart) for chart in part.charts],
            "tables": [lay_out(table, next(tables), HEAD) for table in part.tables],
        }
    for shown in laid.values():
        shown["details"] = [laid[id(detail)] for detail in shown["details"]]
    return [laid[id(section)] for section in report.sections]


@member(Role.COORDINATOR)
def charts(request: HttpRequest, membership: Membership, analysis_id: int) -> HttpResponse:
    """Polled by a page that opened before its charts were drawn, to put them in place."""
    analysis = downloads.opened(membership.project, analysis_id)
    figures = document(analysis, "figures", False)
    if figures.job and figures.job.active:
        return HttpResponse(status=204)
    numbered = list(enumerate(report_of(analysis, lazily=True).charts(), 1))
    context = {"analysis": analysis, "figures": figures, "charts": numbered}
    return render(request, "scoring/charts.html", context)


# matplotlib styles each shape inline. Nothing may run or load, should the file be opened alone.
@csp_override({"default-src": ["'none'"], "style-src": ["'unsafe-inline'"], "img-src": ["data:"]})
@member(Role.COORDINATOR)
def chart(
    request: HttpRequest, membership: Membership, analysis_id: int, number: int
) -> HttpResponse:
    analysis = get_object_or_404(membership.project.analyses.brief(), pk=analysis_id)
    figures = get_object_or_404(analysis.documents, format="figures", content__isnull=False)
    try:
        image = ZipFile(io.BytesIO(figures.content or b"")).read(f"figure-{number}.svg")
    except KeyError:
        raise Http404 from None
    return HttpResponse(image, content_type="image/svg+xml")


@member(Role.COORDINATOR)
def download(
    request: HttpRequest, membership: Membership, analysis_id: int, format: str
) -> HttpResponseBase:
    analysis = downloads.opened(membership.project, analysis_id)
    response = downloads.report_download(membership, analysis, format)
    if isinstance(response, Job):
        return redirect("analysis-preparing", membership.project.slug, analysis_id, format)
    return response


@member(Role.COORDINATOR)
def preparing(
    request: HttpRequest, membership: Membership, analysis_id: int, format: str
) -> HttpResponse:
    if format not in WRITERS:
        raise Http404
    analysis = downloads.opened(membership.project, analysis_id)
    context = {
        "analysis": analysis,
        "document": document(analysis, format, is_stale(analysis)),
        "title": downloads.FORMATS[format][0],
    }
    return render(request, "scoring/preparing.html", context)


@member(Role.COORDINATOR)
def table(
    request: HttpRequest, membership: Membership, analysis_id: int, number: int
) -> HttpResponseBase:
    analysis = downloads.opened(membership.project, analysis_id)
    return downloads.table_download(membership, analysis, number)


@member(Role.COORDINATOR)
def cell(
    request: HttpRequest,
    membership: Membership,
    analysis_id: int,
    number: int,
    row: int,
    column: int,
) -> HttpResponse:
    analysis = downloads.opened(membership.project, analysis_id)
    behind, clips = clips_behind(analysis, number, row, column)
    context = {"analysis": analysis, "cell": behind, "clips": clips, "number": number}
    return render(request, "scoring/cell.html", context)
