"""Erasing a speaker: their clips, all work on them, and everything that was made from those."""

from datetime import datetime
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from annotation.erasure import erase_codes
from annotation.models import Assignment
from corpus.models import Clip, Recording, Signal, Speaker, Transcript
from corpus.storage import delete_with_files
from jobs.errands import defer_if_many, errand
from jobs.models import ACTIVE, ERRAND, Job
from jobs.staging import staged_imports
from projects import audit
from projects.deleting import check_typed
from projects.models import AuditEvent, Project, User
from projects.refusal import Conflict
from projects.traces import MARKER, Names, rebuild_database
from projects.wording import counted
from scoring import erasure as results
from scoring.running import ANALYSE
from studies.erasure import erase
from studies.models import Participant, Take, Trial
from studies.striking import strike_clips
from workflow.erased_imports import may_name, preview_again, take_files

WHY = "a speaker whose data it used was erased"
ABOUT_A_CLIP = ("edited the clip ", "deleted the clip ")


def contents_of_speaker(speaker: Speaker) -> dict[str, int]:
    project, clips = speaker.project, speaker.clips.all()
    trials = Trial.objects.filter(clip__in=clips, participant__preview=False)
    return {
        "Clips": clips.count(),
        "Parts in recording studies, with their questionnaires": _recorded_as(speaker).count(),
        "Recordings, with their renditions and measures": _recordings(speaker).count(),
        "Versions of transcripts": Transcript.objects.filter(clip__in=clips).count(),
        "Values of outcomes": project.outcomes.filter(
            Q(speaker=speaker) | Q(clip__in=clips)
        ).count(),
        "Physiological signals": Signal.objects.filter(clip__in=clips).count(),
        "Finished codings": Assignment.objects.finished().filter(clip__in=clips).count(),
        "Decisions on disagreements": project.resolutions.filter(clip__in=clips).count(),
        "Judges’ verdicts": trials.exclude(verdict="").count(),
        "Raters’ ratings": trials.exclude(clips_missed=None).count(),
        "Results in this project, which can be run again": results.own_results(project).count(),
        "Results in other projects that trained on this one": results.lent_results(project).count(),
        "Imports that are not confirmed yet": sum(
            each.filter(storing=None).count() for each in _imports(project)
        ),
    }


@errand("Erase the speaker", then="speakers")
def erase_speaker(speaker: Speaker, actor: User | None, confirm: str) -> None:
    check_typed(confirm, speaker.code)
    project = speaker.project
    project.hold()  # imports wait for this
    _require_no_import(project)
    defer_if_many(project.clips.all(), Trial.objects.filter(participant__study__project=project))
    # Before their takes, as an arriving piece locks them.
    recorded = list(_recorded_as(speaker).select_for_update())
    _erase(project, [speaker], speaker.clips.all(), actor)
    for participant in recorded:
        erase(participant, actor)


def erase_recorded(participant: Participant, actor: User | None, **signal: Any) -> None:
    """A withdrawal, which holds the project. It never waits for an import to finish."""
    project = participant.study.project
    # A coordinator may have given their clips to a speaker of another name.
    own = Q(take__participant=participant)
    clips = project.clips.filter(own | Q(speaker__participant=participant))
    others = project.clips.exclude(pk__in=clips).exclude(speaker=None)
    renamed = Q(pk__in=clips.values("speaker"), participant=None)
    speakers = project.speakers.filter(Q(participant=participant) | renamed)
    gone = list(speakers.exclude(pk__in=others.values("speaker")))
    if gone or clips.exists():
        since = None if clips.exclude(own).exists() else participant.consented_at
        _erase(project, gone, clips, actor, since)


def _erase(
    project: Project,
    speakers: list[Speaker],
    theirs: QuerySet[Clip],
    actor: User | None,
    since: datetime | None = None,
) -> None:
    """Whatever was made before `since` cannot hold any of this."""
    clips = dict(theirs.values_list("pk", "name"))
    recordings = Recording.objects.filter(clip__in=theirs)
    files = recordings.values_list("original_name", flat=True)
    typed = [*(speaker.code for speaker in speakers), *clips.values(), *files]
    names = Names(typed)
    erase_results = partial(results.erase_project_results, project, WHY, names, since)
    erase_results()
    # Without its row, a job that is under way can no longer store anything.
    project.jobs.filter(pk__in=recordings.values("job")).delete()
    erase_codes(project, clips)
    strike_clips(project, clips)
    delete_with_files(project, theirs)
    project.speakers.filter(pk__in=[speaker.pk for speaker in speakers]).delete()
    _clear_imports(project, typed, since)
    _strike_from_jobs(project, names)
    _strike_from_audit_trail(project, names)
    audit.record(project, actor, f"erased a speaker with {counted(len(clips), 'clip')}")
    # A run that began during this transaction could still read the speaker.
    transaction.on_commit(erase_results)
    transaction.on_commit(rebuild_database)


def _recordings(speaker: Speaker) -> QuerySet[Recording]:
    return Recording.objects.filter(clip__speaker=speaker)


def _recorded_as(speaker: Speaker) -> QuerySet[Participant]:
    """Whoever was recorded as this speaker, or has had all their clips given to them."""
    takes = Take.objects.filter(clip__project=speaker.project_id)
    elsewhere = takes.exclude(clip__speaker=speaker).values("participant")
    renamed = takes.exclude(participant__in=elsewhere).values("participant")
    return Participant.objects.filter(Q(speaker=speaker) | Q(pk__in=renamed))


def _imports(project: Project) -> list[QuerySet]:
    return [kind.filter(project=project) for kind in staged_imports()]


def _require_no_import(project: Project) -> None:
    if any(each.filter(storing__state__in=ACTIVE).exists() for each in _imports(project)):
        raise Conflict(
            "An import is running, and could bring this speaker back. Wait for it, or cancel it."
        )


def _clear_imports(project: Project, typed: list[str], since: datetime | None) -> None:
    """Someone who was only ever recorded here, from `since`, is in no file under another name."""
    names = Names(typed)
    for kind in _imports(project):
        recent = kind.exclude(reading__created_at__lt=since) if since else kind
        for upload in recent.select_related("reading", "storing").iterator(1):
            if since is None or may_name(upload, typed):
                take_files(project, upload, names)
            else:
                preview_again(upload, names)


def _strike_from_jobs(project: Project, names: Names) -> None:
    ended = project.jobs.exclude(state__in=ACTIVE).exclude(function=ANALYSE)
    ended.filter(function=ERRAND).update(arguments={}, key="")  # one whose worker died has them
    quoting = [
        pk for pk, result in ended.values_list("pk", "result") if names.occur_in_data(result)
    ]
    project.jobs.filter(pk__in=quoting).update(result=None)
    for pk, title, message in list(project.jobs.values_list("pk", "title", "message")):
        if names.occur_in(title) or names.occur_in(message):
            Job.objects.filter(pk=pk).update(
                title=names.struck_from(title), message=names.struck_from(message)
            )


def _strike_from_audit_trail(project: Project, names: Names) -> None:
    """Each line keeps its author and time. One about a clip also quotes that clip's facts."""
    for pk, text in list(project.events.values_list("pk", "text")):
        if (struck := names.struck_from(text)) != text:
            about = [start for start in ABOUT_A_CLIP if struck.startswith(start + MARKER)]
            AuditEvent.objects.filter(pk=pk).update(text=about[0] + MARKER if about else struck)
