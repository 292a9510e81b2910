"""Starting an analysis, from a page, the API or a command."""

from typing import Any

from django.core.files import File
from django.db import transaction
from django.db.models import Model, QuerySet

from jobs.models import Job
from jobs.queue import enqueue
from jobs.waiting import wait_for
from projects import audit
from projects.models import Project, User
from projects.refusal import Refusal
from scoring.analyses.kind import Kind, Parameters, SettingsForm
from scoring.analyses.registry import KINDS
from scoring.fingerprints import series_of
from scoring.models import Analysis
from scoring.reports.serial import to_data
from scoring.uploads import store_upload

ANALYSE = "scoring.recording.analyse"


def start(project: Project, kind: Kind, parameters: Parameters, user: User | None) -> Job:
    kind.authorize(user, parameters)
    kind.check_size(project, parameters)
    arguments, key = {"kind": kind.name, "parameters": parameters}, series_of(kind.name, parameters)
    with transaction.atomic():
        audit.record(project, user, f"started the analysis “{kind.title}”")
        return enqueue(project, kind.title, ANALYSE, arguments, key=key)


def rerun(analysis: Analysis, user: User | None) -> Job:
    return start(analysis.project, KINDS[analysis.kind], analysis.parameters, user)


def submit(kind: Kind, form: SettingsForm) -> Job:
    def stored(value: Any) -> Any:
        if isinstance(value, File):
            return store_upload(form.project, value)
        if isinstance(value, QuerySet | list):
            return [stored(each) for each in value]
        return str(value.pk) if isinstance(value, Model) else value

    parameters = {name: stored(value) for name, value in form.cleaned_data.items()}
    return start(form.project, kind, to_data(parameters), form.user)


def start_analysis(
    project: Project, kind_name: str, settings: dict[str, Any], user: User | None = None
) -> Job:
    """Settings that are left out take their defaults. Give a file as a Django `File`."""
    kind = KINDS[kind_name]
    data = {field.name: field.value() for field in kind.form(project=project, user=user)} | settings
    form = kind.form(data, data, project=project, user=user)
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise Refusal(f"{form[name].label}: {errors[0]}" if name in form.fields else str(errors[0]))
    return submit(kind, form)


def run_now(project: Project, kind_name: str, settings: dict[str, Any] | None = None) -> Analysis:
    """For commands: runs in this process unless a worker takes it, with progress on stderr."""
    job = wait_for(start_analysis(project, kind_name, settings or {}))
    return project.analyses.get(pk=analysis_id(job))  # type: ignore[misc]


def runs(project: Project) -> QuerySet[Job]:
    return project.jobs.filter(function=ANALYSE)


def analysis_id(job: Job) -> int | None:
    return job.result["analysis"] if job.result else None
