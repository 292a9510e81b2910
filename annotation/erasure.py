"""Taking clips out of every round, such that each annotator can carry on."""

from collections.abc import Collection

from annotation import seats
from annotation.marking import mark_attempt
from annotation.models import Assignment, PracticeClip, Seat
from projects.bulk import set_each
from projects.models import Project


def erase_codes(project: Project, clips: Collection[int]) -> None:
    """Call it inside a transaction."""
    project.hold()
    work = Assignment.objects.filter(clip__in=clips)
    practice = PracticeClip.objects.filter(clip__in=clips)
    rounds = project.rounds.filter(pk__in=work.values("round")).order_by("pk")
    seated = {round_: seats.locked_seats(round_) for round_ in rounds}
    project.resolutions.filter(clip__in=clips).delete()
    work.delete()
    practice.delete()
    for round_, own in seated.items():
        for seat in own:
            _renumber(seat)
            _settle_practice(seat)
        seats.recount(round_)
        round_.touch()
    _drop_examples(project, clips)


def _renumber(seat: Seat) -> None:
    """An annotator steps back through their finished clips by number, so none may be missing."""
    finished = list(seat.assignments.finished().order_by("position").values_list("pk", "position"))
    moved = ((number, pk) for number, (pk, old) in enumerate(finished, 1) if number != old)
    set_each(Assignment, "position", moved)
    seat.finished = len(finished)
    seat.save(update_fields=["finished"])


def _settle_practice(seat: Seat) -> None:
    """The clip that went may have been all that was left of an attempt."""
    if not seat.attempt:
        return
    if seat.assignments.filter(attempt=seat.attempt).exists():
        mark_attempt(seat)
    else:
        seat.attempt = 0
        seat.save(update_fields=["attempt"])


def _drop_examples(project: Project, clips: Collection[int]) -> None:
    for scheme in project.schemes.all():
        labels = (label for category in scheme.content for label in category["labels"])
        if shown := [label for label in labels if label["example"] in clips]:
            for label in shown:
                label["example"] = None
            scheme.save(update_fields=["content"])
