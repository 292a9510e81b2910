"""Who holds which share of the design.

Every change here happens under `lock`, which is always taken before any participant's row.
"""

from collections.abc import Iterable, Iterator, Set
from copy import deepcopy
from datetime import timedelta
from itertools import chain, count
from typing import Any

from django.db import transaction
from django.db.models import F, Max, Q, QuerySet
from django.utils import timezone

from projects import audit
from projects.models import User
from projects.refusal import Conflict
from studies.designs.dealing import Plan, deal
from studies.models import Participant, ParticipantQuerySet, Slot, State, Study
from studies.ratings import omitted_clips
from studies.readiness import plan_of
from studies.recording.sequence import deal_prompts

DEALT_ON_ARRIVAL, SPARE_SLOTS = 10_000, 20  # the first counts clips
IN_THE_RUNNING = Q(released=False, withdrawn=False, exclusion="")


def lock(study: Study) -> Study:
    """The study as it is now, held until the transaction ends."""
    if study.is_recording:
        # Its participants' scores go into the corpus, whose writers take these two in this order.
        study.project.hold()
    return Study.objects.select_for_update(no_key=True).get(pk=study.pk)


def launched_plan(study: Study) -> Plan:
    judged = study.stimuli.filter(practice=False, place=0)
    return plan_of(study, judged.values_list("clip_id", "truth", "speaker_number"))


def _vacancies(study: Study) -> QuerySet[Slot]:
    """With NOT EXISTS, PostgreSQL would search the holders again for each slot of a new study."""
    held = study.participants.filter(counted=True, slot__isnull=False).values("slot")
    return study.slots.exclude(pk__in=held).exclude(cells=[]).order_by("number")


def _worth_taking(slots: Iterable[Slot], omitted: Set[int]) -> Iterator[Slot]:
    """A slot that holds only `omitted` clips stays vacant, in case they are used again."""
    return (s for s in slots if not omitted or any(clip not in omitted for clip, _ in s.cells))


def _only_has(study: Study, omitted: Set[int]) -> bool:
    others = study.stimuli.filter(practice=False, place=0).exclude(clip__in=omitted)
    return bool(omitted) and not others.exists()


def has_room(study: Study, taken: int, omitted: Set[int]) -> bool:
    """Whether `next_slot` would find one, when `taken` are held. This stores nothing."""
    if study.judges_needed is None:
        return not _only_has(study, omitted)
    vacant = study.judges_needed - taken
    # No clip is in more slots than its cells have judgments.
    if vacant <= 0 or vacant > len(omitted) * len(study.conditions) * (study.target or 1):
        return vacant > 0
    undealt = _undealt(study, deepcopy(study.dealt))
    return any(_worth_taking(chain(_vacancies(study), undealt), omitted))


def next_slot(study: Study, omitted: Set[int] = frozenset()) -> Slot | None:
    """A dropout's slot if there is one, or else a new one, until the target is met."""
    vacancies = _vacancies(study)
    if slot := next(_worth_taking(vacancies if omitted else vacancies[:1], omitted), None):
        return slot
    if _only_has(study, omitted):
        return None
    return next(_worth_taking(_new_slots(study), omitted), None)


def _new_slots(study: Study) -> Iterator[Slot]:
    for slot in _undealt(study, study.dealt):
        study.save(update_fields=["dealt"])
        slot.save()
        yield slot


def _undealt(study: Study, dealt: dict[str, Any]) -> Iterator[Slot]:
    plan = None if study.is_recording else launched_plan(study)
    for number in count(study.slots.count()):
        cells = deal(plan, number, dealt) if plan else deal_prompts(study, number)
        if not cells:
            return
        yield Slot(study=study, number=number + 1, cells=cells)


def deal_ahead() -> None:
    """A worker's chore. Dealing reads every clip, which a newcomer to a large study would wait for.

    The slots are those that arrivals would have been dealt.
    """
    for study in Study.objects.filter(state=State.OPEN):
        pinned, start = study.stimuli.count(), study.slots.count()
        if pinned <= DEALT_ON_ARRIVAL or not (wanted := _spares_wanted(study)):
            continue
        study.refresh_from_db()
        plan, before = launched_plan(study), deepcopy(study.dealt)
        for number in range(start, start + wanted):
            cells = deal(plan, number, study.dealt)
            with transaction.atomic():
                now = lock(study).dealt, study.slots.count(), study.stimuli.count()
                if not cells or now != (before, number, pinned):  # an arrival or erasure came first
                    break
                study.save(update_fields=["dealt"])
                study.slots.create(number=number + 1, cells=cells)
            before = deepcopy(study.dealt)


def _spares_wanted(study: Study) -> int:
    """Only a slot that a newcomer would take is a spare."""
    omitted = omitted_clips(study)
    if _only_has(study, omitted):
        return 0
    vacancies = _vacancies(study)
    spares = _worth_taking(vacancies if omitted else vacancies[:SPARE_SLOTS], omitted)
    return max(SPARE_SLOTS - len(list(spares)), 0)


def quietest(study: Study, omitted: Set[int] = frozenset()) -> Slot | None:
    """The unfinished slot that has gone longest without a sign of life."""
    unfinished = study.participants.filter(counted=True, completed_at=None).values("slot")
    slots = study.slots.filter(pk__in=unfinished).annotate(last=Max("participants__seen_at"))
    slots = slots.order_by("last", "pk")
    return next(_worth_taking(slots if omitted else slots[:1], omitted), None)


def claim(participant: Participant) -> None:
    """Take one's slot if it is vacant.

    Someone who never dropped out also takes it by finishing before its holder does.
    """
    if participant.counted or participant.preview or participant.withdrawn or participant.exclusion:
        return
    if participant.slot_id:
        holder = Participant.objects.filter(slot=participant.slot_id, counted=True)
        if participant.completed_at and not participant.released:
            holder.filter(completed_at=None).change(counted=False)
        if holder.exists() or not participant.to_judge:  # their clips have been erased
            return
    Participant.objects.filter(pk=participant.pk).change(counted=True, released=False)
    participant.counted, participant.released = True, False


def vacate(people: ParticipantQuerySet, **fields: object) -> None:
    """Take their slots away and set `fields`. Anyone who was sharing such a slot inherits it."""
    freed = list(people.filter(counted=True, slot__isnull=False).values_list("slot", flat=True))
    people.change(counted=False, **fields)
    heirs = Participant.objects.filter(IN_THE_RUNNING, slot__in=freed, counted=False)
    for heir in heirs.order_by(F("completed_at").asc(nulls_last=True), "-seen_at"):
        claim(heir)


def release(people: ParticipantQuerySet) -> None:
    """Make dropouts of those who have not finished."""
    vacate(people.real().filter(completed_at=None, released=False, withdrawn=False), released=True)


@transaction.atomic
def release_by_hand(participant: Participant, actor: User | None) -> None:
    study = lock(participant.study)
    people = study.participants.filter(pk=participant.pk)
    if not people.filter(counted=True, completed_at=None).exists():
        raise Conflict(f"{participant} has finished or holds no slot.")
    release(people)
    audit.record(study.project, actor, f"released the slot of {participant} in “{study}”")


def idle(study: Study) -> ParticipantQuerySet:
    people = study.participants.real().filter(IN_THE_RUNNING, completed_at=None)
    if study.idle_minutes is None:
        return people.none()
    return people.filter(seen_at__lt=timezone.now() - timedelta(minutes=study.idle_minutes))


def expire(study: Study) -> None:
    if idle(study).exists():
        with transaction.atomic():
            release(idle(lock(study)))


def expire_everywhere() -> None:
    """A worker's chore, so that reports drop a dropout even if nobody else arrives."""
    for study in Study.objects.filter(state__in=(State.OPEN, State.PAUSED)):
        expire(study)
