"""Making a study of judgments that were collected elsewhere."""

from collections import Counter
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils import timezone

from corpus.models import Clip
from corpus.names import name_key, natural_key
from corpus.speakers import speakers_named
from projects import audit, limits
from projects.bulk import insert_rows
from projects.models import Project, User
from projects.wording import counted
from studies.enrolment import identity_of
from studies.imports.planning import Plan, plan_import, takes_speaker
from studies.imports.reading import Sheet
from studies.models import Participant, State, Stimulus, Study, Trial
from studies.tallies import catch_up


@transaction.atomic
def store_judgments(
    project: Project,
    actor: User | None,
    sheet: Sheet,
    name: str = "",
    may_change_clips: bool = True,
) -> tuple[Study, dict[str, Any]]:
    """The study, which is the earlier one if these judgments are a repeat, and a summary."""
    project.hold()
    plan = plan_import(project, sheet, may_change_clips)
    summary = plan.summary()
    _store_clips(project, actor, plan)
    if plan.earlier:
        return plan.earlier, summary
    study = project.studies.create(
        name=(name or Path(sheet.table.name).stem)[: limits.NAME_CHARACTERS],
        state=State.IMPORTED,
        source_digest=sheet.digest,
        conditions=list(summary["conditions"]),
        confidence=sheet.confidence,
    )
    _store_trials(study, plan, _store_judges(study, sheet))
    catch_up(study)
    audit.record(project, actor, f"imported {len(sheet.judgments):,} judgments as “{study}”")
    return study, summary


def _store_clips(project: Project, actor: User | None, plan: Plan) -> None:
    changed, facts, now = plan.added + plan.completed, plan.sheet.clips, timezone.now()
    spoken = [clip for clip in changed if takes_speaker(clip, facts[clip.key])]
    speakers = speakers_named(project, [(facts[clip.key].speaker, {}) for clip in spoken])
    for clip in spoken:
        clip.speaker_id = speakers[name_key(facts[clip.key].speaker)]
    for clip in plan.completed:
        clip.updated_at = now
    Clip.objects.bulk_create(plan.added, batch_size=2000)
    Clip.objects.bulk_update(plan.completed, ["truth", "speaker", "updated_at"], batch_size=500)
    if changed:
        deed = f"added {counted(len(plan.added), 'clip')} and completed {len(plan.completed):,}"
        audit.record(project, actor, f"{deed} from {plan.sheet.table.name}")


def _store_judges(study: Study, sheet: Sheet) -> dict[str, Participant]:
    now, sizes = timezone.now(), Counter(judgment.judge for judgment in sheet.judgments)
    people = {
        key: Participant(
            study=study,
            number=number,
            identity=identity_of(study, key),
            external_id=sheet.judges[key],
            counted=True,
            completed_at=now,
            **dict.fromkeys(("position", "length", "judged", "to_judge"), sizes[key]),
        )
        for number, key in enumerate(sorted(sheet.judges, key=natural_key), 1)
    }
    Participant.objects.bulk_create(people.values(), batch_size=500)
    return people


def _store_trials(study: Study, plan: Plan, people: dict[str, Participant]) -> None:
    stimuli = {key: Stimulus(study=study, clip=clip) for key, clip in plan.clips.items()}
    Stimulus.objects.bulk_create(stimuli.values(), batch_size=2000)
    positions = {key: iter(range(person.length)) for key, person in people.items()}
    clip_ids = {key: (stimulus.clip_id, stimulus.pk) for key, stimulus in stimuli.items()}
    insert_rows(
        Trial,
        "participant position clip stimulus condition verdict confidence".split(),
        (
            (people[judge].pk, next(positions[judge]), *clip_ids[clip], *rest)
            for judge, clip, *rest in plan.sheet.judgments
        ),
        answered_at=timezone.now(),
    )
