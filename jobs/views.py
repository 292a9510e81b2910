from django.contrib import messages
from django.db.models import Case, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from jobs import queue
from jobs.models import ACTIVE, ERRAND, Job, State
from projects.access import member
from projects.models import Membership, Role
from projects.pages import page_of


@member(Role.COORDINATOR)
def jobs(request: HttpRequest, membership: Membership) -> HttpResponse:
    all_jobs = membership.project.jobs.defer("arguments", "result")
    pressing = (State.RUNNING, State.FAILED, State.QUEUED)
    urgency = Case(*(When(state=s, then=rank) for rank, s in enumerate(pressing)), default=9)
    context = {
        "page": page_of(request, all_jobs.order_by(urgency, "-pk")),
        "active": all_jobs.filter(state__in=ACTIVE).count(),
    }
    return render(request, "jobs/list.html", context)


@member(Role.COORDINATOR)
def progress(request: HttpRequest, membership: Membership, job_id: int) -> HttpResponse:
    """The bar that pages poll. The page reloads when the job ends."""
    job = _job(membership, job_id)
    if job.active:
        return render(request, "jobs/bar.html", {"job": job})
    ended = render(request, "jobs/ended.html")
    ended["HX-Trigger"] = "job-ended"
    return ended


@member(Role.COORDINATOR)
def errand(request: HttpRequest, membership: Membership, job_id: int) -> HttpResponse:
    """Where someone waits for an action that was too large for a request."""
    job = get_object_or_404(membership.project.jobs, pk=job_id, function=ERRAND)
    if job.state != State.DONE:
        return render(request, "jobs/errand.html", {"job": job})
    outcome = job.result or {}
    messages.success(request, outcome.get("detail") or "There was nothing to change.")
    return redirect(outcome.get("page") or membership.project)


@member(Role.COORDINATOR)
@require_POST
def cancel(request: HttpRequest, membership: Membership, job_id: int) -> HttpResponse:
    queue.cancel(_job(membership, job_id), membership.user)
    return _back(request, membership)


@member(Role.COORDINATOR)
@require_POST
def retry(request: HttpRequest, membership: Membership, job_id: int) -> HttpResponse:
    queue.retry(_job(membership, job_id), membership.user)
    return _back(request, membership)


def _job(membership: Membership, job_id: int) -> Job:
    return get_object_or_404(membership.project.jobs, pk=job_id)


def _back(request: HttpRequest, membership: Membership) -> HttpResponse:
    origin = request.POST.get("next", "")
    if origin.startswith(membership.project.get_absolute_url()) and origin.isprintable():
        return redirect(origin)
    return redirect("jobs", membership.project.slug)
