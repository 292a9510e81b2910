"""Storing a participant's answers: in order, once each, and before they are acknowledged."""

import secrets
import uuid
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from projects.prepared import update_row
from projects.refusal import Conflict, Refusal
from studies import exclusion, screens, slots
from studies.beeps import COUNTS
from studies.models import RENDITIONS, Condition, Participant, State, Trial
from studies.questions import Asked, asked_by_kind, checked
from studies.recording.takes import require_stored
from studies.scales.self_reports import store_scores
from studies.screens import Shown

Kind = Trial.Kind
MEASURES = ("response_ms", "watched_ms", "replays", "stalls", "focus_losses")
PROGRESS = (
    "position judged skipped failed_checks playback_failures responses changes seen_at busy_until "
    "completed_at"
).split()
LARGEST = 2**31 - 1
MOST_FAILURES = 10_000
# Players and clocks disagree a little about how long a recording lasts.
TOLERANCE = 0.9


class TooEarly(Refusal):
    """The same answer is accepted once there has been time to read or play its trial."""

    status = 425


@dataclass(frozen=True)
class Report:
    """What a browser says of one trial. With neither `responses` nor `skipped`, it stays open."""

    trial: uuid.UUID
    responses: object = None
    measures: dict[str, int] = field(default_factory=dict)
    failures: int = 0  # so far, so that a repeat adds nothing
    skipped: bool = False


def participant_with(token: str) -> Participant:
    # These two grow with the number of clips, and no trial needs them.
    people = Participant.objects.select_related("study").defer("study__dealt", "study__clips")
    return get_object_or_404(people, token=token)


@transaction.atomic
def advance(known: Participant, report: Report | None = None) -> dict[str, Any]:
    """Store the report, unless it is a repeat, and issue the next few trials.

    The state that is returned, completion code included, leaves only if the transaction commits.
    """
    # Only a return or a finish moves slots, so other answers need not queue for the study.
    near_the_end = known.position + screens.WINDOW >= known.length
    settles = not known.preview and (near_the_end or not known.counted)
    study = slots.lock(known.study) if settles else known.study
    participant = get_object_or_404(Participant.objects.select_for_update(), pk=known.pk)
    participant.study = study
    if participant.withdrawn or participant.completed_at:
        return screens.state_of(participant, [], {})

    now, asked = timezone.now(), asked_by_kind(study)
    trials = screens.upcoming(participant)
    if report and trials and trials[0].token == report.trial and trials[0].issued_at:
        if _store(participant, trials[0], report, asked.get(trials[0].kind, []), now):
            trials.pop(0)
    elif report:
        _require_repeat(participant, report)
    if not trials:
        if not (settles or participant.preview):
            raise TooEarly("This answer overtook earlier ones. Send it again.")
        participant.completed_at = now
    participant.seen_at = now
    update_row(participant, **{name: getattr(participant, name) for name in PROGRESS})

    # A closed study issues nothing more, but still takes the answers that were on their way.
    closed = study.state == State.CLOSED and not participant.preview
    if settles and (participant.completed_at or not closed):
        settle(participant)
    trials = [trial for trial in trials[: screens.WINDOW] if trial.issued_at or not closed]
    if fresh := [trial.pk for trial in trials if not trial.issued_at]:
        Trial.objects.filter(pk__in=fresh).update(issued_at=now)
    return screens.state_of(participant, trials, asked)


def settle(participant: Participant) -> None:
    """Decide whether they count. The caller holds the study's lock."""
    if participant.completed_at:
        # Rules come first, so that someone who is excluded never displaces a slot's holder.
        study = participant.study
        exclusion.apply_rules(study, study.participants.filter(pk=participant.pk))
        participant.refresh_from_db(fields=["counted", "exclusion"])
        store_scores(participant)
    slots.claim(participant)


def _require_repeat(participant: Participant, report: Report) -> None:
    answered = participant.trials.filter(position__lt=participant.position)
    if not answered.filter(token=report.trial).exists():
        raise Conflict("This is not the trial that comes next.")


def _store(
    participant: Participant, trial: Shown, report: Report, asked: list[Asked], now: datetime
) -> bool:
    """Whether the trial is now closed."""
    if trial.has_media and report.failures > trial.playback_failures:
        participant.playback_failures += report.failures - trial.playback_failures
        update_row(trial, playback_failures=report.failures)
    if report.skipped:
        needed = screens.failures_before_skip(participant, trial)
        if needed is None or trial.playback_failures < needed:
            raise Refusal("Only a recording that keeps failing can be skipped.")
        update_row(trial, answered_at=now)
        participant.skipped += trial.kind == Kind.JUDGMENT
    elif report.responses is None:
        return False
    elif trial.kind == Kind.PROMPT:
        require_stored(participant, trial, report.responses)
        update_row(trial, answered_at=now, **report.measures)
    else:
        given = checked(asked, report.responses)
        if trial.kind == Kind.SOUND_CHECK and given["beeps"] != int(trial.expected):
            _redraw_beeps(trial)
            return False
        _require_exposure(participant, trial, report, now)
        update_row(trial, answered_at=now, **report.measures, **_columns(participant, trial, given))
    participant.position = trial.position + 1
    participant.judged += trial.kind in (Kind.JUDGMENT, Kind.PROMPT)
    participant.changes += 1
    return True


def _redraw_beeps(trial: Trial) -> None:
    """A new recording for each attempt, so that trying the numbers in turn is no way through."""
    trial.token, trial.expected = uuid.uuid4(), str(secrets.choice(COUNTS))
    trial.responses = {"misheard": (trial.responses or {}).get("misheard", 0) + 1}
    trial.save(update_fields=["token", "expected", "responses"])


def _require_exposure(
    participant: Participant, trial: Shown, report: Report, now: datetime
) -> None:
    """Time counts from when trials were issued, as answers queued offline arrive together."""
    seconds = 0.0
    if trial.is_played:
        if report.measures.get("watched_ms", 0) < screens.least_watched_ms(participant, trial):
            raise Refusal("This recording was not played to its end.")
        seconds = 0 if participant.study.allow_seeking else trial.seconds or 0
    elif trial.condition == Condition.TEXT:
        seconds = screens.reading_seconds(trial.text or "")
    start = max(participant.busy_until, trial.issued_at or now)
    participant.busy_until = start + timedelta(seconds=seconds * TOLERANCE)
    if seconds and now < participant.busy_until:
        raise TooEarly("This answer came before its trial can have ended.")


def _columns(participant: Participant, trial: Shown, given: dict[str, Any]) -> dict[str, Any]:
    if trial.kind == Kind.SOUND_CHECK:
        return {}
    if trial.kind in (Kind.BEFORE, Kind.AFTER):
        participant.responses |= given
        return {}
    if trial.kind == Kind.ATTENTION_CHECK:
        participant.failed_checks += given["verdict"] != trial.expected
    own: dict[str, Any] = {
        name: given.pop(name) for name in ("verdict", "confidence", "recognised") if name in given
    }
    if trial.rates_speaker:
        viewings = participant.trials.filter(position__range=(trial.first, trial.position))
        own["clips_missed"] = viewings.filter(condition__in=RENDITIONS, watched_ms=None).count()
        participant.skipped += own["clips_missed"] > 0
    return own | ({"responses": given} if given else {})
