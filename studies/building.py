"""Creating, editing, launching, copying and deleting studies."""

from typing import Any

from django.db import transaction
from django.db.models import F, Sum
from django.utils import timezone

from corpus.storage import delete_with_files
from jobs.errands import defer_if_many, errand
from projects import audit, limits
from projects.bulk import delete_rows, insert_rows
from projects.deleting import check_typed
from projects.models import Project, User
from projects.refusal import Conflict, Refusal
from studies import exclusion, recruiting, slots
from studies.candidates import usual_conditions
from studies.erasure import answers_erased
from studies.models import (
    Design,
    Piece,
    Prompt,
    Question,
    Recruiter,
    State,
    Status,
    Stimulus,
    Study,
    Take,
    Trial,
    all_conditions,
)
from studies.readiness import ONE_SITTING_MINUTES, Pinned, Readiness, readiness
from studies.recording.readiness import recording_readiness
from studies.scales import keying

UNFROZEN = {"name", *recruiting.SETTINGS, *exclusion.RULES}
# A copy is a new study, with its own link, completion code and random orders.
NOT_COPIED = (
    "id name state token seed launched_at dealt minutes judges_needed idle_minutes completion_code"
).split()
STRANGERS_IDLE_MINUTES, INVITED_IDLE_MINUTES = 30, 14 * 24 * 60


def default_study(project: Project) -> Study:
    """Not yet saved."""
    return Study(project=project, conditions=usual_conditions(project))


@transaction.atomic
def create_study(project: Project, actor: User | None, name: str, **settings: Any) -> Study:
    """`settings` are fields of Study."""
    study = default_study(project)
    _apply(study, {"name": name, **settings})
    audit.record(project, actor, f"created the study “{name}”")
    return study


@errand("Apply the exclusion rules")
def edit_study(study: Study, actor: User | None, **settings: Any) -> None:
    _lock(study)
    changed = {name: value for name, value in settings.items() if getattr(study, name) != value}
    if not changed:
        return
    if set(changed) - UNFROZEN:
        require_draft(study)
    if "recruiter" in changed and study.participants.with_status().filter(status=Status.ACTIVE):
        raise Conflict(
            "People are in progress, and their link would no longer bring them back. Pause the "
            "study and let them finish, or release their slots.",
            "recruiter",
        )
    _apply(study, changed)
    if rules := set(changed) & set(exclusion.RULES):
        defer_if_many(Trial.objects.filter(participant__study=study))
        exclusion.apply_rules(study, study.participants.all())
        stated = "; ".join(exclusion.stated_rules(study)) or "none"
        audit.record(study.project, actor, f"set the exclusion rules of “{study}” to: {stated}")
    if names := ", ".join(name.replace("_", " ") for name in changed if name not in rules):
        audit.record(study.project, actor, f"changed settings of the study “{study}”: {names}")


def readiness_of(study: Study) -> Readiness:
    found = recording_readiness(study) if study.is_recording else readiness(study)
    found.obstacles += keying.faults(study)
    found.warnings += keying.cautions(study)
    return found


@errand("Launch the study")
def launch(study: Study, actor: User | None) -> None:
    """Freeze the design, pin each clip's present transcript and media, and open the link."""
    require_draft(study)
    if not study.is_recording:
        defer_if_many(study.project.clips.all())
    found = readiness_of(study)
    if found.obstacles:
        raise Refusal(" ".join(found.obstacles))
    study.participants.all().delete()  # a draft has only previews
    insert_rows(Stimulus, Pinned._fields, found.stimuli, study=study)
    if study.idle_minutes is None:
        # Invited judges and those of a long study come and go; a stranger who stops has left.
        patient = study.recruiter == Recruiter.PERSONAL or found.minutes > ONE_SITTING_MINUTES
        brief = STRANGERS_IDLE_MINUTES + found.longest_minutes
        study.idle_minutes = INVITED_IDLE_MINUTES if patient else brief
    study.state, study.launched_at, study.minutes = State.OPEN, timezone.now(), found.minutes
    study.judges_needed = found.judges
    study.save()
    audit.record(study.project, actor, f"launched the study “{study}”")


@errand("Launch the study")
def set_state(study: Study, actor: User | None, state: str) -> None:
    """Open, pause or close. Opening a draft launches it; closing releases the unfinished."""
    _lock(study)
    if study.is_draft and state == State.OPEN:
        return launch(study, actor)
    if study.is_draft or study.is_imported:
        raise Conflict("Only a study that was launched here can be opened, paused or closed.")
    if study.state != state:
        study.state = state
        study.save(update_fields=["state"])
        if state == State.CLOSED:
            slots.release(study.participants.all())
        audit.record(study.project, actor, f"set the study “{study}” to {state}")


@transaction.atomic
def copy_study(study: Study, actor: User | None) -> Study:
    if study.is_imported:
        raise Refusal("An imported study has no design to copy.")
    names = [field.name for field in Study._meta.fields if field.name not in NOT_COPIED]
    settings = {name: getattr(study, name) for name in names}
    name = f"Copy of {study}"[: limits.NAME_CHARACTERS]
    copy = create_study(actor=actor, name=name, **settings)
    parts: list[Question | Prompt] = [*study.questions.all(), *study.prompts.all()]
    for part in parts:
        part.pk, part.study = None, copy
        part.save()
    return copy


def contents_of(study: Study) -> dict[str, int]:
    """What deleting the study would take with it."""
    people = study.participants.real()
    if study.is_recording:
        unjoined = Take.objects.filter(participant__study=study, joined__lt=F("received"))
        given = {"Recordings that have not yet become clips": unjoined.count()}
    else:
        judged = people.aggregate(trials=Sum("judged", default=0))["trials"]
        given = {"Their trials, and the results made from them": judged}
    return {
        "Participants": people.count(),
        **given,
        "Questions of your own": study.questions.count(),
        "Personal links": study.links.count(),
    }


@errand("Delete the study", then="studies")
def delete_study(study: Study, actor: User | None, confirm: str) -> None:
    _lock(study)
    check_typed(confirm, study.name)
    defer_if_many(study.stimuli.all(), Trial.objects.filter(participant__study=study))
    people = study.participants.real().count()
    audit.record(study.project, actor, f"deleted the study “{study}” and {people} participants")
    if people:
        answers_erased.send(Study, study=study)
    delete_with_files(study.project, Piece.objects.filter(take__participant__study=study))
    delete_rows(Study.objects.filter(pk=study.pk))


def require_draft(study: Study) -> None:
    """Also keeps a launch waiting until the caller's transaction ends."""
    _lock(study)
    if not study.is_draft:
        raise Conflict("This study’s design is frozen. Copy the study to change it.")


def _lock(study: Study) -> None:
    slots.lock(study)
    study.refresh_from_db()


def _fit_to_rating(study: Study) -> None:
    if study.pk is None and study.conditions == usual_conditions(study.project):
        study.conditions = study.conditions[-1:]
    if len(study.conditions) != 1:
        raise Refusal("Raters meet speakers in one condition. Choose one.", "conditions")
    if study.design != Design.ONCE:
        raise Refusal("A rater meets each of their speakers once.", "design")
    if study.exclude_same_verdict:
        raise Refusal("Raters of speakers give no verdict.", "exclude_same_verdict")


def _apply(study: Study, settings: dict[str, Any]) -> None:
    previous = study.recruiter
    for name, value in settings.items():
        setattr(study, name, value)
    study.conditions = [name for name in all_conditions() if name in study.conditions]
    if study.is_rating:
        _fit_to_rating(study)
    elif study.speaker_sample:
        raise Refusal("Only a study that rates speakers can draw some.", "speaker_sample")
    recruiting.apply_preset(study, previous)
    if study.has_platform and not study.id_parameter:
        raise Refusal("Name the parameter in which the platform sends an id.", "id_parameter")
    if study.recruiter == Recruiter.SONA and not study.return_address:
        raise Refusal("Paste SONA’s completion address, or nobody gets credit.", "return_address")
    study.save()
