"""The Results page, and starting an analysis."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.datastructures import MultiValueDict
from django.views.decorators.http import require_POST

from jobs.models import ACTIVE
from projects.access import member
from projects.models import Membership, Project, Role
from projects.pages import bound, page_of, refusals_on
from scoring import running
from scoring.analyses.kind import Parameters
from scoring.analyses.registry import GROUPS, KINDS
from scoring.freshness import Revisions


@member(Role.COORDINATOR)
def results(request: HttpRequest, membership: Membership) -> HttpResponse:
    project = membership.project
    # Read first, so that a run which ends meanwhile is in at least one of the two lists.
    jobs = list(running.runs(project).filter(state__in=ACTIVE, arguments__refresh_for__isnull=True))
    page, revisions = page_of(request, project.analyses.current(), 20), Revisions(project)
    groups = {
        heading: [(kind, kind.obstacle(project)) for kind in kinds]
        for heading, kinds in GROUPS.items()
    }
    context = {
        "groups": groups,
        "jobs": jobs,
        "page": page,
        "analyses": [(analysis, revisions.outran(analysis)) for analysis in page],
    }
    return render(request, "scoring/results.html", context)


@member(Role.COORDINATOR)
def new(request: HttpRequest, membership: Membership, kind: str) -> HttpResponse:
    if kind not in KINDS:
        raise Http404
    project = membership.project
    form = bound(request, KINDS[kind].form, project=project, user=membership.user)
    # Links elsewhere can choose a setting, such as the round.
    form.initial = {**form.initial} | {
        name: field.widget.value_from_datadict(request.GET, MultiValueDict(), name)
        for name, field in form.fields.items()
        if name in request.GET
    }
    if form.is_valid():
        with refusals_on(form):
            return redirect("analysis-run", project.slug, running.submit(KINDS[kind], form).pk)
    context = {"kind": KINDS[kind], "form": form, "obstacle": KINDS[kind].obstacle(project)}
    return render(request, "scoring/new.html", context)


def settings_address(project: Project, kind: str, parameters: Parameters) -> str:
    """The form, filled in as it was for an earlier run."""
    query = {
        name: value for name, value in parameters.items() if not isinstance(value, dict | None)
    }
    return reverse("new-analysis", args=[project.slug, kind], query=query)


@member(Role.COORDINATOR)
@require_POST
def rerun(request: HttpRequest, membership: Membership, analysis_id: int) -> HttpResponse:
    analysis = get_object_or_404(membership.project.analyses.brief(), pk=analysis_id)
    job = running.rerun(analysis, membership.user)
    return redirect("analysis-run", membership.project.slug, job.pk)


@member(Role.COORDINATOR)
def run(request: HttpRequest, membership: Membership, job_id: int) -> HttpResponse:
    job = get_object_or_404(running.runs(membership.project), pk=job_id)
    if analysis_id := running.analysis_id(job):
        return redirect("analysis", membership.project.slug, analysis_id)
    address = settings_address(
        membership.project, job.arguments["kind"], job.arguments["parameters"]
    )
    return render(request, "scoring/run.html", {"job": job, "settings_address": address})


@member(Role.COORDINATOR)
def latest(request: HttpRequest, membership: Membership, series: str) -> HttpResponse:
    """A link that stays good while background refreshes replace one another."""
    return redirect(get_object_or_404(membership.project.analyses.current(), series=series))
