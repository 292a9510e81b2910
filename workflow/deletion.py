"""Deleting a clip or a project, which is explicit, names what will go, and is audited."""

from django.db import transaction
from django.db.models import RestrictedError

from corpus.leftovers import delete_folder_on_commit
from corpus.library import clip_counts
from corpus.models import Clip
from corpus.storage import delete_with_files
from jobs.errands import defer_if_many, errand
from jobs.staging import staged_imports
from projects import audit
from projects.bulk import delete_rows
from projects.deleting import check_typed
from projects.models import Project, User
from projects.refusal import Conflict
from projects.traces import rebuild_database
from scoring.erasure import erase_lent_results, lent_results
from studies.models import Trial


def contents_of_clip(clip: Clip) -> dict[str, int]:
    return {
        "Versions of its media": clip.recordings.count(),
        "Versions of its transcript": clip.transcripts.count(),
        "Values of its outcomes": clip.outcomes.count(),
        "Versions of its signals": clip.signals.count(),
    }


def contents_of_project(project: Project) -> dict[str, int]:
    return {
        "Clips, with their media and transcripts": clip_counts(project)["clips"],
        "Coding rounds and imports, with every code": project.rounds.count(),
        "Studies, with every answer": project.studies.count(),
        "Values of outcomes": project.outcomes.count(),
        "Results": project.analyses.count(),
        "Results in other projects that trained on this one": lent_results(project).count(),
    }


@transaction.atomic
def delete_clip(clip: Clip, actor: User, confirm: str) -> None:
    """Refused once any work depends on the clip."""
    check_typed(confirm, clip.name)
    audit.record(clip.project, actor, f"deleted the clip {clip}")
    try:
        delete_with_files(clip.project, Clip.objects.filter(pk=clip.pk))
    except RestrictedError as error:
        kinds = sorted({str(held._meta.verbose_name_plural) for held in error.restricted_objects})
        raise Conflict(
            f"This clip stays, because other records depend on it: {', '.join(kinds)}. "
            "You can leave it out of new rounds and studies."
        ) from error
    if clip.speaker and not (clip.speaker.clips.exists() or clip.speaker.outcomes.exists()):
        clip.speaker.delete()


@errand("Delete the project")
def delete_project(project: Project, actor: User, confirm: str) -> None:
    """Only one line stays in the site's audit trail, since the others may name people."""
    check_typed(confirm, project.name)
    defer_if_many(project.clips.all(), Trial.objects.filter(participant__study__project=project))
    delete_folder_on_commit(project)
    for kind in staged_imports():
        for upload in kind.filter(project=project):
            transaction.on_commit(upload.drop_files)
    erase_lent_results(project, "the project that it trained on was deleted")
    project.events.all().delete()
    audit.record(project, actor, f"deleted the project {project.slug}")
    delete_rows(Project.objects.filter(pk=project.pk))
    transaction.on_commit(rebuild_database)
