"""Agreement so far, as the fragment that a round's page loads."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from projects.access import member
from projects.models import Membership, Role
from scoring import downloads, running
from scoring.analyses.agreement.codes import AGREEMENT
from scoring.analyses.agreement.data import OVER_TIME
from scoring.documents import document, report_of
from scoring.fingerprints import series_of
from scoring.freshness import is_stale
from scoring.views.analysis import laid_out


@member(Role.COORDINATOR)
def round_agreement(request: HttpRequest, membership: Membership, round_id: int) -> HttpResponse:
    """A POST has a worker bring it up to date. The fragment then polls until that is done."""
    project = membership.project
    round_ = get_object_or_404(project.rounds, pk=round_id)
    parameters = {"round": str(round_.pk), "seed": 1}
    series = series_of(AGREEMENT.name, parameters)
    # Read before the analysis, so that a job seen to be over has always stored its result.
    job = running.runs(project).filter(key=series).order_by("-pk").first()
    latest = project.analyses.brief().filter(series=series).first()
    stale = latest is None or is_stale(latest)
    if request.method == "POST" and stale:
        job = running.start(project, AGREEMENT, parameters, membership.user)
    elif job and job.active:
        return HttpResponse(status=204)
    context: dict[str, Any] = {"round": round_, "job": job if stale else None, "stale": stale}
    if latest:
        analysis = downloads.opened(project, latest.pk)
        report = report_of(analysis, lazily=True)
        first, *others = laid_out(report)
        shown = [first, *(each for each in others if each["title"] == OVER_TIME)]
        context |= {
            "analysis": analysis,
            "report": report,
            "sections": shown,
            "figures": document(analysis, "figures", False) if report.charts() else None,
        }
    return render(request, "scoring/round_agreement.html", context)
