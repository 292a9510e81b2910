"""Erasing a person also erases the stored results and files that held their data."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.dateformat import format as format_date

from jobs.models import ACTIVE, Job, State
from projects.models import Project
from projects.traces import Names
from scoring.analyses.kind import Parameters
from scoring.analyses.registry import KINDS
from scoring.analyses.revisions import PREDICTIONS
from scoring.models import Analysis, Document, Part, Prediction
from scoring.reports.serial import to_data
from scoring.reports.structure import Report
from scoring.running import ANALYSE, runs
from scoring.uploads import drop_uploads
from studies.models import Study


def erase_study_results(study: Study, since: datetime | None = None, **signal: Any) -> None:
    """Results from before `since`, when the person first took part, cannot hold their data."""

    def concerns(parameters: Parameters) -> bool:
        return parameters.get("study") == str(study.pk)

    _restart(runs(study.project), concerns)
    analyses = study.project.analyses.unerased()
    if since:
        analyses = analyses.filter(created_at__gte=since)
    held = [pk for pk, settings in analyses.values_list("pk", "parameters") if concerns(settings)]
    erase_results(analyses.filter(pk__in=held), "judges' answers that it used were erased")


def own_results(project: Project) -> QuerySet[Analysis]:
    """Those that read the project's data, or a file that could hold anybody's."""
    reading = Q(kind__in=[kind.name for kind in KINDS.values() if kind.watches])
    return project.analyses.unerased().filter(reading | Q(parameters__has_key="file"))


def lent_results(project: Project) -> QuerySet[Analysis]:
    """Other projects' models that trained on this one, and what may have read their scores."""
    stored = Analysis.objects.unerased()
    # Compared here, as SQLite would read the id as a number.
    lenders = stored.filter(parameters__has_key="trained_on").values_list("pk", "parameters")
    trained = [pk for pk, parameters in lenders if _trains_on(project, parameters)]
    earlier = stored.filter(
        pk__in=trained, project=OuterRef("project"), created_at__lte=OuterRef("created_at")
    )
    return stored.filter(Q(pk__in=trained) | Q(Exists(earlier), kind__in=_readers_of_scores()))


@transaction.atomic
def erase_project_results(
    project: Project, why: str, names: Names, since: datetime | None = None
) -> None:
    """Results from before `since`, when the person first took part, stay."""
    _restart(runs(project), lambda parameters: True)
    erase_lent_results(project, why, since)
    held = _made_since(own_results(project), since)
    for pk, title, label in list(held.values_list("pk", "title", "label")):
        held.filter(pk=pk).update(title=names.struck_from(title), label=names.struck_from(label))
    erase_results(held, why)
    transaction.on_commit(partial(drop_uploads, project, since))


def erase_lent_results(project: Project, why: str, since: datetime | None = None) -> None:
    everywhere = Job.objects.filter(function=ANALYSE)
    _restart(everywhere, partial(_trains_on, project))
    borrowers = everywhere.filter(project__in=lent_results(project).values("project"))
    _restart(borrowers.filter(arguments__kind__in=_readers_of_scores()), lambda parameters: True)
    erase_results(_made_since(lent_results(project), since), why)


def _made_since(analyses: QuerySet[Analysis], since: datetime | None) -> QuerySet[Analysis]:
    """By id, so that they are still found once they have been changed."""
    recent = analyses.filter(created_at__gte=since) if since else analyses
    return Analysis.objects.filter(pk__in=list(recent.values_list("pk", flat=True)))


def _trains_on(project: Project, parameters: Parameters) -> bool:
    return parameters.get("trained_on") == str(project.pk)


def _readers_of_scores() -> list[str]:
    return [kind.name for kind in KINDS.values() if PREDICTIONS in kind.watches]


def _restart(jobs: QuerySet[Job], concerns: Callable[[Parameters], bool]) -> None:
    """A run under way may have read the data already, so it starts again.

    This comes first: once these rows are ours, all that such a run will ever store is stored.
    """
    active = jobs.filter(state__in=ACTIVE)
    restarted = [job.pk for job in active if concerns(job.arguments["parameters"])]
    active.filter(pk__in=restarted).update(state=State.QUEUED, attempt=F("attempt") + 1, progress=0)


def erase_results(analyses: QuerySet[Analysis], why: str) -> None:
    """Each leaves a marker at its address, which keeps the settings so that it can be run again."""
    summary = f"This result was deleted on {format_date(timezone.localtime(), 'j F Y')}: {why}."
    for model in (Document, Part, Prediction):
        model._default_manager.filter(analysis__in=analyses).delete()
    for analysis in analyses.only("title", "simulated"):
        Analysis.objects.filter(pk=analysis.pk).update(
            summary=summary,
            report_outline=to_data(Report(analysis.title, summary, simulated=analysis.simulated)),
            result_outline={},
            input_hash="",
            revision="",
        )
