"""A study's steps, each with its state and the one thing to do next."""

from dataclasses import dataclass

from django.db.models import Count
from django.urls import reverse

from annotation import progress as coding
from corpus.library import clip_counts
from corpus.outcomes.catalogue import current_values
from projects.models import Membership, Project
from projects.wording import counted
from scoring.freshness import Revisions
from scoring.measuring import cache
from scoring.measuring.steps import VISION
from studies import progress as judging
from studies.models import Prompt, State, Study

TO_DO, UNDER_WAY, DONE = "To do", "Under way", "Done"
PREDICT = "Predict the outcomes from behaviour, with speakers held out."


@dataclass(frozen=True)
class Step:
    name: str
    state: str
    told: str
    action: str = ""
    address: str = ""


def checklist(membership: Membership) -> list[Step]:
    project = membership.project
    clips = clip_counts(project)
    studies: dict[str, list[judging.Progress]] = {kind: [] for kind in Study.Kind.values}
    for each in judging.project_progress(project):
        studies[each.study.kind].append(each)
    recording, rating = studies[Study.Kind.RECORDING], studies[Study.Kind.RATING]
    outcomes = current_values(project).values("key").distinct().count()
    instructed = Prompt.objects.filter(study__project=project).exclude(truth="")
    has_truth = clips["with_truth"] or instructed.exists()
    first = _recording(project, recording, clips) or _clips(membership, clips)
    if has_truth or not (outcomes or recording or rating):
        later = [
            _coding(project, clips),
            _judging(project, studies[Study.Kind.JUDGING]),
            _classifier(project, bool(has_truth)),
            _analysis(
                project, "Report", "versus", "Compare the judges with the machine.", "Compare"
            ),
            *([_analysis(project, "Outcomes", "outcomes", PREDICT, "Train")] if outcomes else []),
        ]
    else:
        later = [
            _outcomes(project, outcomes),
            *_tracks(project, clips),
            _analysis(project, "Model", "outcomes", PREDICT, "Train"),
            _rating(project, rating),
            _analysis(project, "Report", "raters", "Compare the raters with the model.", "Compare"),
        ]
    if clips["clips"]:
        return [first, *later]
    return [first, *(Step(step.name, step.state, step.told) for step in later)]


def _at(project: Project, name: str, *arguments: object) -> str:
    return reverse(name, args=[project.slug, *arguments])


def _clips(membership: Membership, counts: dict[str, int]) -> Step:
    project = membership.project
    if not counts["clips"]:
        if not membership.is_admin:
            return Step("Clips", TO_DO, "An admin adds videos, sound files or transcripts.")
        told = (
            "Add videos, sound files or transcripts, and say which are lies. "
            "If you have none yet, record speakers under Studies."
        )
        return Step("Clips", TO_DO, told, "Add clips", _at(project, "new-import"))
    told = (
        f"{counted(counts['clips'], 'clip')} of {counted(counts['speakers'], 'speaker')}: "
        f"{counts['with_media']:,} with media, {counts['with_transcript']:,} with a transcript "
        f"and {counts['with_truth']:,} of known truth."
    )
    library = _at(project, "clips")
    if counts["failed"]:
        action = f"See {counted(counts['failed'], 'failure')}"
        return Step("Clips", UNDER_WAY, told, action, f"{library}?media_state=failed")
    if counts["preparing"]:
        told += f" {counts['preparing']:,} being prepared."
    return Step("Clips", UNDER_WAY if counts["preparing"] else DONE, told, "See clips", library)


def _coding(project: Project, clips: dict[str, int]) -> Step:
    found, page = coding.project_progress(project), _at(project, "coding")
    if found.problem:
        return Step("Coding", UNDER_WAY, found.problem, "See rounds", page)
    if not (found.rounds or found.coded):
        told = "Annotators label each clip's gestures, blind to its truth."
        if clips["with_media"]:
            return Step("Coding", TO_DO, told, "New round", _at(project, "new-round"))
        return Step("Coding", TO_DO, f"{told} This needs clips with video.")
    told = f"{found.final:,} of {counted(clips['clips'], 'clip')} with final codes."
    if found.done < found.total:
        told = f"{found.done:,} of {counted(found.total, 'coding')} done. {told}"
        return Step("Coding", UNDER_WAY, told, "Watch progress", page)
    if found.disputed:
        told += f" The annotators disagree on {counted(found.disputed, 'clip')}."
        return Step("Coding", UNDER_WAY, told, "Reconcile", _at(project, "reconcile"))
    return Step("Coding", DONE, told, "See codes", page)


def _recording(
    project: Project, studies: list[judging.Progress], clips: dict[str, int]
) -> Step | None:
    """Only while clips are still to come from one."""
    for found in studies:
        study, page = found.study, _at(project, "study", found.study.pk)
        if study.is_draft and not clips["clips"]:
            return Step("Clips", UNDER_WAY, f"“{study}” is a draft.", "Check and launch", page)
        if study.state in (State.OPEN, State.PAUSED) and not found.is_full:
            told = (
                f"“{study}” is recording speakers: {found.complete:,} finished and "
                f"{found.active:,} in progress."
            )
            return Step("Clips", UNDER_WAY, told, "Watch progress", page)
    return None


def _judging(project: Project, studies: list[judging.Progress]) -> Step:
    if not studies:
        told = "Judges rate the clips as text, audio, silent video and full video, through a link."
        return Step("Judging", TO_DO, told, "New study", _at(project, "new-study"))
    return _newest_study(project, "Judging", studies[0], "judge", "judgment")


def _rating(project: Project, studies: list[judging.Progress]) -> Step:
    if not studies:
        told = "People watch a few speakers each, and rate them on the same scales."
        return Step("Raters", TO_DO, told, "New study", _at(project, "new-study"))
    return _newest_study(project, "Raters", studies[0], "rater", "rating")


def _newest_study(
    project: Project, name: str, newest: judging.Progress, person: str, answer: str
) -> Step:
    study, page = newest.study, _at(project, "study", newest.study.pk)
    if study.is_draft:
        return Step(name, UNDER_WAY, f"“{study}” is a draft.", "Check and launch", page)
    told = (
        f"“{study}”: {counted(newest.complete, person)} finished and {newest.active:,} "
        f"in progress, with {counted(newest.judgments, answer)}."
    )
    if study.state in (State.OPEN, State.PAUSED) and not newest.is_full:
        return Step(name, UNDER_WAY, told, "Watch progress", page)
    return Step(name, DONE, told, "See the study", page)


def _outcomes(project: Project, outcomes: int) -> Step:
    if not outcomes:
        told = "Scores come from a recording study's questionnaire, or from a table."
        return Step("Outcomes", TO_DO, told, "See outcomes", _at(project, "outcomes"))
    totals = current_values(project).aggregate(
        speaker=Count("speaker", distinct=True), clip=Count("clip", distinct=True)
    )
    whose = " and ".join(counted(number, unit) for unit, number in totals.items() if number)
    told = f"{counted(outcomes, 'outcome')}, with values for {whose}."
    return Step("Outcomes", DONE, told, "See outcomes", _at(project, "outcomes"))


def _tracks(project: Project, clips: dict[str, int]) -> list[Step]:
    """No step where there is no video, since a model can read transcripts too."""
    measured = cache.current(project, VISION.name).exclude(measured_at=None).count()
    videos = project.clips.filter(recording__ready=True).exclude(recording__silent="").count()
    if not (videos or measured):
        return []
    told = f"Face and head tracked in {measured:,} of {counted(clips['clips'], 'clip')}."
    page = _at(project, "measurements")
    if measured < videos:
        return [Step("Tracks", UNDER_WAY if measured else TO_DO, told, "Track faces", page)]
    return [Step("Tracks", DONE, told, "See measurements", page)]


def _classifier(project: Project, has_truth: bool) -> Step:
    if has_truth:
        purpose = "Train a classifier, with speakers held out."
        return _analysis(project, "Model", "training", purpose, "Train")
    told = "A model needs something to predict: which clips are lies, or numeric outcomes."
    return Step("Model", TO_DO, told, "See outcomes", _at(project, "outcomes"))


def _analysis(project: Project, name: str, kind: str, purpose: str, action: str) -> Step:
    latest = project.analyses.filter(kind=kind).brief().first()
    if latest is None:
        return Step(name, TO_DO, purpose, action, _at(project, "new-analysis", kind))
    address = _at(project, "latest-analysis", latest.series)
    if latest.erased or Revisions(project).outran(latest):
        return Step(
            name, UNDER_WAY, "The data has changed since the last run.", "Open the report", address
        )
    return Step(name, DONE, latest.summary, "Open the report", address)
