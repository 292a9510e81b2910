"""Consent, which is the one thing that takes a slot, and previews, which take none."""

from collections.abc import Sequence
from datetime import timedelta
from random import Random

from django.db import transaction
from django.db.models import Max, Q
from django.utils import timezone
from django.utils.crypto import salted_hmac

from projects.refusal import Conflict, Refusal
from projects.tokens import new_token
from studies import slots
from studies.designs.dealing import Cell, deal
from studies.models import Participant, State, Stimulus, Study
from studies.ratings import omitted_clips
from studies.readiness import Readiness, plan_of, readiness
from studies.recording.sequence import deal_prompts, lay_out_prompts
from studies.sequence import Source, lay_out
from studies.wording import words

PREVIEW_TRIALS, PREVIEW_POOL = 8, 500


def identity_of(study: Study, who: str) -> str:
    """It outlasts an erased id, so that someone who withdrew cannot start again."""
    return salted_hmac("identity", who.casefold(), study.token, algorithm="sha256").hexdigest()


def enrolled(study: Study, who: str) -> Participant | None:
    return study.participants.filter(identity=identity_of(study, who)).first()


def why_not_open(study: Study) -> str:
    """The key of the phrase that turns a newcomer away, or nothing if they may consent."""
    if study.state != State.OPEN:
        return "closed" if study.state == State.CLOSED else "paused"
    omitted = omitted_clips(study)
    if slots.has_room(study, study.participants.filter(counted=True).count(), omitted):
        return ""
    return _why_no_place(study, omitted)


def _why_no_place(study: Study, omitted: set[int]) -> str:
    if not slots.quietest(study, omitted):
        return "full"
    return "" if study.has_platform else "busy"


@transaction.atomic
def enrol(study: Study, who: str, external_id: str = "") -> Participant:
    """`who` is anything that stands for one person. Asking again gives the same participant."""
    study = slots.lock(study)
    if known := enrolled(study, who):
        return known
    slots.expire(study)
    if reason := why_not_open(study):
        raise Conflict(words(study)[reason])
    omitted = omitted_clips(study)
    free = slots.next_slot(study, omitted)
    if not free and (reason := _why_no_place(study, omitted)):
        raise Conflict(words(study)[reason])
    # A platform sends someone beyond our places only because one of its people has left. We
    # cannot know which, so the newcomer shares the quietest slot, and the first to finish counts.
    slot = free or slots.quietest(study, omitted)
    assert slot is not None
    cells = [(clip, condition) for clip, condition in slot.cells if clip not in omitted]
    participant = Participant(
        study=study,
        number=(study.participants.aggregate(last=Max("number"))["last"] or 0) + 1,
        identity=identity_of(study, who),
        external_id=external_id,
        slot=slot,
        counted=free is not None,
    )
    if study.is_recording:
        lay_out_prompts(participant, cells)
    else:
        sources = [each for each in _pinned_sources(study, cells) if each.clip_id not in omitted]
        lay_out(participant, cells, sources)
    return participant


@transaction.atomic
def preview(study: Study) -> Participant:
    """A short run with a random judge's share, which counts toward nothing."""
    if study.is_imported:
        raise Refusal("An imported study has no screens to preview.")
    study = slots.lock(study)
    yesterday = timezone.now() - timedelta(days=1)
    study.participants.filter(preview=True, seen_at__lt=yesterday).delete()
    participant = Participant(study=study, number=0, identity=new_token(), preview=True)
    if study.is_recording:
        study.seed = Random().randrange(2**31)  # never saved
        if not (cells := deal_prompts(study, 0)):
            raise Refusal("There is nothing to answer yet. Add a prompt.")
        lay_out_prompts(participant, cells)
        return participant
    speakers = study.stimuli.order_by("?").values_list("speaker_number", flat=True)[:PREVIEW_POOL]
    stimuli = list(study.stimuli.filter(Q(practice=True) | Q(speaker_number__in=set(speakers))))
    if study.is_draft:
        found = _draft_sample(study) or readiness(study)
        if not found.stimuli:
            raise Refusal(" ".join(found.obstacles))
        stimuli = [Stimulus(**pinned._asdict()) for pinned in found.stimuli]
    study.seed = Random().randrange(2**31)  # never saved
    dealt = [s for s in stimuli if not (s.practice or s.place)]
    plan = plan_of(study, [(s.clip_id, s.truth, s.speaker_number) for s in dealt])
    if not plan.items:
        raise Refusal("Every clip of this study has been erased.")
    sources = [Source(s.pk, s.clip_id, s.speaker_number, s.practice, s.place) for s in stimuli]
    lay_out(participant, deal(plan, 0, {})[:PREVIEW_TRIALS], sources)
    return participant


def _draft_sample(study: Study) -> Readiness | None:
    """Of a large project, the draft with only some of its clips, if those will do."""
    clips = study.project.clips
    if study.is_rating or clips.count() <= PREVIEW_POOL:
        return None
    some = clips.order_by("?").values_list("pk", flat=True)[:PREVIEW_POOL]
    found = readiness(study, Q(pk__in=[*some, *study.practice_clips]))
    return found if found.stimuli else None


def _pinned_sources(study: Study, cells: Sequence[Cell]) -> list[Source]:
    dealt = Q(clip__in={clip for clip, _ in cells})
    if study.is_rating:
        dealt = Q(speaker_number__in=study.stimuli.filter(dealt).values("speaker_number"))
    own = study.stimuli.filter(Q(practice=True) | dealt)
    return list(map(Source._make, own.values_list(*Source._fields)))
