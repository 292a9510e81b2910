from functools import partial
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from corpus.models import OutcomeImport
from corpus.outcomes import catalogue, editing, tables, uploaded
from corpus.outcomes.forms import ChosenOutcomesForm, MissingForm, OutcomeTableForm, ValueForm
from jobs.models import State
from projects.access import member, require
from projects.deleting import deletion_page
from projects.models import Membership, Role
from projects.pages import bound, page_of, refusals_on


@member(Role.COORDINATOR)
def outcomes(request: HttpRequest, membership: Membership) -> HttpResponse:
    found = catalogue.summaries(membership.project)
    context = {"outcomes": found, "units": sorted({each.unit for each in found}, reverse=True)}
    return render(request, "corpus/outcomes/outcomes.html", context)


@member(Role.COORDINATOR)
def one_outcome(request: HttpRequest, membership: Membership, outcome_id: int) -> HttpResponse:
    if request.method not in ("GET", "HEAD"):
        require(membership, Role.ADMIN)
    project = membership.project
    outcome, form = catalogue.outcome_of(project, outcome_id), bound(request, ValueForm)
    form.fields["owner"].label = outcome.unit.title()
    if form.is_valid():
        with refusals_on(form):
            editing.correct_value(project, membership.user, outcome, **form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect(request.get_full_path())
    page = page_of(request, catalogue.history(project, outcome))
    context = {"outcome": outcome, "form": form, "page": page}
    return render(request, "corpus/outcomes/outcome.html", context)


@member(Role.ADMIN)
def delete(request: HttpRequest, membership: Membership, outcome_id: int) -> HttpResponse:
    project = membership.project
    outcome = catalogue.outcome_of(project, outcome_id)
    return deletion_page(
        request,
        outcome.name,
        editing.contents_of_outcome(project, outcome),
        partial(editing.delete_outcome, project, membership.user, outcome),
        back=reverse("outcome", args=[project.slug, outcome.id]),
        afterwards=reverse("outcomes", args=[project.slug]),
        template="corpus/outcomes/delete.html",
    )


@member(Role.COORDINATOR)
def download(
    request: HttpRequest, membership: Membership, layout: str, suffix: str
) -> HttpResponseBase:
    return tables.download(membership, layout, suffix)


@member(Role.ADMIN)
def new_import(request: HttpRequest, membership: Membership) -> HttpResponse:
    form = bound(request, OutcomeTableForm)
    if form.is_valid():
        with refusals_on(form):
            return redirect(uploaded.receive(membership.project, **form.cleaned_data))
    return render(request, "corpus/outcomes/new_import.html", {"form": form})


@member(Role.ADMIN)
def one_import(request: HttpRequest, membership: Membership, upload_id: UUID) -> HttpResponse:
    upload = get_object_or_404(OutcomeImport.of(membership.project), pk=upload_id)
    if upload.storing and upload.storing.state == State.DONE:
        stored = (upload.storing.result or {}).get("stored", 0)
        messages.success(request, f"New or changed values from {upload.file_name}: {stored:,}.")
        return redirect("outcomes", membership.project.slug)
    form = bound(request, ChosenOutcomesForm, upload=upload)
    if form.is_valid():
        with refusals_on(form):
            uploaded.confirm(upload, membership.user, form.cleaned_data["outcomes"])
            return redirect(upload)
    again = MissingForm(initial={"missing": upload.missing})
    context = {"upload": upload, "preview": upload.preview, "form": form, "again": again}
    return render(request, "corpus/outcomes/import.html", context)


@member(Role.ADMIN)
@require_POST
def read_again(request: HttpRequest, membership: Membership, upload_id: UUID) -> HttpResponse:
    upload = get_object_or_404(OutcomeImport.of(membership.project), pk=upload_id)
    form = bound(request, MissingForm)
    if form.is_valid():
        uploaded.start_reading(upload, **form.cleaned_data)
    else:
        messages.error(request, str(form.errors["missing"][0]))
    return redirect(upload)


@member(Role.ADMIN)
@require_POST
def discard(request: HttpRequest, membership: Membership, upload_id: UUID) -> HttpResponse:
    get_object_or_404(OutcomeImport.of(membership.project), pk=upload_id).discard()
    return redirect("import-outcomes", membership.project.slug)
