"""Checking a round's clips and overlap, and turning them into assignments."""

from collections.abc import Sequence
from random import Random

from django.db.models import Exists, OuterRef, QuerySet

from annotation import seats
from annotation.allocation import Candidate, deal, draw_shared
from annotation.choosing import Choice, chosen_clips
from annotation.disputes import counted
from annotation.models import Assignment, Round, Scheme, State
from annotation.practice import practice_clips
from corpus.leaving_out import left_out_clips
from corpus.library import unready_recordings
from corpus.models import Clip
from jobs.errands import defer_if_many
from jobs.models import ACTIVE
from projects import limits
from projects.models import Membership, Project
from projects.refusal import Refusal


def describe_plan(
    project: Project,
    annotators: Sequence[Membership],
    clips: Choice,
    shared: int | None,
    coders: int | None,
    practice: Sequence[Clip],
    reference: Round | None,
    feeds_final: bool,
    **options: object,
) -> str:
    """The sizes of the round that `create_round` would make from the same arguments."""
    people, practice = len(annotators), practice_clips(practice, reference)
    check_coders(people, coders)
    chosen = chosen_clips(project, clips).exclude(pk__in=[clip.pk for clip in practice])
    number = chosen.count()
    shared = _checked_plan(number, shared, coders := coders or people, 0)
    least, spare = divmod(number + shared * (coders - 1), people)
    parts = [
        f"{shared:,} coded by {coders} people" * bool(shared),
        f"{number - shared:,} coded once" * (number > shared),
    ]
    plan = (
        f"Of {number:,} clips: {' and '.join(filter(None, parts))}. "
        f"Each annotator gets {least:,}{f' or {least + 1:,}' * bool(spare)}"
        f"{f', after {len(practice)} for practice' * bool(practice)}."
    )
    if preparing := unready_recordings(project).filter(job__state__in=ACTIVE).count():
        plan += (
            f" Clips whose media is still being prepared stay out ({preparing:,}). Wait for them "
            "and reload, or add them later."
        )
    if passed := left_out_clips(project).exclude(Exists(chosen.filter(pk=OuterRef("pk")))).count():
        plan += f" Clips of excluded participants and fragments of answers stay out ({passed:,})."
    earlier = Exists(counted(project).filter(clip=OuterRef("pk")))
    if feeds_final and (coded := chosen.filter(earlier).count()):
        among = Exists(chosen.filter(pk=OuterRef("clip")))
        theirs = Assignment.objects.coded().filter(among, round=OuterRef("pk"))
        rounds = project.rounds.filter(Exists(theirs), feeds_final=True).order_by("name")
        names = rounds.values_list("name", flat=True)
        plan += (
            f" {coded:,} of the clips already have codes that count, and differences will "
            f"need reconciling. To code afresh, stop “{'”, “'.join(names)}” counting, under Coding."
        )
    return plan


def candidates(round_: Round, clips: QuerySet[Clip], field: str) -> list[Candidate]:
    """In order of name, so that a seed gives the same draw whatever order they were chosen in."""
    rows = clips.values_list(
        "key", "name", "recording__ready", "recording__silent", "pk", "speaker", "truth"
    )
    found = []
    for _, name, ready, picture, pk, speaker, truth in sorted(rows):
        if not ready:
            raise Refusal(f"{name} has no recording that is ready to play.", field)
        if round_.silent and not picture:
            raise Refusal(f"{name} has no picture, so a silent round cannot show it.", field)
        found.append(Candidate(pk, speaker, truth))
    return found


def allocate(round_: Round, choice: Choice, shared: int | None, hold_rest: bool) -> str:
    clips = chosen_clips(round_.project, choice)
    searched = round_.project.clips.all() if isinstance(choice, str) else clips
    defer_if_many(round_.assignments.all(), searched)
    seats.locked_seats(round_)
    working = round_.seats.filter(active=True, rater__member__active=True).order_by("pk")
    totals = dict(working.values_list("rater", "total"))
    # Letting someone catch up would hand them a run of clips with one truth.
    loads = {rater: int(total > min(totals.values())) for rater, total in totals.items()}
    taken = set(round_.assignments.values_list("clip", flat=True))
    fresh = [each for each in candidates(round_, clips, "names") if each.clip not in taken]
    coders = min(round_.coders_per_shared, len(loads))
    shared = _checked_plan(len(fresh), shared, coders, round_.assignments.count())
    if hold_rest and not shared and not round_.assignments.real().exists():
        raise Refusal(
            "With no shared clips, holding back the rest would leave nothing to code.", "hold_rest"
        )
    random = seats.generator(round_)
    drawn = _draw(round_.scheme, fresh, shared, random)
    rest = [each for each in fresh if each not in drawn]
    pairs = deal([each for each in fresh if each in drawn], coders, loads, random)
    seats.assign(round_, pairs, State.OPEN, random)
    pairs = deal(rest, 1, loads, random)
    seats.assign(round_, pairs, State.HELD if hold_rest else State.OPEN, random)
    seats.recount(round_)
    return f"{len(fresh):,} clips, {shared:,} of them shared"


def check_coders(people: int, coders: int | None) -> None:
    if not people:
        raise Refusal("Choose at least one annotator.", "annotators")
    if coders is not None and not 2 <= coders <= people:
        raise Refusal(
            f"A shared clip needs at least 2 coders, and at most the {people} chosen.", "coders"
        )


def _checked_plan(clips: int, shared: int | None, coders: int, already: int) -> int:
    """The number of clips to share."""
    if shared is None:
        shared = clips if coders > 1 else 0
    if not coders:
        raise Refusal("Nobody is working on this round. Add an annotator first.")
    if not clips:
        raise Refusal(
            "There are no clips to add: each needs a video that is ready, and cannot be a "
            "practice clip or already in the round.",
            "clips",
        )
    if not 0 <= shared <= clips:
        raise Refusal(f"Only {clips:,} clips are chosen, so {shared:,} cannot be shared.", "shared")
    if shared and coders < 2:
        raise Refusal("Sharing clips takes at least two annotators.", "shared")
    if already + clips + shared * (coders - 1) > limits.ROUND_ASSIGNMENTS:
        raise Refusal(f"A round can hold {limits.ROUND_ASSIGNMENTS:,} codings. Split it in two.")
    return shared


def _draw(scheme: Scheme, clips: list[Candidate], shared: int, random: Random) -> set[Candidate]:
    """A label's example gives away one answer, so sharing it would flatter agreement."""
    examples = scheme.examples
    others = [clip for clip in clips if clip.clip not in examples]
    return set(draw_shared(others if shared <= len(others) else clips, shared, random))
