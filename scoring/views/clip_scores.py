"""A classifier's score for each clip, and what moved it."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from corpus.names import name_key
from projects.access import member
from projects.models import Membership, Role
from projects.pages import page_of
from projects.wording import counted
from scoring import downloads
from scoring.analyses.classifiers.audit_report import NOT_A_VERDICT
from scoring.analyses.classifiers.comparison import SCORED_KINDS
from scoring.freshness import OUTRUN, is_stale
from scoring.reports.figures import number, phrase


def _context(membership: Membership, analysis_id: int) -> dict[str, Any]:
    analysis = downloads.opened(membership.project, analysis_id)
    if analysis.kind not in SCORED_KINDS or analysis.erased:
        raise Http404
    return {
        "analysis": analysis,
        "error": phrase(analysis.result_outline["error"], "percent"),
        "caution": NOT_A_VERDICT,
        "outrun": OUTRUN.text if is_stale(analysis) else "",
    }


@member(Role.COORDINATOR)
def scores(request: HttpRequest, membership: Membership, analysis_id: int) -> HttpResponse:
    context = _context(membership, analysis_id)
    query = request.GET.get("search", "").replace("\0", "")
    found = context["analysis"].predictions.filter(clip__key__contains=name_key(query))
    page = page_of(request, found.select_related("clip__speaker").order_by("clip__key"))
    return render(request, "scoring/clip_scores.html", context | {"page": page, "query": query})


@member(Role.COORDINATOR)
def score(
    request: HttpRequest, membership: Membership, analysis_id: int, clip_id: int
) -> HttpResponse:
    context = _context(membership, analysis_id)
    analysis = context["analysis"]
    clip = get_object_or_404(membership.project.clips, pk=clip_id)
    prediction = get_object_or_404(analysis.predictions.select_related("clip"), clip=clip)
    moved = (
        analysis.opened(analysis.result_outline).get("clip_contributions", {}).get(str(clip_id), [])
    )
    largest = max((abs(size) for _, _, size in moved), default=0)
    context["contributions"] = [
        {
            "feature": feature,
            "value": _amount(feature, value),
            "size": number(size, "precise"),
            "towards": "deceptive" if size > 0 else "truthful",
            "share": f"{abs(size) / largest:.3f}",
        }
        for feature, value, size in moved
    ]
    return render(request, "scoring/clip_score.html", context | {"prediction": prediction})


def _amount(feature: str, value: float | None) -> str:
    if value is None:
        return "missing"
    if feature.startswith("“"):  # a word or a pair of words
        return counted(int(value), "time")
    if ": " in feature and value in (0, 1):  # a category's label
        return "yes" if value else "no"
    return f"{value:.4g}"
