"""The list of studies, and a study's first page and life cycle."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from jobs.models import Job
from projects.access import member
from projects.deleting import deletion_page
from projects.models import Membership, Role
from projects.pages import bound
from projects.refusal import Refusal
from studies import building, cells, enrolment, exclusion, progress, roster
from studies.checking import checked
from studies.forms.running import StateForm
from studies.forms.settings import NewStudyForm
from studies.methods import procedure_sentences
from studies.models import Study
from studies.recording.progress import by_prompt
from studies.scales.keying import scales_of
from studies.views.frame import show, study_page


@member(Role.COORDINATOR)
def studies(request: HttpRequest, membership: Membership) -> HttpResponse:
    context = {"studies": progress.project_progress(membership.project)}
    return render(request, "studies/studies.html", context)


@member(Role.COORDINATOR)
def new_study(request: HttpRequest, membership: Membership) -> HttpResponse:
    project = membership.project
    form = bound(request, NewStudyForm, study=Study(project=project))
    if form.is_valid():
        return redirect(building.create_study(project, membership.user, **form.settings()))
    context = {
        "form": form,
        "title": "New study",
        "intro": "It starts as a draft, which you can change and preview until you launch it.",
        "submit": "Create study",
        "crumb": "Studies",
        "back": reverse("studies", args=[project.slug]),
    }
    return render(request, "form_page.html", context)


@study_page
def overview(request: HttpRequest, membership: Membership, study: Study) -> HttpResponse:
    facts = {
        "procedure": procedure_sentences(study),
        "rules": exclusion.stated_rules(study),
    }
    if study.is_draft:
        found = checked(study)
        state = {"job" if isinstance(found, Job) else "found": found}
        return show(request, study, "Overview", "draft", **state, **facts)
    context: dict[str, Any] = {
        "progress": progress.study_progress(study),
        "link": roster.study_link(study, request.build_absolute_uri),
    }
    if study.is_recording:
        context |= {"prompts": by_prompt(study), "scales": scales_of(study)}
    else:
        context["conditions"] = cells.by_condition(study)
        context["skipped"] = cells.most_skipped(study, 11)
    return show(request, study, "Overview", "live", **context, **facts)


@study_page
@require_POST
def set_state(request: HttpRequest, membership: Membership, study: Study) -> HttpResponse:
    form = StateForm(request.POST)
    if not form.is_valid():
        raise Refusal("A study can be open, paused or closed.")
    building.set_state(study, membership.user, **form.cleaned_data)
    return redirect(study)


@study_page
def close(request: HttpRequest, membership: Membership, study: Study) -> HttpResponse:
    return show(request, study, "Overview", "close", progress=progress.study_progress(study))


@study_page
@require_POST
def preview(request: HttpRequest, membership: Membership, study: Study) -> HttpResponse:
    return redirect(enrolment.preview(study))


@study_page
@require_POST
def copy(request: HttpRequest, membership: Membership, study: Study) -> HttpResponse:
    draft = building.copy_study(study, membership.user)
    messages.success(request, "This copy is a draft, with its own link and completion code.")
    return redirect(draft)


@study_page
def delete(request: HttpRequest, membership: Membership, study: Study) -> HttpResponse:
    return deletion_page(
        request,
        study.name,
        building.contents_of(study),
        partial(building.delete_study, study, membership.user),
        back=study.get_absolute_url(),
        afterwards=reverse("studies", args=[membership.project.slug]),
        template="studies/delete.html",
        study=study,
    )
