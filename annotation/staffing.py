"""Moving unfinished work between annotators. Finished work and the overlap never change."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from annotation import seats
from annotation.allocation import mixed, redeal
from annotation.models import Round, Seat, State
from annotation.queues import LOADED_AHEAD
from jobs.errands import defer_if_many, errand
from projects import audit
from projects.models import Membership, User
from projects.refusal import Refusal
from projects.wording import counted

DELETED_AT_ONCE = 10_000  # databases limit the parameters of one query


@errand("Add annotators to the round")
def add_annotators(round_: Round, actor: User | None, annotators: Sequence[Membership]) -> str:
    """The newcomers take what leavers left, then an even share of what nobody has begun."""
    round_.project.hold()
    seated = seats.locked_seats(round_)
    newcomers = seats.seat_members(round_, annotators)
    defer_if_many(round_.assignments.all())
    working = set(round_.seats.filter(active=True, rater__member__active=True))
    stranded, offered = [], []
    for seat in seated:
        queue = seat.assignments.unfinished().order_by("-state", "position")
        if seat in newcomers:
            continue
        if seat not in working:
            stranded += list(queue.values_list("clip", "rater"))
        else:  # a clip at 0 is begun, and the next few may be in a browser that is offline
            pairs = queue.exclude(position=0).values_list("clip", "rater")
            offered += list(pairs)[LOADED_AHEAD:]
    moved = _move(round_, stranded, newcomers, until_level=False)
    moved += _move(round_, offered, newcomers, until_level=True)
    names = ", ".join(map(str, newcomers))
    audit.record(
        round_.project, actor, f"added {names} to “{round_}” with {counted(moved, 'clip')}"
    )
    return f"{names} took over {counted(moved, 'clip')}."


@errand("Hand over work")
def hand_over(
    round_: Round, actor: User | None, leaver: Seat, annotators: Sequence[Membership]
) -> str:
    """The receivers start those clips afresh: seeing the leaver's drafts would unblind them."""
    round_.project.hold()
    seats.locked_seats(round_)
    receivers = seats.seat_members(round_, annotators)
    if leaver in receivers:
        raise Refusal(f"{leaver} cannot hand work over to themselves.", "annotators")
    defer_if_many(round_.assignments.all())
    offered = list(leaver.assignments.unfinished().order_by("pk").values_list("clip", "rater"))
    moved = _move(round_, offered, receivers, until_level=False)
    round_.seats.filter(pk=leaver.pk).update(active=False)
    audit.record(
        round_.project, actor, f"handed over {counted(moved, 'clip')} of {leaver} in “{round_}”"
    )
    done = f"Handed over {counted(moved, 'clip')}. {leaver}’s finished work is kept."
    if stuck := len(offered) - moved:
        done += (
            f" {stuck:,} shared clips still lack a coder, because everyone chosen already has "
            "them. Hand those over to someone else."
        )
    return done


def _move(
    round_: Round, offered: list[tuple[int, int]], receivers: list[Seat], *, until_level: bool
) -> int:
    holders, unfinished, truths = defaultdict(list), {}, {}
    loads: Counter[int] = Counter()
    work = round_.assignments.real().values_list("pk", "clip", "rater", "state", "clip__truth")
    for pk, clip, rater, state, truth in work:
        holders[clip].append(rater)
        truths[clip] = truth
        if state in (State.OPEN, State.HELD):
            unfinished[clip, rater] = (pk, state)
            loads[rater] += 1
    random = seats.generator(round_)
    offered = mixed(offered, truths, random)
    takers = [seat.rater_id for seat in receivers]
    moves = redeal(offered, holders, loads, takers, until_level=until_level)
    gone = [unfinished[pair][0] for pair in moves]
    for start in range(0, len(gone), DELETED_AT_ONCE):
        round_.assignments.filter(pk__in=gone[start : start + DELETED_AT_ONCE]).delete()
    for state in (State.OPEN, State.HELD):
        pairs = [(pair[0], taker) for pair, taker in moves.items() if unfinished[pair][1] == state]
        seats.assign(round_, pairs, state, random)
    seats.recount(round_)
    return len(moves)
