"""Saving an annotator's work on one clip.

Every save carries a stamp, "writer:count", and the stamp that its author last saw. So a repeat is
recognised, a lost reply does no harm, and a second tab cannot overwrite what it has not seen.
"""

import re
from dataclasses import dataclass, field, fields
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.http import Http404
from django.utils import timezone

from annotation import marking, queues
from annotation.categories import Span, clean_codes, clean_spans, dominant_codes
from annotation.models import Assignment, EarlierCoding, Round, Seat, Source, State
from projects import limits
from projects.models import Membership
from projects.prepared import prepared, update_row
from projects.refusal import Conflict, Refusal

OUTCOMES = {"draft": None, "submit": State.DONE, "flag": State.FLAGGED}
SUBMITTED = ("state", "codes", "spans", "note")
STAMP = re.compile(r"[\w-]{1,60}:[0-9]{1,15}", re.ASCII)
LONGEST_SITTING = 7 * 24 * 3600
SPAN_SLACK_MS = 1000  # browsers and containers disagree a little about where a recording ends


class Overtaken(Conflict):
    """The clip was saved from somewhere else. `item` is what the server now holds."""

    def __init__(self, item: queues.Data) -> None:
        super().__init__("This clip has been changed in another tab or browser.")
        self.item = item


@dataclass(frozen=True)
class Work:
    """In a timeline round, `codes` need hold only those that override the longest label."""

    action: str
    stamp: str
    base: str = ""
    codes: Any = field(default_factory=dict)
    spans: Any = ()
    note: str = ""
    seconds: float = 0
    played: bool = False

    @classmethod
    def from_data(cls, data: Any) -> Work:
        known = [each.name for each in fields(cls)]
        if not isinstance(data, dict) or not {"action", "stamp"} <= data.keys() <= set(known):
            raise Refusal(
                f"Send an object with action and stamp, and any of: {', '.join(known[2:])}."
            )
        work = cls(**data)
        if not isinstance(work.action, str) or work.action not in OUTCOMES:
            raise Refusal("The action must be draft, submit or flag.")
        if not isinstance(work.stamp, str) or not STAMP.fullmatch(work.stamp):
            raise Refusal("The stamp must be a name and a rising count, such as “script:1”.")
        if not isinstance(work.base, str):
            raise Refusal("The base must be the clip's stamp as you last saw it.")
        if not isinstance(work.note, str) or len(work.note) > limits.NOTE_CHARACTERS:
            raise Refusal(f"A note is text of at most {limits.NOTE_CHARACTERS:,} characters.")
        if type(work.seconds) not in (int, float) or not 0 <= work.seconds < LONGEST_SITTING:
            raise Refusal("Seconds must be the time spent on the clip, as a number.")
        return work


@transaction.atomic
def save_work(member: Membership, seat_token: UUID, token: UUID, work: Work) -> queues.Data:
    """Store `work`. Unless it is a draft, the reply has the queue and any practice feedback."""
    if not (seats := _locked_seat(member.pk, seat_token)):
        raise Http404
    (seat,) = seats
    if not (found := _locked_assignment(seat.round_id, seat.rater_id, token)):
        raise Conflict("This clip is no longer in your queue. It went to someone else.")
    (assignment,) = found
    assignment.recording_id = assignment.shown
    content = _content(seat.round, assignment, work)
    if work.stamp != assignment.stamp:
        _check_turn(seat, assignment, work)
        _write(member, seat, assignment, work, content)
    elif any(getattr(assignment, name) != value for name, value in content.items()):
        raise Conflict(f"The stamp {work.stamp} already names other work. Raise its count.")
    if work.action == "draft":
        return {}
    if assignment.attempt:
        return {"queue": queues.queue_of(seat), **marking.feedback_on(seat, assignment)}
    return {"queue": queues.queue_of(seat), "number": assignment.position}


@prepared
def _locked_seat(member: int, token: UUID) -> QuerySet[Seat]:
    return queues.own_seats(member).select_for_update(of=["self"]).filter(token=token)


@prepared
def _locked_assignment(round_: int, rater: int, token: UUID) -> QuerySet[Any]:
    found = Assignment.objects.filter(round=round_, rater=rater, token=token)
    shown = Coalesce("recording", "clip__recording")
    return found.select_for_update(of=["self"]).annotate(shown=shown)


def _check_turn(seat: Seat, assignment: Assignment, work: Work) -> None:
    writer, _, count = work.stamp.partition(":")
    last_writer, _, last_count = assignment.stamp.partition(":")
    if writer == last_writer and int(count) <= int(last_count):
        raise Overtaken(queues.item_of(seat, assignment))
    if not seat.is_open:
        raise Conflict("This round has been closed to you. Ask the coordinator to reopen it.")
    if assignment.locked and assignment.attempt:
        raise Conflict("This practice clip has been marked, so it cannot be changed.")
    if assignment.locked:
        raise Conflict("This clip is locked, because its codes may have been compared with others.")
    if assignment.attempt != seat.attempt or assignment.state == State.HELD:
        raise Conflict("This clip is not open for coding now.")
    if writer != last_writer and work.base != assignment.stamp:
        raise Overtaken(queues.item_of(seat, assignment))


def _content(round_: Round, assignment: Assignment, work: Work) -> dict[str, Any]:
    """The fields that `work` sets, once it has been checked."""
    categories = round_.scheme.categories
    codes, spans = clean_codes(categories, work.codes), clean_spans(categories, work.spans)
    if spans:
        _check_spans(round_, assignment, spans)
    complete = dominant_codes(categories, spans) | codes
    if work.action == "draft":
        unchanged = (complete, spans) == (assignment.codes, assignment.spans)
        return {"draft": None if unchanged else {"codes": codes, "spans": spans}}
    if work.action == "flag" and not work.note.strip():
        raise Refusal("Say in a note why this clip cannot be coded.")
    if work.action == "submit":
        if work.played is not True:
            raise Refusal("The clip has not played. Play it, or flag it if it will not play.")
        if missing := [name for name in categories if name not in complete]:
            raise Refusal(f"Still to code: {', '.join(missing)}.")
    return {
        "state": OUTCOMES[work.action],
        "codes": {name: complete[name] for name in categories if name in complete},
        "spans": spans,
        "note": work.note.strip(),
        "draft": None,
    }


def _check_spans(round_: Round, assignment: Assignment, spans: list[Span]) -> None:
    if not round_.timeline:
        raise Refusal("This round codes whole clips, so it takes no spans.")
    duration = assignment.recording.duration if assignment.recording else None
    if duration and max(span["end"] for span in spans) > duration * 1000 + SPAN_SLACK_MS:
        raise Refusal(f"A span ends after the recording, which lasts {duration:.1f} s.")


def _write(
    member: Membership, seat: Seat, assignment: Assignment, work: Work, content: dict[str, Any]
) -> None:
    changes = content | {"stamp": work.stamp, "seconds": max(assignment.seconds, work.seconds)}
    first, final = assignment.state == State.OPEN, work.action != "draft"
    # Submitting a clip again as it stands is no correction, and must not make results stale.
    news = final and any(getattr(assignment, name) != content[name] for name in SUBMITTED)
    if first and not final:
        changes["position"] = 0  # so that a reload returns to it
    elif first and not assignment.attempt:
        update_row(seat, finished=seat.finished + 1)
        changes["position"] = seat.finished
    elif news and not first:
        EarlierCoding.of(assignment).save()
    if news:
        changes |= {
            "could_see_truth": assignment.could_see_truth or member.could_see_truth,
            "saw_codes": assignment.saw_codes or _has_seen_codes(seat, assignment),
            "submitted_at": timezone.now(),
            "locked": bool(assignment.attempt),  # feedback is about to show the answers
        }
    update_row(assignment, **changes, recording_id=assignment.recording_id)
    if news and assignment.attempt:
        marking.mark_attempt(seat)
    elif news:
        seat.round.touch()


def _has_seen_codes(seat: Seat, assignment: Assignment) -> bool:
    """Practice feedback, joint reconciliation a label's example and suggestions all show codes."""
    scheme = seat.round.scheme
    if assignment.clip_id in scheme.examples:
        return True
    assisted = seat.round.source == Source.ASSISTED  # which says as much already
    return any(
        (locked and (attempt or joint)) or (source == Source.ASSISTED and not assisted)
        for rater, locked, attempt, joint, own, source in _work_on(assignment.clip_id)
        if rater == seat.rater_id and scheme.categories.keys() & own
    )


@prepared
def _work_on(clip: int) -> QuerySet[Assignment, Any]:
    """By clip alone: given the rater too, SQLite would search all of their work."""
    return Assignment.objects.filter(clip=clip).values_list(
        "rater", "locked", "attempt", "round__joint", "codes", "round__source"
    )
