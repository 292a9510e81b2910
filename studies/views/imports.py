from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from projects.access import member
from projects.models import Membership, Role
from projects.pages import bound, refusals_on
from studies.forms.running import JudgmentsForm
from studies.imports import uploaded
from studies.models import Condition, JudgmentUpload


@member(Role.COORDINATOR)
def new_import(request: HttpRequest, membership: Membership) -> HttpResponse:
    form = bound(request, JudgmentsForm)
    if form.is_valid():
        with refusals_on(form):
            return redirect(uploaded.receive(membership, **form.cleaned_data))
    return render(request, "studies/new_import.html", {"form": form})


@member(Role.COORDINATOR)
def one_import(request: HttpRequest, membership: Membership, upload_id: UUID) -> HttpResponse:
    upload = get_object_or_404(JudgmentUpload.of(membership.project), pk=upload_id)
    if request.method == "POST":
        uploaded.confirm(upload, membership)
        return redirect(upload)
    if study := membership.project.studies.filter(pk=upload.study_id or 0).first():
        return redirect(study)
    preview = upload.preview
    counts = preview["conditions"] if preview else {}
    conditions = [(label, counts[name]) for name, label in Condition.choices if name in counts]
    context = {"upload": upload, "preview": preview, "conditions": conditions}
    return render(request, "studies/import.html", context)


@member(Role.COORDINATOR)
@require_POST
def discard(request: HttpRequest, membership: Membership, upload_id: UUID) -> HttpResponse:
    get_object_or_404(JudgmentUpload.of(membership.project), pk=upload_id).discard()
    return redirect("import-judgments", membership.project.slug)
