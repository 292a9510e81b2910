"""Taking clips out of every study, such that judges can carry on and the rest stays balanced."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Case, Count, F, Q, Sum, When

from projects.models import Project
from studies import slots
from studies.designs.dealing import deal
from studies.models import GIVEN, Participant, Slot, Study, Trial


def strike_clips(project: Project, clips: Collection[int]) -> None:
    """Call it inside a transaction."""
    for study in map(slots.lock, project.studies.order_by("pk").only("kind", "project")):
        struck = _with_all_parts(study, clips) if study.is_rating else clips
        _strike_trials(study, struck)
        pinned = study.stimuli.filter(clip__in=struck)
        if not study.is_imported and pinned.filter(practice=False).exists():
            _strike_cells(study, struck)
        pinned.delete()


def _with_all_parts(study: Study, clips: Collection[int]) -> set[int]:
    """Clips that were rated as one speaker's go together, whoever's they are said to be now."""
    rated = study.stimuli.filter(practice=False)
    speakers = rated.filter(clip__in=clips).values("speaker_number")
    return {*clips, *rated.filter(speaker_number__in=speakers).values_list("clip", flat=True)}


def _strike_trials(study: Study, clips: Collection[int]) -> None:
    trials = Trial.objects.filter(participant__study=study, clip__in=clips)
    affected = study.participants.filter(pk__in=trials.values("participant"))
    people = {each.pk: each for each in affected.select_for_update().order_by("pk")}
    judgment = Q(kind=Trial.Kind.JUDGMENT)
    still_open = Q(position__gte=F("participant__position"), participant__completed_at=None)
    losses = trials.values("participant").annotate(
        dealt=Count("pk", filter=judgment),
        judged=Count("pk", filter=judgment & ~still_open),
        skipped=Count("answered_at", filter=judgment & ~GIVEN),
        failures=Sum("playback_failures"),
    )
    lost, gaps = list(losses), defaultdict(list)
    for pk, position in (
        trials.filter(still_open).order_by("position").values_list("participant", "position")
    ):
        gaps[pk].append(position)
    trials.delete()
    for loss in lost:
        person = people[loss["participant"]]
        Participant.objects.filter(pk=person.pk).change(
            length=person.length - len(gaps[person.pk]),
            to_judge=max(person.to_judge - loss["dealt"], 0),
            judged=max(person.judged - loss["judged"], 0),
            skipped=max(person.skipped - loss["skipped"], 0),
            playback_failures=max(person.playback_failures - loss["failures"], 0),
        )
        if gaps[person.pk]:
            _close_gaps(person, gaps[person.pk])


def _close_gaps(person: Participant, gaps: list[int]) -> None:
    """Only among open trials: an answered one keeps the place at which it was really seen."""
    # By way of places past the end, as no two trials may share one even for a moment.
    away, ahead = person.length, person.trials.filter(position__gt=gaps[0])
    ahead.update(position=F("position") + away)
    shifts = [When(position__gt=away + gap, then=passed) for passed, gap in enumerate(gaps, 1)]
    ahead.update(position=F("position") - away - Case(*reversed(shifts)))


def _strike_cells(study: Study, clips: Collection[int]) -> None:
    if study.target:
        _deal_remaining_slots(study)
    for lane in study.dealt.values():
        lane["taken"] = [clip for clip in lane["taken"] if clip not in clips]
    changed, with_cells = [], 0
    for pk, cells in study.slots.values_list("pk", "cells").iterator():
        kept = [cell for cell in cells if cell[0] not in clips]
        with_cells += bool(kept)
        if len(kept) < len(cells):
            changed.append(Slot(pk=pk, cells=kept))
    Slot.objects.bulk_update(changed, ["cells"], batch_size=500)
    slots.vacate(study.participants.filter(counted=True, to_judge=0))
    if study.target or not study.stimuli.filter(practice=False).exclude(clip__in=clips).exists():
        study.judges_needed = with_cells
    study.save(update_fields=["dealt", "judges_needed"])


def _deal_remaining_slots(study: Study) -> None:
    """Under the plan as launched, so that every clip that stays still ends at the target."""
    plan, start = slots.launched_plan(study), study.slots.count()
    new: list[Slot] = []
    while cells := deal(plan, start + len(new), study.dealt):
        new.append(Slot(study=study, number=start + len(new) + 1, cells=cells))
    Slot.objects.bulk_create(new, batch_size=500)
