from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from corpus.models import Upload
from jobs.models import State
from projects.access import member
from projects.models import Membership, Role
from workflow import uploaded


@member(Role.ADMIN)
def new_import(request: HttpRequest, membership: Membership) -> HttpResponse:
    own = membership.project.uploads.filter(kind=Upload.Kind.CLIPS).order_by("created_at")
    waiting = own.filter(reading__state=State.DONE, storing=None)
    return render(request, "workflow/new_import.html", {"waiting": waiting})


@member(Role.ADMIN)
def one_import(request: HttpRequest, membership: Membership, upload_id: UUID) -> HttpResponse:
    upload = _upload(membership, upload_id)
    if upload.kind != Upload.Kind.CLIPS:
        return redirect(upload)
    if request.method == "POST":
        uploaded.confirm(upload, membership.user)
        return redirect(upload)
    context = {"upload": upload, "preview": upload.preview}
    return render(request, "workflow/import.html", context)


@member(Role.ADMIN)
@require_POST
def discard(request: HttpRequest, membership: Membership, upload_id: UUID) -> HttpResponse:
    upload = _upload(membership, upload_id)
    upload.discard()
    again = "new-import" if upload.kind == Upload.Kind.CLIPS else "new-signal-import"
    return redirect(again, membership.project.slug)


def _upload(membership: Membership, upload_id: UUID) -> Upload:
    return get_object_or_404(membership.project.uploads, pk=upload_id)
