"""Creating, changing and deleting rounds. Functions that return text say what they did."""

import secrets
from collections import Counter
from collections.abc import Sequence

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, QuerySet

from annotation import seats
from annotation.choosing import Choice, chosen_clips
from annotation.disputes import compare_ahead, forget_comparisons
from annotation.models import Assignment, Resolution, Round, Scheme, Source, State
from annotation.overlap import allocate, candidates, check_coders
from annotation.practice import practice_clips, set_practice
from annotation.ratings import categories_of, final_rounds
from annotation.schemes import checked_name, mumin_scheme
from annotation.suggestions import check_suggester
from corpus.models import Clip
from corpus.names import name_key
from jobs.errands import defer_if_many, errand
from projects import audit
from projects.deleting import check_typed
from projects.models import Membership, Project, User
from projects.refusal import Refusal


@errand("Create the round", then="coding")
def create_round(
    project: Project,
    actor: User | None,
    name: str,
    annotators: Sequence[Membership],
    *,
    clips: Choice = "all",
    scheme: Scheme | None = None,
    shared: int | None = None,
    coders: int | None = None,
    hold_rest: bool = False,
    practice: Sequence[Clip] = (),
    reference: Round | None = None,
    pass_mark: int = 70,
    seed: int | None = None,
    silent: bool = False,
    timeline: bool = False,
    joint: bool = False,
    feeds_final: bool = True,
    suggester: Round | None = None,
) -> Round:
    """`shared` clips go to `coders` annotators each, and each of the rest to one.

    The defaults are every clip with a picture, MUMIN, and all clips by all annotators.
    Practice is marked against the codes in `reference`, or else the final codes.
    With a `suggester`, a machine's round, annotators see its codes and theirs count as assisted.
    """
    project.hold()
    people = len(set(annotators))
    check_coders(people, coders)
    practice = practice_clips(practice, reference)
    round_ = project.rounds.create(
        name=_free_name(project, name),
        scheme=scheme or mumin_scheme(project),
        seed=secrets.randbelow(10**9) if seed is None else seed,
        coders_per_shared=coders or max(people, 2),
        pass_mark=pass_mark if practice else 0,
        silent=silent,
        timeline=timeline,
        joint=joint,
        feeds_final=feeds_final,
        source=Source.ASSISTED if suggester else Source.HUMAN,
        suggester=suggester,
    )
    if suggester:
        check_suggester(suggester, round_.scheme)
    _check_pooling(project)
    candidates(round_, chosen_clips(project, practice), "practice")
    set_practice(round_, practice, reference)
    seats.seat_members(round_, annotators)
    done = allocate(round_, clips, shared, hold_rest)
    audit.record(project, actor, f"created the round “{round_}”: {done}")
    return round_


@errand("Add clips to the round")
def add_clips(round_: Round, actor: User | None, clips: Choice, shared: int | None) -> str:
    round_.project.hold()
    done = allocate(round_, clips, shared, hold_rest=seats.held_count(round_) > 0)
    audit.record(round_.project, actor, f"added to “{round_}”: {done}")
    return f"Added {done}."


@errand("Release the held clips")
def release_rest(round_: Round, actor: User | None) -> str:
    round_.project.hold()
    defer_if_many(round_.assignments.filter(state=State.HELD))
    seats.locked_seats(round_)
    released = round_.assignments.filter(state=State.HELD).update(state=State.OPEN)
    if not released:
        raise Refusal("No clips are being held back in this round.")
    audit.record(round_.project, actor, f"released {released:,} held clips in “{round_}”")
    return f"{released:,} more clips are now in the annotators’ queues."


@errand("Change the round")
def edit_round(
    round_: Round, actor: User | None, name: str, feeds_final: bool, joint: bool, closed: bool
) -> str:
    round_.project.hold()
    seats.locked_seats(round_)
    if feeds_final and round_.source == Source.MACHINE:
        raise Refusal("A machine’s codes cannot count towards final codes.", "feeds_final")
    round_.name = _free_name(round_.project, name, round_)
    if not Round.objects.filter(pk=round_.pk, feeds_final=feeds_final).exists():
        defer_if_many(round_.assignments.all())
        forget_comparisons(round_)
    round_.feeds_final, round_.joint, round_.closed = feeds_final, joint, closed
    round_.save(update_fields=["name", "feeds_final", "joint", "closed"])
    if feeds_final:
        _check_pooling(round_.project)
    compare_ahead(round_.project)
    counted = "counts" if feeds_final else "does not count"
    state = f"is {'closed' if closed else 'open'} and {counted} towards final codes"
    audit.record(round_.project, actor, f"edited “{round_}”, which {state}")
    return f"“{round_}” {state}."


def reworded_scheme(round_: Round) -> Scheme | None:
    """The newest version, if it differs from the round's only in definitions and examples."""

    def choices(scheme: Scheme) -> list[object]:
        categories = scheme.categories.values()
        return [(c.name, c.kind, c.group, c.levels, c.minimum, c.maximum) for c in categories]

    old = round_.scheme
    newest = round_.project.schemes.filter(name=old.name).latest("version")
    return newest if newest != old and choices(newest) == choices(old) else None


@transaction.atomic
def adopt_wording(round_: Round, actor: User | None) -> str:
    round_.project.hold()
    if not (newest := reworded_scheme(round_)):
        raise Refusal(
            "There is no newer version with the same categories and labels. "
            "To code with different ones, start a new round."
        )
    round_.scheme = newest
    round_.save(update_fields=["scheme"])
    audit.record(round_.project, actor, f"moved “{round_}” to the scheme “{newest}”")
    return f"Annotators now see the definitions of {newest}."


def contents_of(round_: Round) -> dict[str, int]:
    """What deleting the round would take with it."""
    work = round_.assignments
    finished = work.finished().values_list("rater__name").annotate(Count("pk")).order_by("rater")
    contents: Counter[str] = Counter()
    for name, number in finished:
        contents[f"Codings finished by {name}"] += number
    return {
        **contents,
        "Codings begun and not submitted": work.unfinished().filter(draft__isnull=False).count(),
        "Practice codings": work.filter(attempt__gt=0).exclude(state=State.OPEN).count(),
        "Decisions on clips that no other round has": _decisions_only_on(round_).count(),
    }


def _decisions_only_on(round_: Round) -> QuerySet[Resolution]:
    others = Assignment.objects.coded().filter(clip=OuterRef("clip")).exclude(round=round_)
    return round_.project.resolutions.filter(~Exists(others))


@errand("Delete the round", then="coding")
def delete_round(round_: Round, by: Membership, confirm: str) -> None:
    project = by.project
    project.hold()
    seats.locked_seats(round_)
    finished = round_.assignments.finished().count()
    if finished and not by.is_admin:
        raise Refusal(
            f"“{round_}” holds {finished:,} finished codings, so only an admin can delete it. "
            "You can close it, or stop it counting towards final codes."
        )
    check_typed(confirm, round_.name)
    defer_if_many(round_.assignments.all(), project.resolutions.all())
    audit.record(project, by.user, f"deleted “{round_}” with {finished:,} finished codings")
    _decisions_only_on(round_).delete()
    forget_comparisons(round_)
    round_.delete()
    compare_ahead(project)


def _check_pooling(project: Project) -> None:
    try:
        categories_of(final_rounds(project))
    except Refusal as refusal:
        raise Refusal(f"This round cannot count towards final codes. {refusal}") from None


def _free_name(project: Project, name: str, own: Round | None = None) -> str:
    name = checked_name(name, "The round", "name")
    if any(name_key(name) == name_key(each.name) for each in project.rounds.all() if each != own):
        raise Refusal(f"There is already a round or import called “{name}”.", "name")
    return name
