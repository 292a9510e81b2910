from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from jobs.errands import Deferred
from projects.access import member
from projects.deleting import deletion_page
from projects.models import Membership, Role
from workflow import deletion, erasure


@member(Role.ADMIN)
def delete_clip(request: HttpRequest, membership: Membership, clip_id: int) -> HttpResponse:
    clip = get_object_or_404(membership.project.clips, pk=clip_id)
    return deletion_page(
        request,
        clip.name,
        deletion.contents_of_clip(clip),
        partial(deletion.delete_clip, clip, membership.user),
        back=clip.get_absolute_url(),
        afterwards=reverse("clips", args=[membership.project.slug]),
    )


@member(Role.ADMIN)
def delete_project(request: HttpRequest, membership: Membership) -> HttpResponse:
    project = membership.project
    try:
        return deletion_page(
            request,
            project.name,
            deletion.contents_of_project(project),
            partial(deletion.delete_project, project, membership.user),
            back=project.get_absolute_url(),
            afterwards=reverse("home"),
        )
    except Deferred:  # the page to wait on would go with the project
        messages.info(request, f"“{project.name}” is being deleted, and will soon leave this list.")
        return redirect("home")


@member(Role.ADMIN)
def erase_speaker(request: HttpRequest, membership: Membership, speaker_id: int) -> HttpResponse:
    speaker = get_object_or_404(membership.project.speakers, pk=speaker_id)
    speakers = reverse("speakers", args=[membership.project.slug])
    return deletion_page(
        request,
        speaker.code,
        erasure.contents_of_speaker(speaker),
        partial(erasure.erase_speaker, speaker, membership.user),
        back=speakers,
        afterwards=speakers,
        done="The speaker has been erased.",
        template="workflow/erase_speaker.html",
        verb="Erase",
        clips=speaker.clips.order_by("key").values_list("name", flat=True),
    )
