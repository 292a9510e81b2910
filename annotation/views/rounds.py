"""The coordinator's Coding tab and the pages of a round."""

from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.html import escape
from django.views.decorators.http import require_POST

from annotation import progress, reconciliation, rounds
from annotation.changes import Change
from annotation.choosing import video_clips
from annotation.forms import CodingsFilterForm, RoundForm
from annotation.models import Round, State
from annotation.overlap import describe_plan
from projects.access import member
from projects.deleting import deletion_page
from projects.models import Membership, Role
from projects.pages import bound, page_of, refusals_on
from projects.refusal import Refusal

FLAGS_SHOWN = 10


@member(Role.COORDINATOR)
def coding(request: HttpRequest, membership: Membership) -> HttpResponse:
    project = membership.project
    context = {
        "progress": progress.project_progress(project),
        "page": page_of(request, progress.listed_rounds(project)),
        "clips": project.clips.count(),
        "has_video": video_clips(project).exists(),
    }
    return render(request, "annotation/coding.html", context)


@member(Role.COORDINATOR)
def new_round(request: HttpRequest, membership: Membership) -> HttpResponse:
    project, paper = membership.project, "paper" in request.GET
    form = bound(request, RoundForm, project=project, paper=paper)
    if form.is_valid():
        with refusals_on(form):
            round_ = rounds.create_round(project, membership.user, **form.cleaned_data)
            messages.success(request, "Annotators see their clips when they sign in.")
            return redirect(round_)
    return render(request, "annotation/new_round.html", {"form": form, "paper": paper})


@member(Role.COORDINATOR)
@require_POST
def plan_round(request: HttpRequest, membership: Membership) -> HttpResponse:
    """What the form would create as it stands."""
    project = membership.project
    form = RoundForm(request.POST, project=project)
    try:
        plan = describe_plan(project, **form.cleaned_data) if form.is_valid() else ""
    except Refusal as refusal:
        plan = str(refusal)
    return HttpResponse(escape(plan))


@member(Role.COORDINATOR)
def one_round(request: HttpRequest, membership: Membership, round_id: int) -> HttpResponse:
    round_ = _round(membership, round_id)
    pooled = round_.feeds_final and not progress.project_progress(membership.project).problem
    context = {
        "round": round_,
        "progress": progress.round_progress(round_),
        "backlog": reconciliation.backlog_of(membership.project, round_) if pooled else None,
        "flagged": progress.find_codings(round_, state=State.FLAGGED, order="latest")[:FLAGS_SHOWN],
        "practice": round_.practice_clips.select_related("clip").order_by("clip__key"),
        "reworded": round_.is_coded_here and rounds.reworded_scheme(round_),
    }
    return render(request, "annotation/round.html", context)


@member(Role.COORDINATOR)
def codings(request: HttpRequest, membership: Membership, round_id: int) -> HttpResponse:
    round_ = _round(membership, round_id)
    form = CodingsFilterForm(request.GET, round_=round_)
    form.is_valid()
    page = page_of(request, progress.find_codings(round_, **form.cleaned_data))
    return render(request, "annotation/codings.html", {"round": round_, "form": form, "page": page})


@member(Role.COORDINATOR)
def change_round(
    request: HttpRequest, membership: Membership, round_id: int, change: Change
) -> HttpResponse:
    round_ = _round(membership, round_id)
    form = bound(request, change.form, round_=round_)
    form.initial.update({x: request.GET[x] for x in ("leaver", "annotator") if x in request.GET})
    if form.is_valid():
        with refusals_on(form):
            messages.success(request, change.make(round_, membership.user, form))
            return redirect(round_)
    context = {"round": _round(membership, round_id), "change": change, "form": form}
    return render(request, "annotation/change_round.html", context)


@member(Role.COORDINATOR)
def delete_round(request: HttpRequest, membership: Membership, round_id: int) -> HttpResponse:
    round_ = _round(membership, round_id)
    return deletion_page(
        request,
        round_.name,
        rounds.contents_of(round_),
        partial(rounds.delete_round, round_, membership),
        back=round_.get_absolute_url(),
        afterwards=reverse("coding", args=[membership.project.slug]),
    )


def _round(membership: Membership, round_id: int) -> Round:
    return get_object_or_404(membership.project.rounds.select_related("scheme"), pk=round_id)
