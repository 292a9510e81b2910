from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from corpus.tables.downloads import table_download
from projects.access import member
from projects.models import Membership, Role
from projects.pages import bound, refusals_on
from scoring.learning.choices import MODALITIES
from scoring.measuring import batches, cache
from scoring.measuring.forms import StepsForm
from scoring.measuring.steps import step_named


@member(Role.COORDINATOR)
def measurements(request: HttpRequest, membership: Membership) -> HttpResponse:
    project, form = membership.project, bound(request, StepsForm)
    if form.is_valid():
        with refusals_on(form):
            if not batches.start(project, membership.user, form.cleaned_data["steps"]):
                messages.info(request, "There is nothing left to measure.")
            return redirect("measurements", project.slug)
    statuses = batches.statuses(project)
    context = {
        "form": form,
        "statuses": statuses,
        "with_numbers": [modality.step for modality in MODALITIES.values()],
        "active": any(each.counts["active"] for each in statuses),
        "to_do": any(each.to_do and not each.step.obstacle for each in statuses),
    }
    return render(request, "scoring/measuring/measurements.html", context)


@member(Role.COORDINATOR)
@require_POST
def stop(request: HttpRequest, membership: Membership) -> HttpResponse:
    batches.stop(membership.project, membership.user)
    return redirect("measurements", membership.project.slug)


@member(Role.COORDINATOR)
def table(request: HttpRequest, membership: Membership, step: str, suffix: str) -> HttpResponseBase:
    found = cache.values_table(membership.project, step_named(step).name)
    return table_download(membership, step, suffix, *found)
